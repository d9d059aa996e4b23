import { homedir } from "node:os";
import { join } from "node:path";

/** A path in the user's cache, where the platform's conventions put it. `FLAKELENS_CACHE` moves it. */
export function cachePath(...parts: string[]): string {
  return join(process.env.FLAKELENS_CACHE || join(platformCache(), "flakelens"), ...parts);
}

function platformCache(): string {
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}
