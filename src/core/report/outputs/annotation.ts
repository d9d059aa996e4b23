// A report as a workflow command of GitHub Actions, which shows it on a line of the pull request.
import { KIND_NAMES, placeOf } from "../../text/phrases";
import { clip, inertLine, printable, withoutRunnerCommands } from "../../text/plainText";
import { plainLines } from "../brief";
import type { MaskedReport } from "../model";
import { issueStanding } from "../standing";

export type Level = "error" | "warning";

/** `file` is a path from the repository's root. */
export interface Annotated {
  file: string;
  line: number;
}

/** The runner cuts a longer message. */
const LONGEST = 4096;

/** `leads` are lines that go first, with the issue and the command: what a reader acts on must survive the cut. */
export function annotationOf(report: MaskedReport, level: Level, place?: Annotated, leads: string[] = []): string {
  const { kind, test, title, location, issues, reproduce } = report;
  const lines = [
    ...leads.map(inertLine),
    ...issues
      .slice(0, 2)
      .map((issue) =>
        inertLine(`Issue: ${issueStanding(issue)} ${clip(issue.title, 200)} ${issue.url ?? ""}`.trimEnd()),
      ),
    ...(reproduce ? [withoutRunnerCommands(printable(`Reproduce: ${reproduce}`))] : []),
    ...[...(location && !place ? [`At ${placeOf(location)}`] : []), ...plainLines(report)].map(inertLine),
  ];
  const name = inertLine(test ? `${title}: ${KIND_NAMES[kind].toLowerCase()}` : title);
  return workflowCommand(level, { ...place, title: name }, clip(lines.join("\n"), LONGEST));
}

export function workflowCommand(level: Level, properties: Record<string, string | number>, text: string): string {
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::${level} ${pairs.join(",")}::${escaped(text, /[%\r\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
