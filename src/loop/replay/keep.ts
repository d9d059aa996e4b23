import { UserError } from "../../core/userError";
import { writeAtomically } from "../../io/files";
import type { ReplaySummary } from "../results";
import type { Shrunk } from "../shrink/shrink";
import { keep } from "../store";
import { formatReplay, type Replay } from "./file";
import { type Origin, recordReplay, summarise } from "./record";

/** Records a shrunk failure, and keeps its replay in the cache, and at `path` if one is given. */
export async function keepShrunk(shrunk: Shrunk, origin: Origin, path?: string): Promise<ReplaySummary> {
  const replay = recordReplay(shrunk, origin);
  return summarise(replay, await keepReplay(replay, path), shrunk);
}

/** Returns `path` if one is given. The cache gets a copy first, so that a bad path loses nothing. */
export async function keepReplay(replay: Replay, path: string | undefined): Promise<string> {
  const content = formatReplay(replay);
  const kept = await keep("replays", replay.failure?.test ?? "flake", content);
  if (path) {
    await writeAtomically(path, content).catch((cause: Error) => {
      throw new UserError(cause.message, { hint: kept && `The replay is at ${kept}.`, cause });
    });
  }
  return path ?? kept ?? "";
}
