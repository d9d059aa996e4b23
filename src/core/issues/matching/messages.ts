// Two failures that are known by what they say: assertions, logged errors, tasks, build errors.

import { isFiller } from "../../identity/words";
import type { Evidence } from "../reading/evidence";
import { relateTests, samePackage, type TestRelation } from "../reading/testName";
import { proseWords } from "../reading/wording";
import { acrossTests } from "./acrossTests";
import { related, same, type Verdict, type Weigh } from "./finding";
import { DISTINCTIVE, distinctionOf } from "./likeness";
import { ALIKE, agreements, closestPair, DRIFT, differenceOf, EQUAL, type Pair, sharedFields } from "./pair";

/** Enough on the very same line, where it must be the same assertion. */
const ALIKE_IN_PLACE = 0.55;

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
  return same(
    basis,
    pair.share + Number(relation === "same") - Number(pair.otherValues) / 10 - pair.drift / 1e4,
    test,
    ...agreements(a, b, pair),
  );
}

function objectionInTest(
  a: Evidence,
  b: Evidence,
  pair: Pair,
  relation: TestRelation,
  weigh: Weigh,
): string | undefined {
  const { ours, theirs, sameFile, drift, share, distinction, otherWrapping } = pair;
  const inPlace = sameFile && drift <= DRIFT.inPlace;
  // Each row of a table wants something else, and a count or a name may be generated; a constant is in the source.
  const otherWant = relation === "same" && !inPlace && a.wanted && b.wanted && a.wanted !== b.wanted;
  if (otherWant && /^[A-Z]/.test(a.wanted ?? "")) return `but there it wants ${b.wanted}`;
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
  // The rows of a table run the same lines; subtests that lie further apart have their own.
  const limit = pair.otherValues ? DRIFT.otherValues : relation === "table" ? DRIFT.otherRow : DRIFT.most;
  const elsewhere = otherFile || drift > limit || otherWant;
  return elsewhere ? `but at another assertion, ${file}:${line}` : undefined;
}
