import type { Dump } from "../../core/model";
import { batchesOf, linesBetween } from "../logs/lines";
import type { LogText } from "../logs/text";
import { entryAt, type SiteEntry } from "./dumpSites";

type Chunks = Pick<LogText, "chunks">;

const LONGEST_ENTRY = 3000;
/** How many of a site's earlier lines are tried: not each holds a dump. */
const MOST_TRIED = 8;

/** The dump at a line of a log, as `b`, and the last one before it from the same log site, as `a`. */
export async function dumpPairAt(
  text: Chunks,
  logLine: number,
  signal: AbortSignal,
): Promise<{ a: Dump; b: Dump } | undefined> {
  const entryAround = async (line: number): Promise<SiteEntry | undefined> =>
    entryAt(await linesBetween(text, line - LONGEST_ENTRY, line + LONGEST_ENTRY, signal), line);

  const later = await entryAround(logLine);
  if (!later?.dump) return undefined;
  for (const line of await lastLinesNaming(text, later, signal)) {
    const earlier = await entryAround(line);
    if (earlier?.dump && earlier.site === later.site) return { a: earlier.dump, b: later.dump };
  }
  return undefined;
}

/** The nearest first. */
async function lastLinesNaming(text: Chunks, { site, logLine }: SiteEntry, signal: AbortSignal): Promise<number[]> {
  const naming = new RegExp(`(?<![\\w.-])${site.replaceAll(".", "\\.")}(?!\\d)`);
  let found: number[] = [];
  for await (const { lines, first } of batchesOf(text, signal)) {
    if (first >= logLine) break;
    for (const [index, line] of lines.slice(0, logLine - first).entries()) {
      if (line.includes(site) && naming.test(line)) found.push(first + index);
    }
    found = found.slice(-MOST_TRIED);
  }
  return found.reverse();
}
