// Shows a colleague's replay, or the one that `flakelens merge` chose, in the source. Nothing is run.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { oneLine } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { causeOf } from "../../loop/choices/kinds";
import { type Anchor, type Replay, readReplay } from "../../loop/replay/file";
import { describeHere, describeLimitHere, describeReplay, provenChoices } from "../../loop/replay/sentences";
import type { ForcedSite } from "../../loop/results";
import type { App } from "../app";
import { pickPath } from "../source/showSource";
import { sourcesOf, type WorkspaceSources } from "../source/workspaceSources";
import { loopUiOf } from "./loopUi";
import { relatedLines } from "./relatedLines";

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

  const missing = new Set<string>();
  const sites = await sitesOf(replay, async (place) => {
    const file = await fileOf(sources, place, directory);
    if (!file) missing.add(`${place.package}/${place.file}`);
    return file;
  });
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
    notes: [...missing].map((file) => `${file}, which it names, is not in this workspace.`),
    finding: {
      replayFile: uri.fsPath,
      summary: describeReplay(replay),
      sites,
      related: relatedLines(sites, {}),
      failure: { ...replay.failure, package: replay.package },
    },
  });
  await ui.view.show();
  await ui.showFirstLine();
}

/** The lines that a replay names, as it recorded them. Those whose file is not found are left out. */
async function sitesOf(replay: Replay, find: (place: Anchor) => Promise<string | undefined>): Promise<ForcedSite[]> {
  const sites: ForcedSite[] = [];
  const { limit } = replay;
  const limitFile = limit && (await find(limit));
  if (limit && limitFile) {
    const how = {
      kind: "limit",
      cause: "deadline",
      pass: "every",
      micros: 0,
      others: [],
      stack: [],
    } satisfies Partial<ForcedSite>;
    sites.push({ ...limit, ...how, file: limitFile, sentence: describeLimitHere(replay) });
  }
  for (const [index, choice] of provenChoices(replay).entries()) {
    const file = await find(choice);
    const others = await Promise.all(
      choice.others.map(async (other) => ({ ...other, file: (await find(other)) ?? "" })),
    );
    const how = { cause: causeOf([choice]) ?? "schedule", stack: [], sentence: describeHere(replay, index) };
    if (file) sites.push({ ...choice, ...how, file, others: others.filter((other) => other.file) });
  }
  return sites;
}

async function fileOf(sources: WorkspaceSources, place: Anchor, directory: string): Promise<string | undefined> {
  const file = `${place.package.replace(/_test$/, "")}/${place.file}`;
  const { candidates } = await sources.locator.locate({ file, line: place.line });
  return candidates.find((each) => dirname(each) === directory) ?? candidates[0];
}
