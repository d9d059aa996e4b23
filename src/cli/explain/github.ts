// Annotations and the job summary, for GitHub Actions.
import { appendFile } from "node:fs/promises";
import type { Failure, SourceLocation } from "../../core/model";
import { issueStanding } from "../../core/report/history";
import { reproduceCommandOf } from "../../core/reproduce";
import { KIND_NAMES, placeOf, titleOf } from "../../core/text/phrases";
import { describeError } from "../../core/userError";
import { findCheckout } from "../../io/github/remotes";
import { stepsBelow } from "../../io/workspace/files";
import { SourceLocator } from "../../io/workspace/locator";
import { detailsOf } from "./details";
import { publishable, summaryMarkdown } from "./markdown";
import type { Report } from "./model";
import { warn } from "./screen";

type Level = "error" | "warning";

/** GitHub shows ten errors and ten warnings a step, and drops the rest without a word. */
const MOST_OF_A_LEVEL = 10;
const MOST_LINES = 30;

export async function reportToGitHub(report: Report): Promise<void> {
  const root = process.env.GITHUB_WORKSPACE || (await findCheckout("."))?.root || process.cwd();
  for (const line of await annotationsOf(report, root)) process.stdout.write(`${line}\n`);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (!summary)
    return warn("GITHUB_STEP_SUMMARY is not set, so no job summary was written. --format markdown prints it.");
  await appendFile(summary, `${summaryMarkdown(report)}\n`).catch((error: unknown) =>
    warn(`The job summary could not be written: ${describeError(error)}`),
  );
}

async function annotationsOf(report: Report, root: string): Promise<string[]> {
  const locator = new SourceLocator([root]);
  const written: Record<Level, string[]> = { error: [], warning: [] };
  // Each row's main flake comes before the others of its cause, so that one cause cannot use up the ten.
  const { rows } = report.ranking;
  for (const { example } of [
    ...rows.map(({ flakes }) => flakes[0]),
    ...rows.flatMap(({ flakes }) => flakes.slice(1)),
  ]) {
    const passes = report.passes(example);
    const level = passes ? "warning" : "error";
    const room = MOST_OF_A_LEVEL - written[level].length;
    if (room === 0) continue;
    const places: Record<string, string>[] = [];
    for (const location of failingLines(example)) {
      const { file } = await locator.locate(location, example);
      const steps = file && stepsBelow(root, file);
      if (steps) places.push({ file: steps.join("/"), line: String(location.line) });
    }
    const title = publishable(
      `${titleOf(example)}${example.test ? `: ${KIND_NAMES[example.kind].toLowerCase()}` : ""}`,
    );
    const text = annotationText(example, report, places.length > 0);
    for (const place of (places.length > 0 ? places : [{}]).slice(0, room)) {
      written[level].push(command(level, { ...place, title }, text));
    }
  }
  return [...written.error, ...written.warning];
}

function failingLines({ accesses, location }: Failure): SourceLocation[] {
  const frames = accesses?.flatMap(({ frame }) => frame ?? []) ?? [];
  const all = frames.length > 0 ? frames : location ? [location] : [];
  return [...new Map(all.map((place) => [`${place.file}:${place.line}`, place])).values()];
}

function annotationText(failure: Failure, report: Report, located: boolean): string {
  const { message, sections } = detailsOf(failure);
  const reproduce = reproduceCommandOf(failure);
  const details = [
    ...(failure.location && !located ? [`At ${placeOf(failure.location)}`] : []),
    ...message.map(({ text }) => text),
    ...sections.flatMap(({ label, lines }) =>
      lines.map(({ text }, at) => (at === 0 ? `${label}: ${text}` : `  ${text}`)),
    ),
  ];
  const issues = report.match(failure).slice(0, 2);
  return [
    ...details.slice(0, MOST_LINES),
    ...issues.map((issue) => `Issue: ${issueStanding(issue)} ${issue.title} ${issue.url ?? ""}`.trimEnd()),
    ...(reproduce ? [`Reproduce: ${reproduce}`] : []),
  ]
    .map(publishable)
    .join("\n");
}

function command(level: Level, properties: Record<string, string>, text: string): string {
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${escaped(value, /[%\r\n:,]/g)}`);
  return `::${level} ${pairs.join(",")}::${escaped(text, /[%\r\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
