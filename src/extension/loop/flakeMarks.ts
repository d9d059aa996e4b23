import * as vscode from "vscode";
import { findStatement } from "../../core/gocode/statement";
import { placeOf, shortFunction } from "../../core/text/phrases";
import { commandLink, escapeMarkdown, oneLine, withoutIcons } from "../../core/text/plainText";
import { followLine } from "../../io/ci/commitLines";
import { parseGo } from "../../io/workspace/parseGo";
import type { ForcedSite } from "../../loop/results";
import { VERDICT_PHRASES } from "../../loop/verify/summary";
import type { App } from "../app";
import { type LineMark, LineMarks, type Look } from "../source/lineMarks";
import { isDocumentOf } from "../source/showSource";
import { callersOf } from "./rows";
import type { LoopSession } from "./session";
import { type RelatedLine, relatedLinesOf, type ShownFlake } from "./state";

/** A marked line, where it is now. */
interface Placed<Marked> {
  marked: Marked;
  index: number;
  line: number;
  /** The statement is no longer there. */
  gone: boolean;
}

const LOOKS: Record<RelatedLine["role"], Look> = {
  first: "first",
  second: "second",
  partner: "partner",
  blocked: "failure",
  origin: "origin",
  suspicion: "unsure",
};
const HOVER_COMMANDS = ["revealLoopItem", "showWhy", "debugReplay", "verifyFix", "replay", "exportPatch"].map(
  (name) => `flakelens.${name}`,
);

/** The lines that a flake comes from, with what to do next above them. */
export class FlakeMarks implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly disposable: vscode.Disposable;
  /** The text in which each line was first marked, and its line there. */
  private readonly baselines = new WeakMap<ForcedSite | RelatedLine, { text: string; line: number }>();

  constructor(
    app: App,
    private readonly session: LoopSession,
  ) {
    const lines = new LineMarks(app, (document) => this.marksIn(document), HOVER_COMMANDS);
    let drawn: unknown[] = [];
    const redraw = (): void => {
      const inputs = [
        session.state?.finding,
        session.state?.suspicions,
        session.activity === undefined,
        ...this.outdated(),
      ];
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

  /** Where a marked line is now. */
  async place(marked: ForcedSite | RelatedLine, text: string): Promise<{ line: number; gone: boolean }> {
    const baseline = this.baselines.get(marked);
    const followed = baseline && followLine(baseline.text, text, baseline.line);
    if (followed && !followed.changed) return { line: followed.line, gone: false };
    const line = followed?.line ?? marked.line;
    const found =
      "statement" in marked ? findStatement(await parseGo(text), { ...marked, line }) : { line, gone: !!baseline };
    if (!baseline && !found.gone) this.baselines.set(marked, { text, line: found.line });
    return found.gone && followed ? { line: followed.line, gone: true } : found;
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const finding = this.session.state?.finding;
    if (!finding) return [];
    const { failure } = finding;
    const verdict = this.session.code.isOutdated(finding.verdict?.code) ? undefined : finding.verdict;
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
          lens("Show Why", "showWhy"),
          lens("Verify Fix", "verifyFix"),
          lens("Replay", "replay"),
          lens("Debug", "debugReplay"),
          finding.sites.length > 0 ? lens("Export Patch", "exportPatch") : undefined,
          failure.location &&
            !verdict &&
            lens(withoutIcons(`Fails at ${oneLine(placeOf(failure.location), 60)}`), "revealLoopItem", "failure"),
        ];
    const leading = finding.sites.length > 0 ? finding.sites : finding.related.slice(0, 1);
    const lines = new Set((await this.placedIn<ForcedSite | RelatedLine>(document, leading)).map(({ line }) => line));
    return [...lines].flatMap((line) =>
      commands.flatMap((command) => (command ? [new vscode.CodeLens(document.lineAt(line - 1).range, command)] : [])),
    );
  }

  dispose(): void {
    this.disposable.dispose();
  }

  /** Whether the code has changed since the flake was seen, and since the verdict. */
  private outdated(): boolean[] {
    const { state, code } = this.session;
    return [state?.finding?.code ?? state?.code, state?.finding?.verdict?.code].map((each) => code.isOutdated(each));
  }

  private async placedIn<Marked extends ForcedSite | RelatedLine>(
    document: vscode.TextDocument,
    lines: Marked[],
  ): Promise<Placed<Marked>[]> {
    const placed: Placed<Marked>[] = [];
    for (const [index, marked] of lines.entries()) {
      if (!isDocumentOf(document, marked.file)) continue;
      const { line, gone } = await this.place(marked, document.getText());
      placed.push({ marked, index, gone, line: Math.max(1, Math.min(line, document.lineCount)) });
    }
    return placed;
  }

  private async marksIn(document: vscode.TextDocument): Promise<LineMark[]> {
    const { state } = this.session;
    if (!state) return [];
    const { finding } = state;
    const [isOutdated, isVerdictOutdated] = this.outdated();
    const dated = (look: Look, text: string, outdated = isOutdated): Pick<LineMark, "look" | "text"> =>
      outdated ? { look: "unsure", text: `before the code changed: ${text}` } : { look, text };
    const marks: LineMark[] = [];
    for (const placed of await this.placedIn(document, finding?.sites ?? [])) {
      const appearance =
        finding?.verdict?.verdict === "fixed"
          ? dated("fixed", "fixed: forcing this no longer fails the test", isVerdictOutdated)
          : placed.gone
            ? dated("unsure", "the forced statement has been edited", false)
            : dated("late", placed.marked.sentence);
      marks.push({
        line: placed.line,
        ...appearance,
        hover: () => (finding ? hoverText(finding, relatedLinesOf(state), placed) : ""),
      });
    }
    for (const { line, gone, marked } of await this.placedIn(document, relatedLinesOf(state))) {
      const taken = marks.find((mark) => mark.line === line);
      // On a forced line, the pair says what the force is for.
      if (taken?.look === "late" && !gone && marked.role === "first") Object.assign(taken, dated("first", marked.text));
      if (gone || taken) continue;
      marks.push({ line, ...dated(LOOKS[marked.role], marked.text), hover: () => relatedHoverText(marked, finding) });
    }
    return marks;
  }
}

function relatedHoverText({ text, role }: RelatedLine, flake: ShownFlake | undefined): string {
  const { pair = [], sentence } = flake?.why ?? {};
  if (sentence && (role === "first" || role === "second")) {
    const links = pair.map((line, related) => commandLink(oneLine(placeOf(line), 80), "revealLoopItem", { related }));
    const actions = [commandLink("Show Why", "showWhy"), commandLink("Debug Replay", "debugReplay")];
    return [escapeMarkdown(sentence), links.join(" → "), actions.join(" · ")].join("\n\n");
  }
  const sites = flake?.sites.map((site, index) =>
    commandLink(oneLine(placeOf(site), 80), "revealLoopItem", { site: index }),
  );
  return [escapeMarkdown(text), flake && escapeMarkdown(flake.summary), sites?.join(" · ")]
    .filter(Boolean)
    .join("\n\n");
}

function hoverText(
  { failure, verdict, summary }: ShownFlake,
  related: RelatedLine[],
  { marked: site, index }: Placed<ForcedSite>,
): string {
  const others = related.map(
    (other, at) =>
      `- ${commandLink(oneLine(placeOf(other), 80), "revealLoopItem", { related: at })}: ${escapeMarkdown(other.text)}`,
  );
  const callers = callersOf(site).map(
    ({ frame, at }) =>
      `- ${escapeMarkdown(oneLine(shortFunction(frame.func), 80))} at ${commandLink(oneLine(placeOf(frame), 80), "revealLoopItem", { site: index, frame: at })}`,
  );
  const fails = failure.location && commandLink(oneLine(placeOf(failure.location), 80), "revealLoopItem", "failure");
  const actions = [
    commandLink("Show Why", "showWhy"),
    commandLink("Verify Fix", "verifyFix"),
    commandLink("Replay", "replay"),
    commandLink("Debug Replay", "debugReplay"),
    commandLink("Export Patch", "exportPatch"),
  ];
  return [
    verdict && `**${VERDICT_PHRASES[verdict.verdict]}**: ${escapeMarkdown(verdict.summary)}`,
    `${verdict ? "Before: " : ""}${escapeMarkdown(summary)}`,
    fails && `It ${verdict ? "failed" : "fails"} at ${fails}: ${escapeMarkdown(oneLine(failure.message ?? "", 200))}`,
    others.join("\n"),
    callers.length > 0 && `The goroutine's stack here:\n${callers.join("\n")}`,
    actions.join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}
