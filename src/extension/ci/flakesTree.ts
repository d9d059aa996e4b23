import * as vscode from "vscode";
import type { KnownIssue } from "../../core/issues/model";
import { describeRate, describeSeen, describeTime, drawStrip, seenIn } from "../../core/report/history";
import type { DescribedRow } from "../../core/report/ranking";
import { describeStanding, issueStanding } from "../../core/report/standing";
import { count, grouped } from "../../core/text/count";
import { oneLine } from "../../core/text/plainText";
import type { Occurrence, Steadiness } from "../../core/triage/model";
import type { FoundLog } from "../../io/many/model";
import type { RankedLogs } from "../../server/protocol/many";

export interface Item extends vscode.TreeItem {
  /** For the Loop action: the failure to find again. */
  example?: { log: FoundLog; logLine: number; test?: string };
  children?(): Item[];
}

const STRIP_WIDTHS = { detail: 24, tooltip: 60 };
const LABEL_LENGTH = 200;

const VERDICTS = {
  flaky: { icon: "warning", color: "problemsWarningIcon.foreground", meaning: "Flaky: also passed in these logs" },
  broken: { icon: "error", color: "problemsErrorIcon.foreground", meaning: "Broken: no pass in these logs" },
};

/** Labels and tooltips are plain strings, in which the editor draws no link, icon or Markdown. */
export class FlakesTree implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private ranked: RankedLogs | undefined;

  show(ranked: RankedLogs | undefined): void {
    this.ranked = ranked;
    this.changed.fire();
  }

  getTreeItem(item: Item): vscode.TreeItem {
    return item;
  }

  getChildren(parent?: Item): Item[] {
    const { ranked } = this;
    if (parent || !ranked) return parent?.children?.() ?? [];
    const problems: Item = {
      ...line(`${count(ranked.problems.length, "log")} not read in full`, "circle-slash"),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: () => ranked.problems.map((problem) => line(problem)),
    };
    return [
      ...(["flaky", "broken"] as const).flatMap((verdict) => groupItem(verdict, ranked)),
      ...ranked.rows.filter(({ verdict }) => !verdict).map((row) => rowItem(row, ranked, "")),
      ...(ranked.problems.length > 0 ? [problems] : []),
      ...ranked.notes.map((note) => line(note, "info")),
    ];
  }

  dispose(): void {
    this.changed.dispose();
  }
}

/** A side bar has room for a test's name and little else, so the verdict is the heading above it. */
function groupItem(verdict: Steadiness, ranked: RankedLogs): Item[] {
  const rows = ranked.rows.filter((row) => row.verdict === verdict);
  const group: Item = {
    id: verdict,
    label: VERDICTS[verdict].meaning,
    description: grouped(rows.length),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children: () => rows.map((row) => rowItem(row, ranked, "")),
  };
  return rows.length > 0 ? [group] : [];
}

function rowItem(row: DescribedRow, ranked: RankedLogs, parentId: string): Item {
  const { title, summary, place, strip, verdict, occurrences, knownIssues, loopable } = row;
  const log = loopable && ranked.runs[loopable.run];
  const look = verdict && VERDICTS[verdict];
  const times = `${grouped(occurrences.length)}×`;
  const standing = describeStanding(knownIssues, ranked.issuesChecked);
  const story = [
    title,
    place,
    summary,
    `failed in ${describeRate(strip)}`,
    look?.meaning,
    describeSeen(strip, ranked.runs),
    standing,
  ];
  const id = `${parentId}/${row.id}`;
  return {
    id,
    label: `${times} ${title}`,
    example: loopable && log && { log, logLine: loopable.logLine, test: loopable.test },
    contextValue: loopable ? "flake loop" : "flake",
    description: standing,
    tooltip: [...story, drawStrip(strip, STRIP_WIDTHS.tooltip)].filter(Boolean).join("\n"),
    accessibilityInformation: { label: story.filter(Boolean).join(", ") },
    iconPath: look
      ? new vscode.ThemeIcon(look.icon, new vscode.ThemeColor(look.color))
      : new vscode.ThemeIcon("output"),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    children: () => [
      ...factItems(row, ranked),
      ...knownIssues.map(issueItem),
      ...(row.parts.length > 0
        ? row.parts.map((part) => rowItem(part, ranked, id))
        : occurrences.toReversed().map((occurrence) => occurrenceItem(occurrence, row, ranked))),
    ],
  };
}

function factItems({ summary, place, strip, occurrences }: DescribedRow, { runs }: RankedLogs): Item[] {
  const { first, last } = seenIn(strip, runs);
  const newest = occurrences.at(-1);
  const ends = first === last ? { Seen: first } : { "First seen": first, "Last seen": last };
  return [
    { ...line(summary, "comment"), description: place, command: newest && opening(newest, runs) },
    { ...line(`Failed in ${describeRate(strip)}`, "graph"), description: drawStrip(strip, STRIP_WIDTHS.detail) },
    ...Object.entries(ends).map(([label, log]) => ({
      ...line(label, "history"),
      description: log?.time ? describeTime(log.time) : log?.name,
    })),
  ];
}

function occurrenceItem(occurrence: Occurrence, { tests }: DescribedRow, { runs }: RankedLogs): Item {
  const { run, logLine, test } = occurrence;
  const { name = "", time } = runs[run] ?? {};
  return {
    ...line(`${name}:${logLine}`, "output"),
    description: [tests.length > 1 && test, time && describeTime(time)].filter(Boolean).join(" · "),
    command: opening(occurrence, runs),
  };
}

function opening({ run, logLine }: Occurrence, runs: RankedLogs["runs"]): vscode.Command {
  return { title: "Go to Log Line", command: "flakelens.openOccurrence", arguments: [runs[run], logLine] };
}

function issueItem(issue: KnownIssue): Item {
  const { title, reasons } = issue;
  return {
    ...line(`${issueStanding(issue)}: ${title}`, "issues"),
    tooltip: [title, ...reasons].join("\n"),
    command: { title: "Open Known Issue", command: "flakelens.showIssue", arguments: [issue] },
  };
}

function line(text: string, icon?: string): Item {
  return { label: oneLine(text, LABEL_LENGTH), tooltip: text, iconPath: icon ? new vscode.ThemeIcon(icon) : undefined };
}
