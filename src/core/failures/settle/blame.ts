// Which test a race, a panic or a timeout belongs to: by its stacks, and in a tie by the test that printed last.
import type { Failure, GoroutineGroup } from "../../model";
import { RACE_COMPLAINT } from "../messages/ranking";
import type { Crash, FailedTest, Incident } from "../scan/process";
import { innermost, isBelow } from "../scan/tests";
import { isOwnFrame, isUserFrame, testOfFrame, testOfStack } from "../stacks/frames";
import { framesOf, isTestGoroutine, isWaitingTest, rankGoroutines, specOf } from "../stacks/goroutines";
import { placeOfPanic } from "../stacks/mocks";

const OUTLIVED = /^\w+(?: called)? in goroutine after (\S+) has completed/;
const GOCHECK_RUNNER = /check(?:%2ev1|\.v1)?\.\(\*suiteRunner\)\./;
const SUITE_METHOD = /\.\(\*(\w+)\)\.(Test[A-Z\d_]\w*)/;
/** A timeout may list thousands of tests, and each would carry the whole dump. */
const MAX_GROUPS_IN_ALL = 10_000;
const MAX_RANKINGS = 100;
const LOOK_AHEAD = 500;
const NEAR = 2;

/** A test that failed, the name of one that has no result, or none. */
export type Blamed = FailedTest | string | undefined;

export function nameOf(blamed: Blamed): string | undefined {
  return typeof blamed === "object" ? blamed.name : blamed;
}

const topLevelOf = (name: string): string => name.split("/", 1)[0] ?? name;

export function complainsOfRace({ messages }: FailedTest): boolean {
  return messages.some(({ text }) => RACE_COMPLAINT.test(text));
}

/** `blamed` holds the tests that earlier reports were given to. */
export function blameRace(race: Incident, failed: FailedTest[], blamed: Set<FailedTest>): Blamed {
  const { accesses = [], logLine } = race.failure;
  const stacks = [...accesses.map(({ stack }) => stack), ...accesses.map(({ originStack }) => originStack)];
  const named = stacks.map(testOfStack).filter((name) => name !== undefined);
  const later = failed
    .slice(race.failedBefore, race.failedBefore + LOOK_AHEAD)
    .filter((test) => test.startLine <= logLine && complainsOfRace(test));
  const isAbout = ({ name }: { name: string }, top: string): boolean => topLevelOf(name) === top;
  const top =
    named.find((top) => race.running.some((test) => isAbout(test, top))) ??
    named.find((top) => later.some((test) => isAbout(test, top))) ??
    named[0];

  const running = race.running.filter((test) => top === undefined || isAbout(test, top));
  const family = top ?? topLevelOf(running.at(-1)?.name ?? later[0]?.name ?? "");
  const suspects = innermost(later.filter((test) => isAbout(test, family)));
  // A suite's method is a subtest of the same name.
  const methods = new Set(stacks.flat().map(({ func }) => /\)\.(Test\w+)/.exec(func)?.[1]));
  const suspect =
    suspects.find(({ name }) => name.split("/").some((part) => methods.has(part))) ??
    running.map(({ name }) => suspects.find((test) => test.name === name)).findLast((test) => test !== undefined) ??
    (running.length > 0 ? undefined : (suspects.find((test) => !blamed.has(test)) ?? suspects.at(-1)));
  return suspect ?? running.at(-1)?.name ?? top;
}

/** One Go test hosts all of gocheck's suites, so only the method on a stack says which test raced. */
export function raceOf({ failure }: Incident, test: string | undefined): Failure {
  const frames = (failure.accesses ?? []).flatMap(({ stack, originStack }) => [...stack, ...originStack]);
  if (!frames.some(({ func }) => GOCHECK_RUNNER.test(func))) return { ...failure, test };
  const [, suite, method] = frames.map(({ func }) => SUITE_METHOD.exec(func)).find(Boolean) ?? [];
  if (!suite) return { ...failure, test };
  return { ...failure, test: `${suite}.${method}`, framework: "gocheck", hostTest: test };
}

export function blamePanic(crash: Crash, failed: FailedTest[]): Blamed {
  const outlived = OUTLIVED.exec(crash.failure.message)?.[1];
  if (outlived) return outlived;
  const culprit = culpritOf(crash.groups);
  const top = culprit && testOfStack(framesOf(culprit));
  const fits = ({ name }: { name: string }): boolean => top === undefined || topLevelOf(name) === top;

  const entry = crash.entry ? failed[crash.failedBefore] : undefined;
  if (entry && fits(entry)) {
    // The panic is printed after the outermost result, so it may stand under the parent's entry.
    const below = failed.slice(0, crash.failedBefore).findLast(({ name }) => isBelow(name, entry.name));
    return below && !culprit?.stack.findLast(isUserFrame)?.func.endsWith(`.${top}`) ? below : entry;
  }
  const reported = failed.slice(Math.max(0, crash.failedBefore - LOOK_AHEAD), crash.failedBefore);
  const inCaller = culprit?.stack.some(({ func }) => /^testing\.tRunner\.func1/.test(func));
  // People shorten a panic, but leave it under its test's result.
  const last = reported.at(-1);
  const underResult = last?.messages.length === 0 && crash.failure.logLine - last.resultLine <= NEAR;
  if (crash.recovered || inCaller || underResult) {
    const outermost = culprit?.stack.findLast(isUserFrame);
    if (top && outermost?.func.endsWith(`.${top}`)) return reported.findLast(({ name }) => name === top) ?? top;
    // Under -json a subtest's result comes before its parent's.
    let test = reported.pop();
    while (test && isBelow(reported.at(-1)?.name ?? "", test.name)) test = reported.pop();
    if (test && fits(test)) return test;
  }
  return crash.running.findLast(fits)?.name ?? top ?? onlyBusyTest(crash.groups);
}

/** The goroutine that crashed, or the test's own where that one has no frame of the user's, as in a deadlock. */
function culpritOf(groups: GoroutineGroup[]): GoroutineGroup | undefined {
  const [first] = groups;
  if (!first || (first.stack.some(isUserFrame) && !first.stack.some(({ func }) => func === "testing.(*M).Run")))
    return first;
  if (first.state === "running" && (first.stack.some(isUserFrame) || (first.createdBy && isUserFrame(first.createdBy))))
    return first;
  return (
    busyTests(groups)[0] ??
    (first.state === "running" ? first : groups.find(({ stack }) => stack.some(isUserFrame))) ??
    first
  );
}

function busyTests(groups: GoroutineGroup[]): GoroutineGroup[] {
  return groups.filter((group) => isTestGoroutine(group) && !isWaitingTest(group));
}

function onlyBusyTest(groups: GoroutineGroup[]): string | undefined {
  const busy = busyTests(groups);
  const names = new Set((busy.some(({ test }) => test) ? busy : groups).flatMap(({ test }) => test ?? []));
  return names.size === 1 ? [...names][0] : undefined;
}

export function panicOf({ failure, groups }: Crash, test: string | undefined): Failure {
  const culprit = culpritOf(groups);
  const others = rankGoroutines(groups, test).filter((group) => group !== culprit);
  return {
    ...failure,
    test,
    location: placeOfPanic(culprit ? framesOf(culprit) : [], failure.message) ?? failure.location,
    stack: culprit?.stack,
    goroutines: culprit && [culprit, ...others],
  };
}

/** One failure for each innermost running test, or one with no test where the log names none. */
export function timeoutsOf({ failure, groups, listed, running }: Crash): Failure[] {
  const named = listed.length > 0 ? innermost(listed.map((name) => ({ name }))) : running;
  const tests = named.length > 0 ? named.map(({ name }) => name) : [onlyBusyTest(groups)];
  const busy = busyTests(groups);
  const ranked = new Map<string | undefined, GoroutineGroup[]>();
  return tests.map((test) => {
    const top = test && topLevelOf(test);
    const method = test?.split("/")[1];
    const host =
      busy.find(({ stack }) => method && stack.some(({ func }) => func.endsWith(`).${method}`))) ??
      busy.find((group) => group.test === top) ??
      (tests.length === 1 && busy.length === 1 ? busy[0] : undefined);
    const own = (host && specOf(host, groups)) ?? host;
    const inTestFile = own?.stack.find((frame) => frame.file.endsWith("_test.go") || testOfFrame(frame));
    const frame = own?.stack.find(isOwnFrame) ?? inTestFile;
    if (!ranked.has(top)) ranked.set(top, ranked.size < MAX_RANKINGS ? rankGoroutines(groups, test) : groups);
    const others = (ranked.get(top) ?? []).slice(0, MAX_GROUPS_IN_ALL / tests.length).filter((group) => group !== own);
    return {
      ...failure,
      test,
      location: frame && { file: frame.file, line: frame.line },
      stack: own?.stack,
      goroutines: groups.length > 0 ? [...(own ? [own] : []), ...others] : undefined,
    };
  });
}
