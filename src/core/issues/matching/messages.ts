// Two failures that are known by what they say: assertions, logged errors, tasks, build errors.

import { isFiller } from "../../identity/words";
import type { SourceLocation } from "../../model";
import { isWait, proseWords } from "../traits/clauses";
import type { Complaint, Traits } from "../traits/traits";
import type { Evidence } from "./evidence";
import { amountOfRarity, type Likeness, likenessOf, type Weigh } from "./words";

interface Pair extends Likeness {
  ours: Complaint;
  theirs: Complaint;
}

/** An edit above a test moves its lines by this much without changing which line is which. */
const SAME_LINE = 2;
/** About the length of a long test: assertions further apart than this are as unrelated as those of two files. */
const FAR = 100;
const HELPER_FILE = /(?<!_test)\.go$|(?:^|_)(?:common|fixture|harness|helper|main|setup|suite|util)s?_test\.go$/;

/** Adds what the two most alike messages show. False where two tests' messages share too little to mention. */
export function weighMessages(a: Traits, b: Traits, evidence: Evidence, weigh: Weigh): boolean {
  const inTest = evidence.has("sameTest");
  const pair = closestPair(a, b, inTest, weigh);
  if (!pair) return false;
  const { ours, theirs, share, rarity } = pair;
  const difference = differenceOf(a, b, pair);
  const sameFile = ours.file !== undefined && ours.file === theirs.file;
  // Under another test, it takes more than one rare word in common, or the same file and most of the words.
  if (!inTest && (difference || !(rarity > 1 || (sameFile && share > 0.5)))) return false;

  const words = share === 1 ? "same message" : share > 0.5 ? "nearly the same message" : "same error";
  evidence.add("otherFailure", Boolean(difference), difference);
  if (difference) return true;
  evidence.add("otherWords", 1 - share, share > 0.5 ? undefined : "but in other words");
  if (share > 0.5 || pair.sameError) evidence.note(sameFile ? `${words}, in ${ours.file}` : words);
  evidence.add("rareWords", amountOfRarity(rarity)).add("sameFile", sameFile);
  // A paste of just the failing line names no test, but its place in a test's file does.
  const isUnnamed = !evidence.has("otherTest") && !evidence.has("otherPackage") && !HELPER_FILE.test(ours.file ?? "");
  evidence.add("sameTest", isUnnamed && sameFile && (ownWords(a, ours) > 0 || linesApart(ours, theirs) <= SAME_LINE));
  if (a.kind === "log-error") evidence.add("sameTest", sameFile);
  else if (evidence.has("sameTest")) weighAssertions(a, pair, evidence);
  else weighAcrossTests(a, pair, evidence);
  return true;
}

/** In one test: is it the same assertion? */
function weighAssertions(a: Traits, { ours, theirs, rarity, share, sameError }: Pair, evidence: Evidence): void {
  const lines = linesApart(ours, theirs);
  const isBare = rarity === 0 && ownWords(a, ours) < 2 && ours.fields.length === 0;
  // All waits end in the same timeout error, so sharing that error is no evidence.
  evidence.add("sameError", sameError && !isWait(ours.wording) && 1 - share);
  const fields = sharedFields(ours, theirs);
  evidence.add("sameValues", fields.length, `same changed field${fields.length > 1 ? "s" : ""}, ${listed(fields)}`);
  const isCompared = ours.want !== undefined && theirs.want !== undefined;
  const sameWant = isCompared && ours.want === theirs.want;
  evidence.add("sameValues", sameWant && ours.got === theirs.got, "the same values");
  // A different wanted value counts only if it looks like a constant, which a number or a plain word in a sentence may
  // not be. It never counts between rows of a table.
  const isFixed = isBare || [ours, theirs].some(({ want = "" }) => /^[A-Z]|\p{L} \p{L}/u.test(want));
  const isOther = isCompared && !sameWant && isFixed && lines > SAME_LINE && !evidence.has("otherRow");
  evidence.add("otherWant", isOther, `but there it wants ${theirs.want}`);
  const { file, line } = theirs.caller ?? theirs;
  evidence.add("farApart", isBare && lines > SAME_LINE && lines / FAR, `but at ${file}:${line}`);
}

/** Under another test, or where a paste names none: is it one helper, or one renamed test? */
function weighAcrossTests(a: Traits, { ours, theirs, rarity }: Pair, evidence: Evidence): void {
  const sameFile = evidence.has("sameFile");
  const isHelper = sameFile && HELPER_FILE.test(ours.file ?? "");
  const lines = Math.abs((ours.line ?? 0) - (theirs.line ?? 0));
  // A helper with a stock message, called from different lines, may be checking quite different things.
  const isGeneric = rarity === 0 && Boolean(ours.caller || theirs.caller) && linesApart(ours, theirs) > SAME_LINE;
  evidence.add("sameHelper", !isGeneric && (isHelper || (sameFile && lines <= SAME_LINE)), "in a helper");
  evidence.add("farApart", isGeneric || (rarity === 0 && !evidence.has("sameHelper")));
  const isPassedOn = !isHelper && (ours.wording.borrowed || (ours.wording.isPassedOn && !sameFile));
  evidence.add(
    "commonSymptom",
    isWait(ours.wording) || a.cause === "deadline" || isPassedOn,
    "but too common to tell by",
  );
}

/** How many words a message has beyond those of a comparison or a well-known error. Two or more make it distinctive. */
function ownWords({ cause }: Traits, { wording }: Complaint): number {
  return cause ? 0 : proseWords(wording).filter((word) => !isFiller(word)).length;
}

/** A test that fails on several lines may have been pasted from any of them. */
function closestPair(a: Traits, b: Traits, inTest: boolean, weigh: Weigh): Pair | undefined {
  const theirAll = [...b.complaints, ...(inTest ? b.asides : [])];
  const pairs = a.complaints.flatMap((ours, i) =>
    theirAll
      .filter((_, j) => i === 0 || (inTest && j === 0))
      .map((theirs) => ({ ours, theirs, ...likenessOf(ours.wording, theirs.wording, weigh) })),
  );
  return pairs.sort((x, y) => y.share - x.share || linesApart(x.ours, x.theirs) - linesApart(y.ours, y.theirs))[0];
}

/**
 * The distance between the two failing lines. A check in a helper and one in the test's own body count as far apart.
 */
function linesApart(ours: Complaint, theirs: Complaint): number {
  const apart = (a: Partial<SourceLocation>, b: Partial<SourceLocation>): number =>
    !a.file || !b.file ? 0 : a.file === b.file ? Math.abs((a.line ?? 0) - (b.line ?? 0)) : FAR;
  if (ours.caller && theirs.caller) return Math.max(apart(ours, theirs), apart(ours.caller, theirs.caller));
  const inHelper = Boolean(ours.caller ?? theirs.caller);
  if (inHelper && ours.isTraced && theirs.isTraced) return FAR;
  return Math.min(apart(ours, theirs), apart(ours.caller ?? ours, theirs.caller ?? theirs));
}

/** What makes them two failures, whichever tests they are in. */
function differenceOf(a: Traits, b: Traits, { ours, theirs, otherError, share }: Pair): string | undefined {
  const differ = <T>(x: T | undefined, y: T | undefined): boolean => x !== undefined && y !== undefined && x !== y;
  const shared = sharedFields(ours, theirs).length;
  if (ours.fields.length > 0 && theirs.fields.length > 0 && shared <= ours.fields.length / 2) {
    return `but there ${listed(theirs.fields)} changed, and here ${listed(ours.fields)}`;
  }
  if (otherError || (differ(a.cause, b.cause) && share < 1)) return "but another error";
  if (differ(ours.wording.matcher, theirs.wording.matcher)) return "but another assertion";
  if (differ(ours.status, theirs.status)) return `but there the HTTP status is ${theirs.status}`;
  if (differ(ours.stage, theirs.stage)) return `but there the error came while ${theirs.stage}`;
  if (differ(ours.reordered, theirs.reordered))
    return `but ${ours.reordered ? "here" : "there"} only the order differs`;
  return undefined;
}

/** A diff with little context shows only the end of a path. */
function sharedFields(a: Complaint, b: Complaint): string[] {
  const fits = (ours: string, theirs: string): boolean =>
    `.${ours}`.endsWith(`.${theirs}`) || theirs.endsWith(`.${ours}`);
  return a.fields.filter((ours) => b.fields.some((theirs) => fits(ours.toLowerCase(), theirs.toLowerCase())));
}

function listed(fields: string[]): string {
  return fields.slice(0, 3).join(", ") + (fields.length > 3 ? " and more" : "");
}
