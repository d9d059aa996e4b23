// The name of a subtest that the source does not settle, taken from a run.
import { join } from "node:path";
import * as vscode from "vscode";
import type { Subtest } from "../../core/gocode/subtests";
import { withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { runCli } from "../../io/cliProcess";
import type { SubtestsEvent } from "../../loop/sweep/subtests";
import { prepareGo } from "./session";

/** Asks the user unless the run starts just the subtests that the source shows, in their order. */
export async function subtestFromRun(
  directory: string,
  parent: string,
  place: Subtest["place"],
): Promise<string | undefined> {
  const { go, env, testFlags } = await prepareGo(directory);
  const stopper = new AbortController();
  const answer = await vscode.window.withProgress(
    {
      location: vscode.ProgressLocation.Notification,
      title: "Running the test once, to learn its subtests' names",
      cancellable: true,
    },
    (_, token) => {
      token.onCancellationRequested(() => stopper.abort());
      const args = ["subtests", `--go=${go}`, `--of=${parent}`, "--", ...testFlags];
      return runCli<SubtestsEvent>(join(__dirname, "cli.js"), {
        args,
        cwd: directory,
        env,
        signal: stopper.signal,
        onEvent: () => {},
      });
    },
  );
  if (!answer) return undefined;
  const { all, direct } = answer.result;
  if (all.length === 0) throw new UserError(`${parent} started no subtest when it ran.`);
  if (place?.count === direct.length) return direct[place.index];
  const items = all.map((name) => ({ label: withoutIcons(name.slice(parent.length + 1)), name }));
  return (await vscode.window.showQuickPick(items, { placeHolder: `Which subtest of ${parent}?` }))?.name;
}
