import { mentionsOf } from "../../core/log/mentions";
import type { Dump } from "../../core/model";
import { isSameObject } from "../../core/values/sameObject";
import { batchesOf, linesBetween } from "../logs/lines";
import type { LogText } from "../logs/text";
import { entryAt, type SiteEntry } from "./dumpSites";

type Chunks = Pick<LogText, "chunks">;

const LONGEST_ENTRY = 3000;
/** How many of a site's earlier entries are tried: not each holds a dump. */
const MOST_TRIED = 12;
const STARTS_ENTRY = /\.go:\d+(?:\] |: )/;

/** The dump at a line of a log, as `b`, and the last one of the same object from the same log site, as `a`. */
export async function dumpPairAt(
  text: Chunks,
  logLine: number,
  signal: AbortSignal,
): Promise<{ a: Dump; b: Dump } | undefined> {
  const entryAround = async (line: number): Promise<SiteEntry | undefined> =>
    entryAt(await linesBetween(text, line - LONGEST_ENTRY, line + LONGEST_ENTRY, signal), line);

  const later = await entryAround(logLine);
  if (!later?.dump) return undefined;
  for (const line of await earlierEntries(text, later, signal)) {
    const earlier = await entryAround(line);
    if (earlier?.dump && earlier.site === later.site && isSameObject(earlier.object, later.object)) {
      return { a: earlier.dump, b: later.dump };
    }
  }
  return undefined;
}

/** The first lines of the site's entries that mention the object, the nearest first. */
async function earlierEntries(
  text: Chunks,
  { site, logLine, object }: SiteEntry,
  signal: AbortSignal,
): Promise<number[]> {
  const naming = new RegExp(`(?<![\\w.-])${site.replaceAll(".", "\\.")}(?!\\d)`);
  const name = object.name ?? object.id;
  const mentions = mentionsOf(name ?? "");
  const namespace = object.namespace ?? "";
  let found: number[] = [];
  let open: { line: number; hasName: boolean; hasNamespace: boolean } | undefined;
  for await (const { lines, first } of batchesOf(text, signal)) {
    if (first >= logLine) break;
    for (const [index, line] of lines.slice(0, logLine - first).entries()) {
      if (line.includes(site) && naming.test(line)) open = { line: first + index, hasName: !name, hasNamespace: false };
      else if (!open || STARTS_ENTRY.test(line)) open = undefined;
      if (!open) continue;
      open.hasName ||= mentions(line).length > 0;
      open.hasNamespace ||= line.includes(namespace);
      if (!open.hasName || !open.hasNamespace) continue;
      found.push(open.line);
      open = undefined;
    }
    found = found.slice(-MOST_TRIED);
  }
  return found.reverse();
}
