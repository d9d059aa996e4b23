// The rows of the Failures view.
import * as vscode from "vscode";
import type { FailureKind } from "../../core/model";
import { actionsOf, sourceOf } from "../../core/report/actions";
import { hoverOf } from "../../core/report/outputs/hover";
import { type Detail, detailsOf, type Target } from "../../core/report/outputs/tree";
import { reportOf } from "../../core/report/report";
import { badgeOf } from "../../core/report/standing";
import { outcomeOf, placeOf, titleOf } from "../../core/text/phrases";
import type { FailureRef, LogReport, ReportedFailure } from "../../server/protocol/logs";
import { HOVER_COMMANDS } from "../names";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** Up to this many failures in a log are listed with their details showing. */
const FEW = 5;

const ICONS: Record<FailureKind, string> = {
  assertion: "error",
  race: "arrow-swap",
  panic: "flame",
  timeout: "watch",
  leak: "debug-disconnect",
  build: "tools",
  "log-error": "output",
  task: "server",
};

/** A menu's command is given the row, and finds its `ref` or its `log`. */
export class Row extends vscode.TreeItem {
  ref?: FailureRef;
  log?: string;
  children: () => Row[] = () => [];
  /** A tooltip that costs too much to make for every row. */
  explanation?: () => vscode.MarkdownString;
}

export function logRow(report: LogReport): Row {
  const { uri, name, failures, notes, origin } = report;
  const row = new Row(name, failures.length + notes.length > 0 ? Expanded : None);
  const passed = failures.length + notes.length === 0 && report.sawTests && report.complete;
  row.id = row.log = uri;
  row.description = outcomeOf(failures.length, report);
  row.tooltip = origin?.url ?? vscode.Uri.parse(uri).fsPath;
  row.iconPath = passed ? icon("pass", "testing.iconPassed") : icon("output");
  row.contextValue = "log";
  row.children = () => {
    const seen = new Map<string, number>();
    // By fingerprint, so that a row stays open or shut while the log changes around it.
    const idOf = ({ fingerprint }: ReportedFailure): string => {
      seen.set(fingerprint, (seen.get(fingerprint) ?? 0) + 1);
      return `${uri} ${fingerprint} ${seen.get(fingerprint)}`;
    };
    return [
      ...notes.map((note) => noteRow(note, report.complete)),
      ...failures.map((reported) => failureRow(reported, report, idOf(reported))),
    ];
  };
  return row;
}

function noteRow(note: string, complete: boolean): Row {
  const row = new Row(note, None);
  row.tooltip = note;
  row.iconPath = complete ? icon("info") : icon("warning", "list.warningForeground");
  return row;
}

function failureRow(reported: ReportedFailure, { failures, issuesChecked, issuesNote }: LogReport, id: string): Row {
  const { failure, ref, knownIssues } = reported;
  const source = failure.kind === "log-error" ? undefined : sourceOf(failure);
  const row = new Row(titleOf(failure), failures.length <= FEW ? Expanded : Collapsed);
  row.id = id;
  row.ref = ref;
  row.description = [
    badgeOf(knownIssues, issuesChecked),
    source && `${failure.guessed ? "probably " : ""}${placeOf(source)}`,
  ]
    .filter(Boolean)
    .join(" · ");
  row.iconPath = icon(ICONS[failure.kind], "testing.iconFailed");
  row.contextValue = ["failure", ...actionsOf(reported)].join(" ");
  row.command = commandFor({ kind: "log", logLine: failure.logLine }, ref);
  row.children = () => detailRows(detailsOf(reportOf(reported, issuesChecked)), ref, id);
  row.explanation = () => {
    const markdown = new vscode.MarkdownString(hoverOf(reportOf(reported, issuesChecked), ref, issuesNote));
    markdown.isTrusted = { enabledCommands: HOVER_COMMANDS };
    return markdown;
  };
  return row;
}

function detailRows(details: Detail[], ref: FailureRef, parentId: string): Row[] {
  return details.map(({ label, description, tooltip, icon: name, target, children = [], expanded }, index) => {
    const row = new Row(label, children.length === 0 ? None : expanded ? Expanded : Collapsed);
    const id = `${parentId} ${index}:${name}`;
    row.id = id;
    row.description = description;
    row.tooltip = tooltip ?? [label, description].filter(Boolean).join("\n");
    row.iconPath = name && icon(name);
    row.command = target && commandFor(target, ref);
    row.children = () => detailRows(children, ref, id);
    return row;
  });
}

function commandFor(target: Target, ref: FailureRef): vscode.Command {
  switch (target.kind) {
    case "log":
      return {
        title: "Go to Log Line",
        command: "flakelens.revealInLog",
        arguments: [{ log: ref.log, logLine: target.logLine }],
      };
    case "source":
      return { title: "Go to Source", command: "flakelens.goToSource", arguments: [ref, target.location] };
    case "diff":
      return { title: "Show Diff", command: "flakelens.showDiff", arguments: [ref] };
    case "issue":
      return { title: "Open Known Issue", command: "flakelens.openIssue", arguments: [ref, target.id] };
  }
}

function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
}
