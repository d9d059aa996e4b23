// Shows a colleague's replay, or the one that `flakelens merge` chose, in the source. Nothing is run.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { oneLine } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { causeOf } from "../../loop/choices/kinds";
import { type Replay, readReplay } from "../../loop/replay/file";
import { describeHere, describeReplay, provenChoices } from "../../loop/replay/sentences";
import type { ForcedSite } from "../../loop/results";
import type { App } from "../app";
import { pickPath } from "../source/showSource";
import { sourcesOf, type WorkspaceSources } from "../source/workspaceSources";
import { loopUiOf } from "./loopUi";

export async function openReplay(app: App, given: unknown): Promise<void> {
  const dialog = { title: "Open Replay", filters: { Replay: ["json"] } };
  const uri = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(dialog))?.[0];
  if (!uri) return;
  const replay = await readReplay(uri.fsPath);
  const sources = sourcesOf(app);
  const folders = await sources.insist(() => sources.packageFolders(uri.toString(), { package: replay.package }));
  if (folders.length === 0) {
    throw new UserError(`The replay is for ${oneLine(replay.package, 200)}, which is not in this workspace.`);
  }
  const directory = await pickPath(folders, "In which checkout?");
  if (!directory) return;

  const found = await Promise.all(provenChoices(replay).map((_, index) => siteOf(sources, replay, index, directory)));
  const missing = provenChoices(replay).filter((_, index) => !found[index]);
  const ui = loopUiOf(app);
  await ui.session.stop();
  ui.session.set({
    subject: {
      directory,
      title: replay.failure?.test ?? basename(directory),
      options: replay.run ? [`--run=${replay.run}`] : [],
      goTestFlags: replay.goTestFlags,
    },
    outcome: { tone: "neutral", title: `From ${basename(uri.fsPath)}`, detail: "It has not been run here." },
    logs: [],
    notes: missing.map((delay) => `${delay.package}/${delay.file}, which it delays, is not in this workspace.`),
    finding: {
      replayFile: uri.fsPath,
      summary: describeReplay(replay),
      sites: found.filter((site) => site !== undefined),
      failure: { ...replay.failure, package: replay.package },
    },
  });
  await ui.view.show();
  await ui.showSite(0, false);
}

async function siteOf(
  sources: WorkspaceSources,
  replay: Replay,
  index: number,
  directory: string,
): Promise<ForcedSite | undefined> {
  const delay = provenChoices(replay)[index];
  if (!delay) return undefined;
  const { kind, line, position, func, statement, pass, micros } = delay;
  const { candidates } = await sources.locator.locate({
    file: `${delay.package.replace(/_test$/, "")}/${delay.file}`,
    line,
  });
  const file = candidates.find((each) => dirname(each) === directory) ?? candidates[0];
  return file
    ? {
        kind,
        cause: causeOf([delay]) ?? "schedule",
        others: [],
        file,
        line,
        position,
        func,
        statement,
        pass,
        micros,
        stack: [],
        sentence: describeHere(replay, index),
      }
    : undefined;
}
