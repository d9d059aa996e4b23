import * as vscode from "vscode";
import { findStatement } from "../../core/gocode/statement";
import { placeOf, shortFunction } from "../../core/text/phrases";
import { commandLink, escapeMarkdown, oneLine, withoutIcons } from "../../core/text/plainText";
import { followLine } from "../../io/ci/commitLines";
import { parseGo } from "../../io/workspace/parseGo";
import type { ForcedSite } from "../../loop/results";
import { VERDICT_PHRASES } from "../../loop/verify/summary";
import type { App } from "../app";
import { type LineMark, LineMarks } from "../source/lineMarks";
import { isDocumentOf } from "../source/showSource";
import { callersOf } from "./rows";
import type { LoopSession } from "./session";
import type { Finding } from "./state";

interface PlacedSite {
  site: ForcedSite;
  index: number;
  line: number;
  /** The statement is no longer there. */
  gone: boolean;
}

const HOVER_COMMANDS = ["revealLoopItem", "verifyFix", "replay", "exportPatch"].map((name) => `flakelens.${name}`);

/** The lines at which a late goroutine fails the test, with what to do next above them. */
export class LateMarks implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly disposable: vscode.Disposable;
  /** The text in which each site was first seen, and its line there. */
  private readonly baselines = new WeakMap<ForcedSite, { text: string; line: number }>();

  constructor(
    app: App,
    private readonly session: LoopSession,
  ) {
    const lines = new LineMarks(app, (document) => this.marksIn(document), HOVER_COMMANDS);
    let drawn: unknown[] = [];
    const redraw = (): void => {
      const inputs = [session.state?.finding, session.activity === undefined];
      if (inputs.every((input, at) => input === drawn[at])) return;
      drawn = inputs;
      lines.refresh(0);
      this.changes.fire();
    };
    this.disposable = vscode.Disposable.from(
      lines,
      this.changes,
      session.onDidChange(redraw),
      vscode.languages.registerCodeLensProvider({ scheme: "file", pattern: "**/*.go" }, this),
    );
  }

  /** Where a site's statement is now. */
  async place(site: ForcedSite, text: string): Promise<{ line: number; gone: boolean }> {
    const baseline = this.baselines.get(site);
    const followed = baseline && followLine(baseline.text, text, baseline.line);
    if (followed && !followed.changed) return { line: followed.line, gone: false };
    const found = findStatement(await parseGo(text), { ...site, line: followed?.line ?? site.line });
    if (!baseline && !found.gone) this.baselines.set(site, { text, line: found.line });
    return found.gone && followed ? { line: followed.line, gone: true } : found;
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const finding = this.session.state?.finding;
    if (!finding) return [];
    const { verdict, failure } = finding;
    const lens = (title: string, command: string, ...args: unknown[]): vscode.Command => ({
      title,
      command: `flakelens.${command}`,
      arguments: args,
    });
    const commands = this.session.activity
      ? [lens("$(loading~spin) Running", "loop.focus"), lens("Stop", "stopLoop")]
      : [
          verdict &&
            lens(
              `$(${verdict.verdict === "fixed" ? "pass" : "warning"}) ${VERDICT_PHRASES[verdict.verdict]}`,
              "revealLoopItem",
              "verdict",
            ),
          lens("Verify Fix", "verifyFix"),
          lens("Replay", "replay"),
          lens("Export Patch", "exportPatch"),
          failure.location &&
            !verdict &&
            lens(withoutIcons(`Fails at ${oneLine(placeOf(failure.location), 60)}`), "revealLoopItem", "failure"),
        ];
    const lines = new Set((await this.sitesIn(document)).map(({ line }) => line));
    return [...lines].flatMap((line) =>
      commands.flatMap((command) => (command ? [new vscode.CodeLens(document.lineAt(line - 1).range, command)] : [])),
    );
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private async sitesIn(document: vscode.TextDocument): Promise<PlacedSite[]> {
    const placed: PlacedSite[] = [];
    for (const [index, site] of (this.session.state?.finding?.sites ?? []).entries()) {
      if (!isDocumentOf(document, site.file)) continue;
      const { line, gone } = await this.place(site, document.getText());
      placed.push({ site, index, gone, line: Math.max(1, Math.min(line, document.lineCount)) });
    }
    return placed;
  }

  private async marksIn(document: vscode.TextDocument): Promise<LineMark[]> {
    const finding = this.session.state?.finding;
    if (!finding) return [];
    const isFixed = finding.verdict?.verdict === "fixed";
    return (await this.sitesIn(document)).map((placed) => ({
      line: placed.line,
      look: isFixed ? "fixed" : placed.gone ? "unsure" : "late",
      text: isFixed
        ? "fixed: a late goroutine no longer fails the test"
        : placed.gone
          ? "the delayed statement has been edited"
          : placed.site.sentence,
      hover: () => hoverText(finding, placed),
    }));
  }
}

function hoverText({ failure, verdict, summary }: Finding, { site, index }: PlacedSite): string {
  const callers = callersOf(site).map(
    ({ frame, at }) =>
      `- ${escapeMarkdown(oneLine(shortFunction(frame.func), 80))} at ${commandLink(oneLine(placeOf(frame), 80), "revealLoopItem", { site: index, frame: at })}`,
  );
  const fails = failure.location && commandLink(oneLine(placeOf(failure.location), 80), "revealLoopItem", "failure");
  const actions = [
    commandLink("Verify Fix", "verifyFix"),
    commandLink("Replay", "replay"),
    commandLink("Export Patch", "exportPatch"),
  ];
  return [
    verdict && `**${VERDICT_PHRASES[verdict.verdict]}**: ${escapeMarkdown(verdict.summary)}`,
    `${verdict ? "Before: " : ""}${escapeMarkdown(summary)}`,
    fails && `It ${verdict ? "failed" : "fails"} at ${fails}: ${escapeMarkdown(oneLine(failure.message ?? "", 200))}`,
    callers.length > 0 && `The late goroutine's stack:\n${callers.join("\n")}`,
    actions.join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}
