// Only the message can tell: a helper that fails under any test, a renamed test, a controller's log.
import type { Evidence } from "../reading/evidence";
import { samePackage } from "../reading/testName";
import { isWait, proseWords } from "../reading/wording";
import { related, same, type Verdict, type Weigh } from "./finding";
import { DISTINCTIVE } from "./likeness";
import { ALIKE, agreements, DRIFT, EQUAL, type Pair, sharedFields } from "./pair";

const HELPER_FILE = /(?<!_test)\.go$|(?:^|_)(?:common|fixture|harness|helper|main|setup|suite|util)s?_test\.go$/;
/** Causes that lie in the machine, and not in the test that meets them. */
const SURROUNDINGS = /^(?:port-in-use|connection-refused|out-of-resources)$/;

export function acrossTests(a: Evidence, b: Evidence, pair: Pair, weigh: Weigh): Verdict | undefined {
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
  const inOneFile = sameFile && (distinction > 0 || HELPER_FILE.test(ours.file ?? ""));
  const inOneHelper = share >= ALIKE && (inOneFile || (ours.wording.borrowed && distinction >= DISTINCTIVE));
  const worthSaying =
    distinction >= 1.5 || (share >= ALIKE && (theirs.file === ours.file || (inPackage && distinction > 0)));
  return worthSaying
    ? { ...related(score, ...reasons, ...where, "but too common to tell by"), inOneHelper }
    : undefined;
}

function distinctionNeeded(a: Evidence, b: Evidence, { ours, share, sameFile, drift }: Pair, weigh: Weigh): number {
  const inPackage = samePackage(a.package, b.package);
  const inHelper = sameFile && HELPER_FILE.test(ours.file ?? "");
  const atOnePlace = sameFile && drift <= DRIFT.most && share >= EQUAL;
  // What was waited for is a symptom of many causes.
  const waited = Number(isWait(ours.wording));
  // A paste of just the failing line names no test, but its place does.
  if ((!a.test || !b.test) && inPackage !== false && atOnePlace) {
    const saysSomething = proseWords(ours.wording).reduce((sum, word) => sum + weigh(word), 0) >= 1;
    return !inHelper && (drift <= DRIFT.inPlace || (saysSomething && !waited && !a.cause)) ? 0 : 1 + waited / 2;
  }
  if (inHelper && share >= EQUAL && SURROUNDINGS.test(a.cause ?? "")) return 0.5;
  if ((a.cause === "deadline" || ours.wording.borrowed) && !inHelper) return Number.POSITIVE_INFINITY;
  // Another package has its own bugs, even where its tests were copied from this one.
  const far = inPackage === false && !inHelper;
  return DISTINCTIVE + waited + Number(far);
}
