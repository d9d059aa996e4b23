// The commands that run `flakelens loop`.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import type { LoopEvent } from "../../loop/events";
import { parseDuration } from "../../loop/quantities";
import type { LoopResult } from "../../loop/results";
import type { App } from "../app";
import { asOpened } from "./asOpened";
import { isUserTyping, loopUiOf } from "./loopUi";
import { budgetOptions, instrumentOptions, recordedEnvOptions, workerOptions } from "./options";
import { requireTrust } from "./session";
import type { RunLog } from "./state";
import { activeGoEditor, type Chosen, chooseSubject, ofCursor, ofTestItem, pickTestIn } from "./subjects";
import { essenceOf, gistOf, rateLog, rateOutcome, searchOutcome } from "./wording";

export async function loop(app: App, argument: unknown): Promise<LoopResult | undefined> {
  requireTrust();
  const { state, hunted } = loopUiOf(app).session;
  const chosen =
    argument === "again" && state ? { subject: state.subject, hunt: hunted } : await chooseSubject(app, argument);
  return chosen && findFailure(app, chosen, []);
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
  if (result) loopUiOf(app).session.update({ outcome: rateOutcome(result), logs: result.rates.map(rateLog) });
  return result;
}

export async function delayHere(app: App): Promise<LoopResult | undefined> {
  requireTrust();
  const editor = activeGoEditor();
  if (!editor) throw new UserError("Put the cursor on a statement in a Go file first.");
  const { fsPath } = editor.document.uri;
  const line = editor.selection.active.line + 1;
  const subject = await ofCursor(
    editor,
    async () => loopUiOf(app).session.state?.subject ?? pickTestIn(dirname(fsPath)),
  );
  if (!subject) return undefined;
  const duration = await vscode.window.showInputBox({
    title: "Delay Here",
    prompt: `How late is a goroutine to be at line ${line}?`,
    value: "50ms",
    validateInput: (text) => (parseDuration(text.trim()) ? undefined : "Give a duration such as 500us, 50ms or 2s."),
  });
  return duration ? findFailure(app, { subject }, [`--delay=${fsPath}:${line}=${duration.trim()}`]) : undefined;
}

async function findFailure(app: App, chosen: Chosen, options: string[]): Promise<LoopResult | undefined> {
  const ui = loopUiOf(app);
  let shownLog: Promise<void> | undefined;
  const showLog = (file: string): void => {
    if (!isUserTyping()) shownLog ??= ui.showLog(file, true).catch((error) => app.output.error(error));
  };
  const result = await search(
    app,
    chosen,
    options,
    (event) => event.type === "found" && event.log && showLog(event.log),
  );
  if (!result) return undefined;

  const { log, failures, replay, rates } = result;
  const [failure] = failures;
  const own: RunLog[] = log ? [{ file: log, title: "Output of the failing run", detail: "" }] : [];
  const others = rates.flatMap((rate) => (rate.log && rate.log !== log ? otherLog(rate.log, rate.failure) : []));
  ui.session.update({ outcome: searchOutcome(result), logs: [...own, ...others] });
  if (replay) {
    const { file: replayFile, summary, sites } = replay;
    ui.session.update({
      finding: { replayFile, summary, sites: sites.map(asOpened), failure: failure ? essenceOf(failure) : {} },
    });
  }

  if (log) showLog(log);
  await shownLog;
  if (replay && !isUserTyping()) await ui.showSite(0, true);
  return result;
}

async function search(
  app: App,
  { subject, hunt }: Chosen,
  options: string[],
  onEvent?: (event: LoopEvent) => void,
): Promise<LoopResult | undefined> {
  const { session } = loopUiOf(app);
  const answer = await session.run({
    subject,
    hunt,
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
      if (event.type === "otherFailure" && event.log) {
        session.update({
          logs: [...(session.state?.logs ?? []), otherLog(event.log, event.failure, hunt !== undefined)],
        });
      }
      onEvent?.(event);
    },
  });
  if (answer?.type !== "loopResult") return undefined;
  session.note(answer.result.notes);
  return answer.result;
}

function otherLog(file: string, failure: Parameters<typeof gistOf>[0], isOther = true): RunLog {
  return { file, title: isOther ? "Another failure" : "A failure", detail: gistOf(failure) };
}
