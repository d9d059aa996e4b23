// The commands that run `flakelens loop`.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { oneLine, withoutLinks } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { filesIn } from "../../io/workspace/files";
import { parseDuration } from "../../loop/quantities";
import type { LoopResult } from "../../loop/results";
import type { App } from "../app";
import { asOpened } from "./asOpened";
import { watchAttention } from "./attention";
import { loopUiOf } from "./loopUi";
import { budgetOptions, instrumentOptions, recordedEnvOptions, workerOptions } from "./options";
import { type Job, requireTrust } from "./session";
import { afterRate, afterSearch, gistOf, logRow } from "./shownResults";
import { firstLineOf, type LoopedTest } from "./state";
import { activeGoEditor, type Chosen, chooseSubject, ofCursor, ofTestItem, pickTestIn } from "./subjects";

/** `extra` comes from the buttons under a result. */
export async function loop(
  app: App,
  argument: unknown,
  extra?: "neighbours" | "leaks",
): Promise<LoopResult | undefined> {
  requireTrust();
  const { state, hunted } = loopUiOf(app).session;
  const again = state && { subject: state.subject, hunt: extra === "leaks" ? undefined : hunted };
  const chosen = argument === "again" && again ? again : await chooseSubject(app, argument);
  return chosen && findFailure(app, chosen, extra ? [`--${extra}`] : []);
}

export async function loopTestItem(app: App, item: vscode.TestItem): Promise<LoopResult | undefined> {
  requireTrust();
  const subject = await ofTestItem(item);
  return subject && findFailure(app, { subject }, []);
}

export async function measureRate(app: App, argument: unknown): Promise<LoopResult | undefined> {
  requireTrust();
  const chosen = await chooseSubject(app, argument);
  const result = chosen && (await search(app, { subject: chosen.subject }, ["--rate", "--plain"]));
  if (result) loopUiOf(app).session.showResult(afterRate(result), result.notes);
  return result;
}

export async function delayHere(app: App): Promise<LoopResult | undefined> {
  requireTrust();
  const editor = activeGoEditor();
  if (!editor) throw new UserError("Put the cursor on a statement in a Go file first.");
  const { fsPath } = editor.document.uri;
  const line = editor.selection.active.line + 1;
  const subject = await ofCursor(editor, () => testReaching(app, dirname(fsPath)));
  if (!subject) return undefined;
  const duration = await vscode.window.showInputBox({
    title: "Delay Here",
    prompt: withoutLinks(
      `This runs ${oneLine(subject.title, 100)} of ${basename(subject.directory)}. How late is a goroutine to be at line ${line}?`,
    ),
    value: "50ms",
    validateInput: (text) => (parseDuration(text.trim()) ? undefined : "Give a duration such as 500us, 50ms or 2s."),
  });
  return duration ? findFailure(app, { subject }, [`--delay=${fsPath}:${line}=${duration.trim()}`]) : undefined;
}

/** A test of the line's own package. Only where that has none, the test that was looped last. */
async function testReaching(app: App, directory: string): Promise<LoopedTest | undefined> {
  const last = loopUiOf(app).session.state?.subject;
  if (last?.directory === directory) return last;
  return last && (await filesIn(directory, "_test.go")).length === 0 ? last : pickTestIn(directory);
}

async function findFailure(app: App, chosen: Chosen, options: string[]): Promise<LoopResult | undefined> {
  const ui = loopUiOf(app);
  const isUserWaiting = watchAttention();
  let shown = Promise.resolve();
  const showLog = (file: string | undefined): void => {
    if (!file) return;
    shown = shown
      .then(() => (isUserWaiting() ? ui.showLog(file, true) : undefined))
      .catch((error) => app.output.error(error));
  };
  const result = await search(app, chosen, options, {
    onEvent: (event) => event.type === "found" && showLog(event.log),
    reveal: async (answer) => {
      if (answer.type !== "loopResult") return;
      showLog(answer.result.log);
      await shown;
      const line = firstLineOf(asOpened(afterSearch(answer.result)));
      if (answer.result.replay && isUserWaiting()) await ui.showLine(line, true);
    },
  });
  if (result) ui.session.showResult(afterSearch(result, { leaks: options.includes("--leaks") }), result.notes);
  return result;
}

async function search(
  app: App,
  { subject, hunt }: Chosen,
  options: string[],
  { onEvent, reveal }: Pick<Job, "onEvent" | "reveal"> = {},
): Promise<LoopResult | undefined> {
  const { session } = loopUiOf(app);
  const answer = await session.run({
    subject,
    hunt,
    reveal,
    args: ({ go, testEnv, testFlags }) => [
      ...["loop", ".", `--go=${go}`, ...subject.options, ...options, ...(hunt ? ["--hunt-from-parent"] : [])],
      ...[
        ...workerOptions(subject),
        ...budgetOptions(subject),
        ...instrumentOptions(subject),
        ...recordedEnvOptions(testEnv),
      ],
      // The user's come last, since they may end in `-args`.
      ...["--", ...subject.goTestFlags, ...testFlags],
    ],
    onEvent: (event) => {
      if (event.type === "otherFailure") {
        const row = logRow(event.log, hunt ? "Another failure" : "A failure", gistOf(event.failure));
        session.update({ logs: [...(session.state?.logs ?? []), ...row] });
      }
      onEvent?.(event);
    },
  });
  return answer?.type === "loopResult" ? answer.result : undefined;
}
