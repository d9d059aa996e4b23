// How candidates for a file are weighed.
import { sep } from "node:path";
import type { Clue } from "../../core/gocode/clue";
import { fitLine } from "../../core/gocode/fit";
import type { GoFile } from "../../core/gocode/goFile";
import { readSource } from "./files";
import { parseGo } from "./parseGo";
import { sharedEnd } from "./printedPath";

/**
 * How well a file's text fits the log. Holding the message's words counts for more than being in the test's package.
 */
export const TEXT = { matches: 7, moved: 6, possible: 2, ambiguous: 1, none: 0 };
export const PLACE = { testsPackage: 4, imported: 3, notVendored: 0.5 };
export const MOST_FILES_SEEN = 5000;
export const MOST_FILES_PARSED = 400;
const LINES_OF_A_CALL = 6;
/** A tree takes some 40 times the room of its text. */
const MOST_CHARACTERS_KEPT = 500_000;

const recent = { files: new Map<string, Promise<GoFile>>(), characters: 0 };

/** The failures of one log mostly have the same candidates. The key is the text, so an edit is never missed. */
function parseOnce(text: string): Promise<GoFile> {
  const known = recent.files.get(text);
  if (known) return known;
  if (recent.characters > MOST_CHARACTERS_KEPT) Object.assign(recent, { files: new Map(), characters: 0 });
  const file = parseGo(text);
  recent.files.set(text, file);
  recent.characters += text.length;
  return file;
}

export async function textScore(file: string, clue: Clue): Promise<number> {
  const text = await readSource(file);
  if (text === undefined) return TEXT.none;
  const fit = fitLine(await parseOnce(text), clue);
  if (fit.verdict === "fits") return fit.matches ? TEXT.matches : TEXT.possible;
  if (fit.verdict === "moved") return TEXT.moved;
  return fit.ambiguous ? TEXT.ambiguous : TEXT.none;
}

/** A quick look for the message's words at the very line, without parsing the rest of the file. */
export async function hasWordsAtLine(file: string, clue: Clue): Promise<boolean> {
  const lines = (await readSource(file))?.split("\n", clue.line + LINES_OF_A_CALL).slice(clue.line - 1) ?? [];
  const fit = fitLine(await parseOnce(`func _() {${lines.join("\n")}\n}`), { ...clue, line: 1 });
  return fit.verdict === "fits" && fit.matches;
}

export function ownCodeScore(folder: string): number {
  return `${folder}${sep}`.includes(`${sep}vendor${sep}`) ? 0 : PLACE.notVendored;
}

export function sharedPackageEnd(folder: string, importPath: string | undefined): number {
  return importPath ? sharedEnd(folder.split(sep), importPath.split("/")) : 0;
}

export function likeliestFirst(folders: string[], importPath: string | undefined): string[] {
  return folders
    .map((folder) => ({ folder, rank: sharedPackageEnd(folder, importPath) + ownCodeScore(folder) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ folder }) => folder);
}

/** Those with the highest score. An undefined score rules one out. */
export async function best<T>(items: T[], score: (item: T) => Promise<number | undefined>): Promise<T[]> {
  const scores = await inBatches(items, score);
  const top = scores.reduce<number>((most, each) => Math.max(most, each ?? most), Number.NEGATIVE_INFINITY);
  return items.filter((_, at) => scores[at] === top);
}

export async function keep<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await inBatches(items, test);
  return items.filter((_, at) => kept[at]);
}

/** A few at a time, to stay below the limit on open files. */
export async function inBatches<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += 16)
    results.push(...(await Promise.all(items.slice(at, at + 16).map(work))));
  return results;
}
