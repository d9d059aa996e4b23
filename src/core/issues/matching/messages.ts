// Two failures that are known by what they say: assertions, logged errors, tasks, build errors.
import type { SourceLocation } from "../../model";
import type { Complaint, Evidence } from "../reading/evidence";
import { relateTests, samePackage, type TestRelation } from "../reading/testName";
import { isWait, proseWords } from "../reading/wording";
import { isFiller } from "../words";
import { related, same, type Verdict, type Weigh } from "./finding";
import { DISTINCTIVE, distinctionOf, type Likeness, likenessOf } from "./likeness";

interface Pair extends Likeness {
  ours: Complaint;
  theirs: Complaint;
  sameFile: boolean;
  /** How many lines apart they, or the lines that called their helper, are in one file. */
  drift: number;
}

/** One format string gives the same words but for a value or two. */
const ALIKE = 0.78;
const EQUAL = 0.92;
/** Enough on the very same line, where it must be the same assertion. */
const ALIKE_IN_PLACE = 0.55;
/** Further than this, two messages that say nothing are taken for two assertions. */
const MAX_DRIFT = 80;
/** The rows of a table run the same lines; subtests that lie further apart have their own. */
const MAX_DRIFT_OF_ROW = 40;
const IN_PLACE = 2;

/** Whether it is one test. Two failures outside any test count as one where their package is. */
export function relationOf(a: Evidence, b: Evidence): TestRelation {
  const inPackage = samePackage(a.package, b.package);
  if (inPackage === false) return "other";
  if (a.test && b.test) return relateTests(a.test, b.test);
  return !a.test && !b.test && inPackage ? "same" : "other";
}

export function describeRelation({ test, package: where }: Evidence, relation: TestRelation): string {
  if (!test) return `same package, ${where}`;
  if (relation === "table") return `another case of ${test.key}`;
  return `same ${test.isPhrase ? "name" : "test"}, ${test.printed}`;
}

export function compareMessages(a: Evidence, b: Evidence, weigh: Weigh): Verdict | undefined {
  const relation = relationOf(a, b);
  const pair = closestPair(a, b, relation !== "other", weigh);
  if (!pair) return undefined;
  const difference = differenceOf(a, b, pair);
  if (relation === "other") return difference ? undefined : acrossTests(a, b, pair, weigh);

  const test = describeRelation(a, relation);
  const objection = difference ?? objectionInTest(a, b, pair, relation, weigh);
  if (objection) return related(2 + pair.share, test, objection);
  const basis = pair.share >= EQUAL ? "exact" : "near";
  return same(basis, pair.share + Number(relation === "same") - pair.drift / 1e4, test, ...agreements(a, b, pair));
}

/** A test that fails on several lines may have been pasted from any of them. */
function closestPair(a: Evidence, b: Evidence, anyLine: boolean, weigh: Weigh): Pair | undefined {
  const pairs = a.complaints.flatMap((ours, i) =>
    b.complaints
      .filter((_, j) => i === 0 || (anyLine && j === 0))
      .map((theirs) => {
        const sameFile = ours.file !== undefined && ours.file === theirs.file;
        const drift = Math.max(linesApart(ours, theirs), linesApart(ours.caller, theirs.caller));
        return { ours, theirs, sameFile, drift, ...likenessOf(ours.wording, theirs.wording, weigh) };
      }),
  );
  return pairs.sort((x, y) => y.share - x.share)[0];
}

function linesApart(a?: Partial<SourceLocation>, b?: Partial<SourceLocation>): number {
  return a?.file && a.file === b?.file ? Math.abs((a.line ?? 0) - (b.line ?? 0)) : 0;
}

/** What makes them two failures, whichever tests they are in. */
function differenceOf(a: Evidence, b: Evidence, pair: Pair): string | undefined {
  if (pair.otherError || (a.cause && b.cause && a.cause !== b.cause && pair.share < EQUAL)) return "but another error";
  if (pair.opposed) return "but it says something else";
  if (a.fields.length > 0 && b.fields.length > 0 && sharedFields(a, b).length <= a.fields.length / 2) {
    return `but there ${listed(b.fields)} changed, and here ${listed(a.fields)}`;
  }
  if (a.status && b.status && a.status !== b.status) return `but there the HTTP status is ${b.status}`;
  if (a.reordered === false && b.reordered) return "but there only the order differs";
  if (a.reordered && b.reordered === false) return "but here only the order differs";
  return undefined;
}

function objectionInTest(
  a: Evidence,
  b: Evidence,
  pair: Pair,
  relation: TestRelation,
  weigh: Weigh,
): string | undefined {
  const { ours, theirs, sameFile, drift, share, distinction, otherWrapping } = pair;
  const inPlace = sameFile && drift <= IN_PLACE;
  // Each row of a table wants something else, and a wanted count may be computed; a wanted word is in the source.
  const otherWant = relation === "same" && !inPlace && a.wanted && b.wanted && a.wanted !== b.wanted;
  if (otherWant && Number.isNaN(Number(a.wanted))) return `but there it wants ${b.wanted}`;
  if (distinction >= DISTINCTIVE && share >= 0.5) return undefined;
  // The rest of two dumps may differ as it likes.
  if (sharedFields(a, b).length > 0 && !otherWrapping) return undefined;
  const saysLittle = [ours, theirs].every(({ wording }) => distinctionOf(proseWords(wording), weigh) < 0.5);
  // "context deadline exceeded" comes bare, from gRPC or from net/http, as the race falls.
  const oneCause = saysLittle && a.cause !== undefined && a.cause === b.cause;
  if (otherWrapping || share < (inPlace || oneCause ? ALIKE_IN_PLACE : ALIKE)) return "but it fails in another way";
  const isOwnSentence = !a.cause && proseWords(ours.wording).filter((word) => !isFiller(word)).length >= 2;
  if (distinction >= 1 || isOwnSentence || inPlace) return undefined;

  const otherFile = ours.file !== undefined && theirs.file !== undefined && !sameFile;
  const { file, line } = theirs.caller ?? theirs;
  const elsewhere = otherFile || drift > (relation === "table" ? MAX_DRIFT_OF_ROW : MAX_DRIFT) || otherWant;
  return elsewhere ? `but at another assertion, ${file}:${line}` : undefined;
}

/** Only the message can tell: a helper that fails under any test, a renamed test, a controller's log. */
function acrossTests(a: Evidence, b: Evidence, pair: Pair, weigh: Weigh): Verdict | undefined {
  const { ours, theirs, share, distinction, sameFile } = pair;
  const inPackage = samePackage(a.package, b.package);
  const reasons = agreements(a, b, pair);
  if (a.kind === "log-error" && b.kind === "log-error") {
    if (sameFile && share >= ALIKE && !pair.otherWrapping) return same("message", share, ...reasons);
    return share >= ALIKE || distinction >= DISTINCTIVE
      ? related(share, ...reasons, "but logged elsewhere")
      : undefined;
  }
  const where = a.test && b.test ? [`there in ${b.test.printed}`] : [];
  const score = share + distinction / 10;
  if (distinction + Math.min(1, sharedFields(a, b).length) / 2 >= distinctionNeeded(a, b, pair, weigh)) {
    return same("message", score, ...reasons, ...where);
  }
  const inOneHelper = sameFile && share >= ALIKE && (distinction > 0 || !ours.file?.endsWith("_test.go"));
  const worthSaying =
    distinction >= 1.5 || (share >= ALIKE && (theirs.file === ours.file || (inPackage && distinction > 0)));
  return worthSaying
    ? { ...related(score, ...reasons, ...where, "but too common to tell by"), inOneHelper }
    : undefined;
}

function distinctionNeeded(a: Evidence, b: Evidence, { ours, share, sameFile, drift }: Pair, weigh: Weigh): number {
  const inPackage = samePackage(a.package, b.package);
  const inTestFile = ours.file?.endsWith("_test.go");
  // What was waited for is a symptom of many causes.
  const waited = Number(isWait(ours.wording));
  // A paste of just the failing line names no test, but its place does.
  if ((!a.test || !b.test) && inPackage !== false && sameFile && drift <= MAX_DRIFT && share >= EQUAL) {
    const saysSomething = proseWords(ours.wording).reduce((sum, word) => sum + weigh(word), 0) >= 1;
    return inTestFile && (drift <= IN_PLACE || (saysSomething && !waited && !a.cause)) ? 0 : 1 + waited / 2;
  }
  if (waited && !sameFile) return Number.POSITIVE_INFINITY;
  // Another package has its own bugs, even where its tests were copied from this one.
  const far = inPackage === false ? !sameFile || inTestFile : !sameFile && !inPackage;
  return DISTINCTIVE + waited + Number(Boolean(far));
}

function agreements(a: Evidence, b: Evidence, { share, sameFile, ours }: Pair): string[] {
  const fields = sharedFields(a, b);
  const message = share >= EQUAL ? "same message" : share >= ALIKE ? "nearly the same message" : "same error";
  return [
    sameFile ? `${message}, in ${ours.file}` : message,
    ...(fields.length > 0 ? [`same changed field${fields.length > 1 ? "s" : ""}, ${listed(fields)}`] : []),
  ];
}

/** A diff with little context shows only the end of a path. */
function sharedFields(a: Evidence, b: Evidence): string[] {
  const fits = (ours: string, theirs: string): boolean =>
    `.${ours}`.endsWith(`.${theirs}`) || theirs.endsWith(`.${ours}`);
  return a.fields.filter((ours) => b.fields.some((theirs) => fits(ours.toLowerCase(), theirs.toLowerCase())));
}

function listed(fields: string[]): string {
  return fields.slice(0, 3).join(", ") + (fields.length > 3 ? " and more" : "");
}
