import { dirname, join } from "node:path";
import envPaths from "env-paths";

/** A path in the user's cache, where the platform's conventions put it. `FLAKELENS_CACHE` moves it. */
export function cachePath(...parts: string[]): string {
  const { cache } = envPaths("flakelens", { suffix: "" });
  // On Windows the library appends `Cache`. It is dropped, since existing replays and issues lie in the folder above.
  const root = process.platform === "win32" ? dirname(cache) : cache;
  return join(process.env.FLAKELENS_CACHE || root, ...parts);
}
