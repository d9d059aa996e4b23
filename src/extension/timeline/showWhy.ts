import { NO_ORDER } from "../../core/timeline/sentences";
import { UserError } from "../../core/userError";
import { isFile } from "../../io/workspace/files";
import type { App } from "../app";
import { loopUiOf } from "../loop/loopUi";
import { workerOptions } from "../loop/options";
import { runOnReplay } from "../loop/replayCommands";
import type { TimelinePanel } from "./panel";
import { shownWhy } from "./shownWhy";

/** Shows the timeline that the loop left, where it is still true of the code. Otherwise it traces the replay afresh. */
export async function showWhy(app: App, panel: TimelinePanel): Promise<void> {
  const ui = loopUiOf(app);
  const before = ui.requireFinding();
  const { finding, subject } = before;
  const { timeline, isFinal } = finding.why ?? {};
  if (timeline && isFinal && !ui.session.code.isOutdated(finding.code) && (await isFile(timeline))) {
    return panel.show(timeline, subject.title);
  }

  const answer = await runOnReplay(app, "why", workerOptions);
  if (answer?.type !== "whyResult") return;
  const { result } = answer;
  ui.session.set(before);
  if (!result.timeline)
    throw new UserError(NO_ORDER[result.noOrder === "out-of-time" ? "out-of-time" : "not-reproduced"]);
  const code = { ...result.code, time: Date.now() };
  ui.session.showResult({ finding: { ...finding, code, why: { ...shownWhy(result), isFinal: true } } }, result.notes);
  panel.show(result.timeline, subject.title);
}
