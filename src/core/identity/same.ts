// The one test of whether two failures are one flake. Doubt gives "no": a wrong "yes" hides a new bug.
import type { Failure, FailureKind } from "../model";
import { partsOfGist, withoutNames } from "./gist";
import { type Signature, signatureOf } from "./signature";
import { isStock, mayBeName, splitWords } from "./words";

const TOKEN = /[\p{L}\p{N}#*_]+(?:[-./][\p{L}\p{N}#*_]+)*|\S/gu;
const WORD = /[\p{L}#*]/u;
/** What varies, or a secret. */
const MASKED = /#|\*\*\*/;
/**
 * Two messages with only stock words are two assertions if they are further apart than this. Edits seldom move a line
 * so far.
 */
const FARTHEST_MOVE = 50;
const KNOWN_BY_STACK = new Set<FailureKind>(["race", "leak", "panic"]);

export function sameFlake(a: Failure, b: Failure): boolean {
  return sameSignature(signatureOf(a), signatureOf(b));
}

/** What one signature lacks, such as the package, equals anything in the other. */
export function sameSignature(a: Signature, b: Signature): boolean {
  if (placeOf(a) !== placeOf(b) || !samePackage(a.package, b.package) || !samePaths(a, b)) return false;
  if (a.functions.length === 0 && a.test && b.test && a.test !== b.test) return false;
  const oneLine = a.line !== undefined && a.line === b.line;
  // `got 3, want 4` and `got 500, want 200` read alike, and are two assertions.
  if (!oneLine && a.wanted && b.wanted && a.wanted !== b.wanted) return false;
  if (Math.abs((a.line ?? Number.NaN) - (b.line ?? Number.NaN)) > FARTHEST_MOVE && !a.wanted && isBare(a)) return false;
  if (!isFromVersion1(a) && !isFromVersion1(b) && !sameProse(a.error ?? "", b.error ?? "", oneLine)) return false;
  return sameProse(partsOfGist(a.message).prose, partsOfGist(b.message).prose, oneLine);
}

/** `Should be true` or `context deadline exceeded`: only the line tells one such message from the next. */
export function isBare(signature: Signature): boolean {
  const { message, error = "", functions } = signature;
  const words = splitWords(`${partsOfGist(message).prose} ${error}`);
  return functions.length === 0 && changedPathsOf(signature).length === 0 && words.every(isStock);
}

/** Whether it was stored by version 1. It then has no package, paths, error or line, and so matches more failures. */
export function isFromVersion1({ paths }: Signature): boolean {
  return paths === undefined;
}

/** A key for finding candidates: it is equal for all signatures of one flake, but other flakes may share it. */
export function placeOf({ kind, test = "", files, functions }: Signature): string {
  // Version 1 placed a script's failure in the library. The test's name says which script it is.
  const inScript = files.some((file) => /^testscript\.go$|\.txt(?:ar)?$/.test(file));
  return JSON.stringify([kind, KNOWN_BY_STACK.has(kind) ? "" : test, inScript ? [] : files, functions]);
}

/** gotestsum prints only what follows the module's path, and `.` for the module's root. */
export function samePackage(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b || a === b || [a, b].includes("command-line-arguments")) return true;
  const isImportPath = (path: string): boolean => /^[^/.]+\./.test(path);
  const [whole, end] = isImportPath(a) ? [a, b] : [b, a];
  return isImportPath(whole) && !isImportPath(end) && (end === "." || whole.endsWith(`/${end}`));
}

/** The changed paths. For a diff that could not be read as a tree, the field names on its `+` and `-` lines. */
export function changedPathsOf({ paths = [], message }: Signature): string[] {
  return paths.length > 0 ? paths : partsOfGist(message).fields;
}

export function tokensOf(prose: string): string[] {
  return (
    withoutNames(prose.normalize())
      .replace(/(?: \*{3}){2,}/g, " ***")
      .match(TOKEN) ?? []
  );
}

function samePaths(a: Signature, b: Signature): boolean {
  const hasPaths = !isFromVersion1(a) && !isFromVersion1(b);
  const [ours, theirs] = [a, b].map((each) => (hasPaths ? changedPathsOf(each) : partsOfGist(each.message).fields));
  return ours?.join("\n") === theirs?.join("\n");
}

/** One format string gives the same words, but for the names that are printed into it. */
function sameProse(a: string, b: string, oneLine: boolean): boolean {
  const [ours, theirs] = [tokensOf(a), tokensOf(b)];
  if (ours.join("") === theirs.join("")) return true;
  if (ours.length !== theirs.length) return false;
  return ours.every((token, at) => {
    const other = theirs[at] ?? "";
    if (token === other) return true;
    if (![token, other].every((each) => WORD.test(each) && mayBeName(each))) return false;
    if (MASKED.test(token) || MASKED.test(other)) return true;
    // On one source line, a single word that differs is taken for a name. Two in a row mean another error.
    return oneLine && ours[at + 1] === theirs[at + 1];
  });
}
