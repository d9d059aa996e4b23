// Once a process has ended: which of the things that it printed are failures, and whose.
import type { Failure } from "../../model";
import { failuresOfTest } from "../messages/assertions";
import { Reading } from "../messages/likelihood";
import { plainMessage, readMessages } from "../messages/messages";
import { type Evidence, FAILED_ITS_PARENT } from "../messages/ranking";
import { firstFrom } from "../scan/lists";
import type { Crash, FailedTest, ProcessRecord, Scene } from "../scan/process";
import { ancestorsOf, isBelow } from "../scan/tests";
import { type Blamed, blamePanic, blameRace, complainsOfRace, nameOf, panicOf, raceOf, timeoutsOf } from "./blame";
import { deathOf } from "./death";
import { bareFailure } from "./findings";
import { lacksMessage } from "./halves";
import { adopt, failuresOfOrphans, reclaim } from "./orphans";
import { otherExitsIn } from "./otherExits";

const MOST_OTHER_EXITS = 1000;

/** A race, a panic or a timeout, and the test whose messages go with it. */
interface BlamedBlock {
  failure: Failure;
  test: FailedTest | undefined;
}

export function settle(scene: Scene): Failure[] {
  const { record, ending, findings } = scene;
  const passed = ending.outcome === "ok";
  const failed = record.failed.filter((test) => !(passed && record.echoedBy.get(test)?.state === "passed"));
  reclaim(failed, scene.unfinished);
  const orphans =
    passed && failed.length === 0 ? [] : adopt(failed, readMessages(record.orphans.lines), record.unowned);
  // An excerpt may hold a subtest's message, and only its parent's result.
  const parents = new Set(orphans.flatMap(({ test }) => ancestorsOf(test ?? "")));
  for (const test of failed) test.hasFailedChild ||= parents.has(test.name);
  const crashes = realCrashes(record, passed);
  const reports = blameReports(scene, crashes);
  const mayHaveFailed = !passed && record.verdict !== "PASS";
  const ofUnfinished = mayHaveFailed
    ? failuresOfUnfinished(scene, failed, reports.length + record.others.length > 0)
    : [];
  const failures = [...record.others, ...failuresOfTests(failed, reports, crashes, scene), ...ofUnfinished];

  // Where the race's own report was cut off, the tests that it failed stand for it.
  const isReportLost = record.races.length === 0 && (failures.length === 0 || !findings.sawRace);
  for (const test of isReportLost ? [...failed, ...scene.unfinished].filter(isRacedLeaf) : []) {
    const logLine = test.resultLine || (test.messages.at(-1)?.logLine ?? test.startLine);
    const failure = bareFailure("race", "race detected during execution of test", logLine);
    reports.push({ failure: { ...failure, test: test.name }, test });
    if (findings.sawRace) break;
  }
  for (const report of reports) failures.push(withMessages(report));
  const hasOthers = failures.some((failure) => !(findings.isPaste && failures.length === 1 && lacksMessage(failure)));
  if (mayHaveFailed) failures.push(...failuresOfOrphans(orphans, hasOthers, scene));

  const death = crashes.length === 0 ? deathOf(scene, failures.length > 0) : undefined;
  if (death) failures.push(death);
  else if (scene.findings.otherExits.length < MOST_OTHER_EXITS)
    scene.findings.otherExits.push(...otherExitsIn(scene).map((exit) => scene.findings.keep(exit)));
  // A test binary ends with `PASS` or `FAIL`. Without either, it died before its last test.
  const last = failures.at(-1);
  if (last && ending.outcome === "failed" && !record.verdict && record.others.length === 0 && !last.package) {
    last.endedRun = true;
  }
  return failures;
}

/** A parent's result comes before its subtests', so a log may be cut between them. */
function failuresOfUnfinished(scene: Scene, failed: FailedTest[], hasReports: boolean): Failure[] {
  const read = (tests: FailedTest[], least: Reading): Failure[] =>
    tests.flatMap((test) => failuresOfTest(test, { least, unfinished: true }));
  const failures = read(scene.unfinished, Reading.Clear);
  if (failures.length === 0 && !hasReports) {
    const { tests, least } = suspectsOf(scene, failed);
    const likely = read(tests, Reading.Likely);
    failures.push(...(likely.length > 0 || tests.length > 1 ? likely.slice(-1) : read(tests, least)));
  }
  const parents = new Set(failures.flatMap(({ test }) => ancestorsOf(test ?? "")));
  for (const test of failed) test.hasFailedChild ||= parents.has(test.name);
  return failures;
}

/** The tests without a result of which one must have failed, since nothing else explains what the log shows. */
function suspectsOf(
  { unfinished, record, ending, findings }: Scene,
  failed: FailedTest[],
): { tests: FailedTest[]; least: Reading } {
  const silent = failed.filter(({ messages, hasFailedChild }) => messages.length === 0 && !hasFailedChild);
  const below = unfinished.filter(({ name }) => silent.slice(-1).some((parent) => isBelow(name, parent.name)));
  if (failed.length > 0) return { tests: below, least: Reading.Neutral };
  const isCut = !ending.outcome && !record.exit && !record.strayDump;
  const showsFailure = record.verdict === "FAIL" || (isCut && findings.isPaste && !findings.sawTests);
  if (showsFailure) return { tests: unfinished, least: Reading.Neutral };
  return { tests: isCut && !findings.sawTests && unfinished.length === 1 ? unfinished : [], least: Reading.Likely };
}

function isRacedLeaf(test: FailedTest): boolean {
  return complainsOfRace(test) && !test.hasFailedChild;
}

/** A test may print a panic of another process, and people quote a panic's first line in their own text. */
function realCrashes({ crashes }: ProcessRecord, passed: boolean): Crash[] {
  const withStacks = new Set(crashes.filter(({ groups }) => groups.length > 0).map(({ failure }) => failure.message));
  return crashes.filter(({ survived, recovered, running, groups, listed, failure }) => {
    if (survived && (running.at(-1)?.state === "passed" || (passed && !recovered))) return false;
    if (groups.length > 0 || listed.length > 0) return true;
    return !withStacks.has(failure.message) && !passed && (!survived || recovered);
  });
}

function blameReports({ record, unfinished }: Scene, crashes: Crash[]): BlamedBlock[] {
  const unended = [...record.failed.filter(({ duration }) => duration === "unknown"), ...unfinished];
  const byName = new Map(unended.map((test) => [test.name, test]));
  const reports: BlamedBlock[] = [];
  const blamedSoFar = new Set<FailedTest>();
  const give = (failure: Failure, blamed: Blamed): void => {
    const test = typeof blamed === "string" ? byName.get(blamed) : blamed;
    if (test) blamedSoFar.add(test);
    reports.push({ failure, test });
  };
  for (const race of record.races) {
    const blamed = blameRace(race, record.failed, blamedSoFar);
    give(raceOf(race, nameOf(blamed)), blamed);
  }
  for (const crash of crashes) {
    if (crash.survived) crash.failure.endedRun = undefined;
    if (crash.failure.kind === "timeout") {
      for (const failure of timeoutsOf(crash)) give(failure, failure.test);
    } else {
      const blamed = blamePanic(crash, record.failed);
      give(panicOf(crash, nameOf(blamed)), blamed);
    }
  }
  return reports;
}

function withMessages({ failure, test }: BlamedBlock): Failure {
  const messages = test?.messages.map(plainMessage) ?? [];
  return { ...failure, messages, package: test?.package, before: test?.before.length ? test.before : failure.before };
}

function failuresOfTests(
  failed: FailedTest[],
  reports: BlamedBlock[],
  crashes: Crash[],
  { record, findings }: Scene,
): Failure[] {
  // gotestsum lists the test that a crash cut short as failed. If it said nothing, the crash is its only reason.
  const cutShort = crashes
    .filter(({ entry }) => entry)
    .map(({ failedBefore }) => record.failed[failedBefore])
    .filter((test) => test?.messages.length === 0);
  const blamed = new Set([...reports.map(({ test }) => test), ...cutShort]);
  const hosts = assignHosts(failed, record.others);
  const failedByChild = new Set(
    failed
      .filter(({ messages }) => messages.some(({ text }) => FAILED_ITS_PARENT.test(text)))
      .map(({ name }) => ancestorsOf(name)[0]),
  );
  // Before subtests, testify ran a suite's methods as tests of their own, inside the suite's.
  const oldSuites = new Set([...record.echoedBy.values()].filter(({ parallel }) => !parallel).map(({ name }) => name));
  /** How much like a failure a message must read, where the test has another reason to fail. */
  const evidenceFor = (test: FailedTest, onlyListed: boolean): Evidence => {
    if (hosts.has(test)) return { least: Reading.Clear };
    if (test.hasFailedChild) {
      return failedByChild.has(test.name)
        ? { least: Reading.Progress }
        : { least: Reading.Likely, childLine: test.childLine };
    }
    if (test.messages.length === 0 && oldSuites.has(test.name)) return { least: Reading.Clear };
    if (test.duration === "unknown") return { least: Reading.Clear };
    return blamed.has(test) || complainsOfRace(test) || onlyListed ? { least: Reading.Likely } : {};
  };
  const resultOf = ({ name, duration }: FailedTest): string => `${name} ${duration}`;
  for (const test of failed) if (test.messages.length > 0 || blamed.has(test)) findings.explained.add(resultOf(test));
  return failed.flatMap((test) => {
    // A bare result that is explained elsewhere is a repeat: a script's summary, or a quotation in an issue.
    const onlyListed = test.messages.length === 0 && test.startLine === 0 && findings.explained.has(resultOf(test));
    return failuresOfTest(
      test,
      { ...evidenceFor(test, onlyListed), unfinished: test.duration === "unknown" },
      hosts.has(test) ? undefined : record.dismissed,
    );
  });
}

/** Names the Go test in which each failure of Ginkgo or gocheck ran, and returns those tests. */
function assignHosts(failed: FailedTest[], others: Failure[]): Set<FailedTest> {
  const hosts = new Set<FailedTest>();
  const guests = others.filter(({ framework }) => framework).sort((a, b) => a.logLine - b.logLine);
  const indexOf = (logLine: number): number => firstFrom(guests, logLine, (guest) => guest.logLine);
  let housed = 0;
  for (const test of guests.length > 0 ? failed.filter(({ hasFailedChild }) => !hasFailedChild) : []) {
    // In a summary or a report, a test's lines follow its result.
    const end = test.package ? guests.length : indexOf(test.endLine + 1);
    const own = guests.slice(Math.max(housed, indexOf(test.startLine)), end);
    const [first, last] = [own[0], own.at(-1)];
    if (!first || !last) continue;
    housed = end;
    hosts.add(test);
    for (const guest of own) Object.assign(guest, { hostTest: test.name, package: guest.package ?? test.package });
    // Ginkgo's and gocheck's own lines would otherwise be read as messages of the Go test that runs them.
    test.messages = test.messages.filter(({ logLine }) => logLine < first.span.start || logLine > last.span.end);
  }
  return hosts;
}
