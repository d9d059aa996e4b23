// A process that ran no test has neither passed nor failed.

import { HOOK_FAILED } from "../exec/hookProtocol";
import type { RunOutcome, TestResult } from "../exec/model";
import type { Platform } from "../exec/platform";
import { describeExit, type Exit } from "../exec/process";

type NeverStarted = Extract<RunOutcome, { outcome: "never-started" }>;
type Skipped = Extract<RunOutcome, { outcome: "skipped" }>;

const REFUSED_FLAG =
  /^(?:flag provided but not defined|flag needs an argument|invalid .*value .* for |testing: invalid regexp|testing: -shuffle should).*/m;
const NO_TESTS = /^(?:testing: )?warning: no tests to run\r?$/m;
const ENTRY_POINT_NOT_FOUND = 0xc0000139;
const DLL_NOT_FOUND = 0xc0000135;

/** Why a process ended in an error before any test, where the cause is not the tested code. */
export function refusalOf(
  { exit, output, importPath, race }: { exit: Exit; output: string; importPath: string; race: boolean },
  platform: Platform = process.platform,
): NeverStarted | undefined {
  const outcome = "never-started";
  const flag = REFUSED_FLAG.exec(output)?.[0];
  if (flag) return { outcome, why: "bad-flag", error: `The tests of ${importPath} did not start: ${flag}` };

  const withoutRace = "loop without the race detector: -- -race=false";
  const sanitizer = /^.*ThreadSanitizer.*/m.exec(output)?.[0];
  if (sanitizer) {
    const error = `The race detector does not work on this machine: ${sanitizer}`;
    return { outcome, why: "race-runtime", error, hint: `You can ${withoutRace}` };
  }
  const status = platform === "win32" ? (exit.code ?? 0) >>> 0 : 0;
  const unloadable = `The tests of ${importPath} could not be loaded (${describeExit({ ...exit, code: status })}).`;
  if (status === ENTRY_POINT_NOT_FOUND && race) {
    const hint = `The race detector needs a C compiler with mingw-w64 8 or later. Install one, or ${withoutRace}`;
    return { outcome, why: "race-runtime", error: unloadable, hint };
  }
  if (status === ENTRY_POINT_NOT_FOUND || status === DLL_NOT_FOUND) {
    return {
      outcome,
      why: "loader",
      error: unloadable,
      hint: "A DLL that they need is missing from the PATH, or too old.",
    };
  }
  return undefined;
}

export function hookFailureOf(exit: Exit, output: string): NeverStarted | undefined {
  const complaint = exit.code === HOOK_FAILED ? /^flakelens hook: (.*)/m.exec(output)?.[1] : undefined;
  if (complaint === undefined) return undefined;
  return {
    outcome: "never-started",
    why: "hook",
    error: `The test process could not use the loop's files: ${complaint}`,
  };
}

/** For a process that passed. */
export function noMatchIn(output: string, importPath: string, pattern: string | undefined): NeverStarted | undefined {
  const noMatch = { outcome: "never-started", why: "no-match" } as const;
  if (NO_TESTS.test(output)) {
    const what = pattern ? `No test in ${importPath} matches ${pattern}` : `${importPath} has no test to run`;
    return {
      ...noMatch,
      error: `${what}, so nothing ran.`,
      hint: `List its tests with: go test -list . ${importPath}`,
    };
  }
  if (!/^Will run (?:\x1b\[1m)?0(?:\x1b\[0m)? of /m.test(output)) return undefined;
  return {
    ...noMatch,
    error: `No Ginkgo spec in ${importPath} ran: each is filtered out or pending.`,
    hint: "A focus is matched against the suite's description followed by the spec's text, without labels.",
  };
}

/** From the output of `-v`, in the order in which they began. */
export function testResultsIn(output: string): TestResult[] {
  const results = new Map<string, TestResult>();
  const words = { PASS: "passed", FAIL: "failed", SKIP: "skipped" } as const;
  // A test's own output may lack its newline, so a header can stand anywhere in a line.
  for (const [, begun, word, ended] of output.matchAll(/=== RUN {3}(\S+)|--- (PASS|FAIL|SKIP): (\S+) \(/g)) {
    const name = begun ?? ended ?? "";
    results.set(name, { name, result: word ? words[word as keyof typeof words] : "unfinished" });
  }
  return [...results.values()];
}

/** For a run that passed. A parent passes when all of its subtests are skipped, so the innermost tests decide. */
export function skipIn(output: string, tests: TestResult[]): Skipped | undefined {
  const parents = new Set(
    tests.flatMap(({ name }) => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index))),
  );
  const innermost = tests.filter(({ name }) => !parents.has(name));
  if (innermost.length === 0 || innermost.some(({ result }) => result !== "skipped")) {
    return /Ran 0 of \d+ Specs/.test(output) ? { outcome: "skipped", test: tests[0]?.name } : undefined;
  }
  const reason = output.match(/^ +\S+\.go:\d+: .*\S/gm)?.at(-1);
  return { outcome: "skipped", test: innermost[0]?.name, reason: reason?.trim() };
}
