// A report may quote a failure in two places: its name in one, and its message in another, or both once more.
import type { Failure } from "../../model";

export const NO_MESSAGE = "The test failed without a message.";
export const NO_RESULT = "The test process ended without a result.";
export const UNSHOWN = "The spec failed; the log does not show its message.";
/** A code fence and an empty line may come before the first line of a paste. */
const FIRST_LINES = 3;

export function lacksMessage({ message }: Failure): boolean {
  return message === NO_MESSAGE || message === UNSHOWN;
}

export function withHalvesJoined(quoted: Failure[]): Failure[] {
  const all = withoutBareResult(withoutEarlySummaries(quoted));
  const isNameless = ({ test, package: pkg, messages }: Failure): boolean => !test && !pkg && messages.length > 0;
  if (!all.some(isNameless)) return all;
  const named = new Set(all.filter(({ test }) => test).map(keyOf));
  const failures = all.filter((failure) => !isNameless(failure) || !named.has(keyOf(failure)));

  // With more than one of either half, nothing shows which belong together.
  const [said, ...otherSaid] = failures.filter(isNameless);
  const [silent, ...otherSilent] = failures.filter(lacksMessage);
  if (!said || !silent || otherSaid.length + otherSilent.length > 0) return failures;
  if (said.framework && !silent.framework) return failures;
  const joined: Failure = {
    ...silent,
    ...said,
    test: silent.test,
    package: silent.package,
    location: said.location ?? silent.location,
  };
  return failures.filter((failure) => failure !== said).map((failure) => (failure === silent ? joined : failure));
}

/** People quote the result of a test or its package first, and then the lines that came before it. */
function withoutBareResult(failures: Failure[]): Failure[] {
  const [result, ...rest] = failures;
  if (!result || rest.length === 0 || rest.some((failure) => failure.package)) return failures;
  const isOfTest =
    result.message === NO_MESSAGE && rest.every(({ test, hasOtherCause }) => test === result.test && hasOtherCause);
  const isOfPackage = result.message === NO_RESULT && !result.test && result.logLine <= FIRST_LINES;
  return isOfTest || isOfPackage ? rest : failures;
}

/** People quote Ginkgo's closing summary first, and then the spec's own report. */
function withoutEarlySummaries(failures: Failure[]): Failure[] {
  if (!failures.some(({ message }) => message === UNSHOWN)) return failures;
  const placeOf = ({ test, location }: Failure): string => `${test} ${location?.file}:${location?.line}`;
  const reportedAt = new Map(
    failures.filter((each) => !lacksMessage(each)).map((each) => [placeOf(each), each.logLine]),
  );
  return failures.filter((each) => each.message !== UNSHOWN || (reportedAt.get(placeOf(each)) ?? 0) < each.logLine);
}

function keyOf({ kind, location, message }: Failure): string {
  return `${kind} ${location?.line} ${message.trim().split("\n", 1)[0]}`;
}
