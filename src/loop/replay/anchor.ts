// Names a site so that it can be found again after the code has changed.
import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute, relative, sep } from "node:path";
import { HIDDEN } from "../../core/secrets/span";
import type { Site } from "../choices/model";
import type { Anchor } from "./file";

export type LinesOf = (file: string) => string[];

export interface Found {
  site: Site;
  /** False where the function or the statement reads differently now, so that this is only its likely successor. */
  exact: boolean;
}

const LONGEST_LINE = 200;
const TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const WORD = /^[\p{L}\p{N}_]/u;

/** Reads each file once. White space is folded, so that indenting a block changes nothing. */
export function sourceLines(): LinesOf {
  const files = new Map<string, string[]>();
  return (file) => {
    const lines =
      files.get(file) ??
      (existsSync(file) ? readFileSync(file, "utf8") : "")
        .split("\n")
        .map((line) => line.trim().replace(/\s+/g, " ").slice(0, LONGEST_LINE));
    files.set(file, lines);
    return lines;
  };
}

export function anchorOf(site: Site, moduleRoot: string, linesOf: LinesOf): Anchor {
  const { func, statement, ordinal, position, index, expression, line } = site;
  return {
    package: site.package,
    file: basename(site.file),
    path: pathInside(moduleRoot, site.file),
    line,
    func,
    statement,
    ordinal,
    position,
    index,
    expression,
    around: linesAround(site, linesOf),
  };
}

/** `file` from `root`, with forward slashes, if it is inside. */
export function pathInside(root: string, file: string): string | undefined {
  const parts = relative(root, file).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}

/** Looks only among `sites`, so an anchor can never reach a file outside the build. */
export function findSite(anchor: Anchor, sites: Site[], linesOf: LinesOf): Found | undefined {
  const inPackage = sites.filter((site) => site.package === anchor.package);
  const alike = inPackage.filter(
    (site) => site.position === anchor.position && (site.index ?? 0) === (anchor.index ?? 0),
  );
  // Several files may each have an `init`.
  const inFile = (site: Site): boolean => basename(site.file) === anchor.file;
  const inFunction = (site: Site): boolean => site.func === anchor.func && (anchor.func !== "init" || inFile(site));
  const contextOf = (site: Site): number =>
    linesAround(site, linesOf).filter((line, at) => at !== 1 && line === anchor.around[at]).length;

  const equal = alike.filter((site) => inFunction(site) && readsAs(site.statement, anchor.statement));
  const [exact] = best(equal, (site) => 2 * contextOf(site) + Number(site.ordinal === anchor.ordinal));
  if (exact) return { site: exact, exact: true };

  const heirs = inPackage.some(inFunction) ? alike.filter(inFunction) : alike.filter(inFile);
  const renamed = heirs.filter((site) => likeness(site.statement, anchor.statement) > 0);
  const likeliest = best(renamed, (site) => 3 * likeness(site.statement, anchor.statement) + contextOf(site));
  return likeliest.length === 1 && likeliest[0] ? { site: likeliest[0], exact: false } : undefined;
}

/** Sites that may have taken the place of one that is gone, nearest first: an edit seldom moves a window far. */
export function standInsFor(anchor: Anchor, sites: Site[]): Site[] {
  const distance = ({ line, func, position }: Site): number =>
    Math.abs(line - anchor.line) + (func === anchor.func ? 0 : 5) + (position === anchor.position ? 0 : 2);
  return sites
    .filter((site) => site.package === anchor.package && basename(site.file) === anchor.file)
    .sort((a, b) => distance(a) - distance(b));
}

/** Whether a statement is the recorded one. A shard's replay has `***` for a secret, which then matches any text. */
function readsAs(statement: string, recorded: string): boolean {
  const [start = "", ...rest] = recorded.split(HIDDEN);
  const end = rest.at(-1);
  return end === undefined ? statement === recorded : statement.startsWith(start) && statement.endsWith(end);
}

function linesAround({ file, line }: Site, linesOf: LinesOf): string[] {
  const lines = linesOf(file);
  const isCode = (text: string): boolean => text !== "" && !text.startsWith("//");
  return [lines.slice(0, line - 1).findLast(isCode) ?? "", lines[line - 1] ?? "", lines.slice(line).find(isCode) ?? ""];
}

/** The share of names that two statements have in common, if they differ only in names and in fewer than half. */
function likeness(a: string, b: string): number {
  const [ours, theirs] = [a.match(TOKEN) ?? [], b.match(TOKEN) ?? []] as [string[], string[]];
  if (ours.length !== theirs.length) return 0;
  const differing = ours.flatMap((token, at) => (token === theirs[at] ? [] : [token, theirs[at] ?? ""]));
  if (!differing.every((token) => WORD.test(token))) return 0;
  const share = 1 - differing.length / 2 / Math.max(1, ours.filter((token) => WORD.test(token)).length);
  // A call of another method on the same value, such as `Unlock` for `Lock`, is no rename.
  const callee = ours.indexOf("(") - 1;
  return share > 0.5 && ours[callee] === theirs[callee] ? share : 0;
}

/** All the items with the highest score, in their order. */
function best<T>(items: T[], scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  const highest = scores.reduce((a, b) => Math.max(a, b), 0);
  return items.filter((_, at) => scores[at] === highest);
}
