import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { stepsBelow } from "../../io/workspace/files";
import type { LoopState, ShownFlake } from "./state";

/** The loop names real paths. A folder that was opened through a link has others, and to the editor they are other files. */
export function asOpened(state: Partial<LoopState>): Partial<LoopState> {
  const { finding, otherFlakes, suspicions } = state;
  return {
    ...state,
    ...(finding && { finding: openedFlake(finding) }),
    ...(otherFlakes && { otherFlakes: otherFlakes.map(openedFlake) }),
    ...(suspicions && { suspicions: suspicions.map(opened) }),
  };
}

function openedFlake(flake: ShownFlake): ShownFlake {
  const sites = flake.sites.map((site) => ({ ...opened(site), stack: site.stack.map(opened) }));
  const why = flake.why && { ...flake.why, pair: flake.why.pair.map(opened) };
  return { ...flake, sites, why, related: flake.related.map(opened) };
}

function opened<Place extends { file: string }>(place: Place): Place {
  return { ...place, file: openedPath(place.file) };
}

export function openedPath(path: string): string {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const steps = isAbsolute(path) && existsSync(uri.fsPath) && stepsBelow(realpathSync(uri.fsPath), path);
    if (steps) return join(uri.fsPath, ...steps);
  }
  return path;
}
