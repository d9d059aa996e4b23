// A report as the rows under a failure in the Failures view. It has room for every frame.
import { headlineOf } from "../../failures/messages/headline";
import type { KnownIssue } from "../../issues/model";
import type { SourceLocation } from "../../model";
import { grouped } from "../../text/count";
import { clip, oneLine } from "../../text/plainText";
import type { FailureReport, Row, Section, SectionName } from "../model";
import { describeIssue } from "../standing";

export type Target =
  | { kind: "log"; logLine: number }
  | { kind: "source"; location: SourceLocation }
  | { kind: "diff" }
  | { kind: "issue"; id: string };

export interface Detail {
  label: string;
  description?: string;
  /** Plain text. */
  tooltip?: string;
  /** A codicon's name. */
  icon?: string;
  target?: Target;
  children?: Detail[];
  /** Whether the children show from the start. */
  expanded?: true;
}

const MOST_ROWS = 100;
const LONGEST = { label: 200, tooltip: 2000 };

/** A section is a folder of its own, or its rows stand right under the failure, with or without its label. */
const LOOKS: Record<SectionName, { icon: string; as: "folder" | "rows" | "labelled rows" }> = {
  guess: { icon: "question", as: "labelled rows" },
  callers: { icon: "call-incoming", as: "labelled rows" },
  changes: { icon: "diff-modified", as: "rows" },
  accesses: { icon: "arrow-swap", as: "rows" },
  hosts: { icon: "server", as: "labelled rows" },
  failures: { icon: "comment", as: "rows" },
  cause: { icon: "lightbulb", as: "labelled rows" },
  stack: { icon: "list-tree", as: "folder" },
  goroutines: { icon: "server-process", as: "folder" },
  logged: { icon: "comment-discussion", as: "folder" },
  before: { icon: "history", as: "folder" },
};

export function detailsOf({ message, sections, issues }: FailureReport): Detail[] {
  const isFolder = ({ name }: Section): boolean => !name || LOOKS[name].as === "folder";
  const said = message && { ...message, text: headlineOf(message.text) };
  return [
    ...(said ? [{ ...detailOf(said), icon: "comment" }] : []),
    ...sections.filter((section) => !isFolder(section)).flatMap(looseRows),
    ...issues.map(issueDetail),
    ...sections.filter(isFolder).map(({ name, label, rows, total }) => ({
      label,
      description: total ?? grouped(rows.length),
      icon: name && LOOKS[name].icon,
      children: listed(rows),
    })),
  ];
}

function looseRows({ name = "failures", label, rows }: Section): Detail[] {
  const { icon, as } = LOOKS[name];
  // The legend, in brackets, is left to the diff's page.
  const shown = name === "changes" ? rows.filter(({ text, tone }) => tone !== "faint" || !text.startsWith("(")) : rows;
  return listed(as === "rows" ? shown : shown.map((row) => ({ ...row, text: `${label}: ${row.text}` }))).map(
    (detail) => ({
      ...detail,
      icon,
      ...(name === "changes" && { target: { kind: "diff" } }),
      ...(name === "hosts" && { expanded: true }),
    }),
  );
}

function listed(rows: Row[]): Detail[] {
  const rest = rows.length > MOST_ROWS ? [{ label: `… ${grouped(rows.length - MOST_ROWS)} more in the log` }] : [];
  return [...rows.slice(0, MOST_ROWS).map(detailOf), ...rest];
}

function detailOf({ text, whole = text, place, logLine, children = [] }: Row): Detail {
  return {
    label: oneLine(text, LONGEST.label),
    tooltip: clip(whole, LONGEST.tooltip),
    target: logLine === undefined ? place && { kind: "source", location: place } : { kind: "log", logLine },
    children: listed(children),
  };
}

function issueDetail(issue: KnownIssue): Detail {
  return {
    label: describeIssue(issue, 120),
    tooltip: [describeIssue(issue, 300), ...issue.reasons.map((reason) => `• ${reason}`)].join("\n"),
    icon: issue.state === "closed" ? "issue-closed" : "issues",
    target: { kind: "issue", id: issue.id },
  };
}
