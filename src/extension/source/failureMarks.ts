import { basename } from "node:path";
import * as vscode from "vscode";
import { marksOf } from "../../core/gocode/marks";
import { baseName } from "../../core/log/text";
import type { App } from "../app";
import { type LineMark, LineMarks, type Look } from "./lineMarks";
import { hoverText, inlineText, type PlacedMark, SOURCE_HOVER_COMMANDS } from "./markText";
import { fits } from "./placement";
import { forgetPlacements, placeIn } from "./placements";
import { isDocumentOf } from "./showSource";
import { questionOf, sourcesOf, type WorkspaceSources } from "./workspaceSources";

type LoggedMark = Omit<PlacedMark, "placed">;

const MOST_MARKS_IN_FILE = 500;

/** Marks the failures of the open logs. A location is looked up only once a file of its name is in view. */
export class FailureMarks implements vscode.Disposable {
  private readonly sources: WorkspaceSources;
  private readonly disposable: vscode.Disposable;
  private readonly lookups = new Map<string, Promise<string[]>>();
  private byFileName: Map<string, LoggedMark[]> | undefined;
  private failureCounts = new Map<string, number>();

  constructor(private readonly app: App) {
    this.sources = sourcesOf(app);
    const lines = new LineMarks(app, (document) => this.marksIn(document), SOURCE_HOVER_COMMANDS);
    const forget = (): void => {
      this.forgetEndedLogs();
      this.byFileName = undefined;
      this.lookups.clear();
      lines.refresh();
    };
    this.disposable = vscode.Disposable.from(lines, app.logs.onDidChange(forget), this.sources.onDidChange(forget));
    this.forgetEndedLogs();
  }

  dispose(): void {
    this.disposable.dispose();
  }

  /** A log that loses failures is being written again by a new run, and a closed one's name may be used again. */
  private forgetEndedLogs(): void {
    const counts = new Map(this.app.logs.all().map(({ uri, failures }) => [uri, failures.length]));
    for (const [log, before] of this.failureCounts) {
      if ((counts.get(log) ?? -1) < before) forgetPlacements(log);
      if (!counts.has(log)) this.sources.forgetChoices(log);
    }
    this.failureCounts = counts;
  }

  private async marksIn(document: vscode.TextDocument): Promise<LineMark[]> {
    this.byFileName ??= this.collect();
    const byLine = new Map<number, PlacedMark[]>();
    for (const logged of this.byFileName.get(basename(document.uri.fsPath)) ?? []) {
      const [file, ...tied] = await this.candidates(logged);
      if (!file || tied.length > 0 || !isDocumentOf(document, file)) continue;
      const { ref, failure } = logged.reported;
      const placed = await placeIn(this.app, document, ref.log, logged.mark.location, failure);
      byLine.set(placed.line, [...(byLine.get(placed.line) ?? []), { ...logged, placed }]);
    }
    return [...byLine].map(([line, marks]) => {
      marks.sort((a, b) => rankOf(a) - rankOf(b));
      return { line, look: lookOf(marks[0]), text: inlineText(marks), hover: () => hoverText(marks) };
    });
  }

  private candidates({ reported: { ref, failure }, mark }: LoggedMark): Promise<string[]> {
    const key = `${ref.log} ${questionOf(mark.location, failure)}`;
    const found = this.lookups.get(key) ?? this.sources.candidates(ref.log, mark.location, failure);
    this.lookups.set(key, found);
    return found;
  }

  /** The newest log first. */
  private collect(): Map<string, LoggedMark[]> {
    const byFileName = new Map<string, LoggedMark[]>();
    for (const { name: logName, failures } of this.app.logs.all().toReversed()) {
      for (const reported of failures) {
        for (const mark of marksOf(reported.failure)) {
          const name = baseName(mark.location.file);
          const marks = byFileName.get(name) ?? [];
          byFileName.set(name, marks);
          if (marks.length < MOST_MARKS_IN_FILE) marks.push({ reported, logName, mark });
        }
      }
    }
    return byFileName;
  }
}

function rankOf({ mark, placed }: PlacedMark): number {
  return (
    4 * Number(mark.role === "origin" || mark.role === "caller") +
    2 * Number(!fits(placed)) +
    Number(placed.state !== "firm")
  );
}

function lookOf(first: PlacedMark | undefined): Look {
  if (!first || !fits(first.placed)) return "unsure";
  const { mark, placed } = first;
  if (mark.role === "origin" || mark.role === "caller") return "origin";
  if (placed.state === "likely" || (mark.role === "failure" && mark.guessed)) return "likely";
  return mark.role === "access" ? "race" : "failure";
}
