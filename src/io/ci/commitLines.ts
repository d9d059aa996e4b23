import { basename, dirname } from "node:path";
import { diffArrays } from "diff";
import { asCommit } from "./address";
import { git } from "./git";

/** Where a line of the job's commit is now. Lines are 1-based. */
export interface MappedLine {
  line: number;
  /** Set where the line itself was edited or removed; `line` is then where it used to stand. */
  changed: boolean;
}

const MAX_EDITS = 4000;

/**
 * Follows `line` of the file at `path`, as it was in `commit`, to its place in `text`, the file as it is now.
 * Undefined where git cannot say: no git, no such commit, no such file or line in it. Runs git, so it needs trust.
 */
export async function mapLineFromCommit(place: {
  path: string;
  line: number;
  commit: string;
  text: string;
}): Promise<MappedLine | undefined> {
  const then = await textAtCommit(place.path, place.commit);
  return then === undefined ? undefined : followLine(then, place.text, place.line);
}

async function textAtCommit(path: string, commit: string): Promise<string | undefined> {
  // The commit comes from a server, and must not be taken for an option or a ref.
  if (!asCommit(commit)) return undefined;
  return git(dirname(path), "cat-file", "blob", `${commit}:./${basename(path)}`).catch(() => undefined);
}

/** Where `line` of the text `then` is in the text `now`. */
export function followLine(then: string, now: string, line: number): MappedLine | undefined {
  const [before, after] = [codeLines(then), codeLines(now)];
  if (line < 1 || line > before.length) return undefined;
  let passedBefore = 0;
  let passedAfter = 0;
  for (const part of diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? []) {
    const offset = line - passedBefore;
    if (!part.added && offset <= part.count) {
      if (!part.removed) return { line: passedAfter + offset, changed: false };
      const movedTo = onlyPlaceOf(before[line - 1], before, after);
      return { line: movedTo ?? Math.min(passedAfter + 1, after.length), changed: movedTo === undefined };
    }
    if (!part.added) passedBefore += part.count;
    if (!part.removed) passedAfter += part.count;
  }
  return undefined;
}

/** A function that moved within its file shows as removed and added; a line that is unique on both sides is found. */
function onlyPlaceOf(text: string | undefined, before: string[], after: string[]): number | undefined {
  if (!text) return undefined;
  const isUniqueIn = (lines: string[]): boolean =>
    lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
  return isUniqueIn(before) && isUniqueIn(after) ? after.indexOf(text) + 1 : undefined;
}

/** Trimmed, since neither a checkout's line endings nor a new level of indentation changes a line. */
function codeLines(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}
