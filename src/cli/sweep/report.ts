// The JSON document of a sweep. Every other output is drawn from it, so a merged one has them all too.
// Its field names are for ever.
import { isAbsolute, relative, sep } from "node:path";
import { fingerprinter } from "../../core/identity/flakeMap";
import type { SourceLocation } from "../../core/model";
import { blamedLineOf, failingLineOf } from "../../loop/sweep/places";
import { failsSweep, type SweepResult, type SweptTest } from "../../loop/sweep/result";
import { shownCauseOf, summaryOf } from "../../loop/sweep/sentences";
import { type FailureJson, failureJson } from "../explain/json";

/** Paths of source files are from `root`, with forward slashes. */
export interface TestReport extends Omit<SweptTest, "failures" | "knownIssues"> {
  failures: FailureJson[];
  /** The line whose choice brings the failure about, and the line where it shows. */
  blamed?: SourceLocation;
  failsAt?: SourceLocation;
}

/** Flakes that share a line. */
export interface FindingReport {
  /** A replay's cause; `broken`; or `unconfirmed` where no cause was shown. */
  cause: string;
  summary: string;
  at: SourceLocation;
  /** Whether it makes the exit status 1. */
  fails: boolean;
  alsoOnBase?: boolean;
  /** Indexes into the document's `tests`, the surest replay first. */
  tests: number[];
}

export interface SweepReport extends Omit<SweepResult, "tests"> {
  outcome: "failed" | "passed" | "error";
  tests: TestReport[];
  findings: FindingReport[];
  /** Only in a merged result. */
  shards?: { count: number; missing: number[] };
}

export function reportOf(result: SweepResult): SweepReport {
  const fingerprintOf = fingerprinter();
  const path = (file: string): string => {
    const inside = relative(result.root, file);
    return inside.startsWith("..") || isAbsolute(inside) ? file : inside.replaceAll(sep, "/");
  };
  const place = <Place extends { file: string }>(at: Place | undefined): Place | undefined =>
    at && { ...at, file: path(at.file) };
  const tests = result.tests.map((swept): TestReport => {
    const { knownIssues = [], ...test } = swept;
    return {
      ...test,
      file: path(test.file),
      reaches: place(test.reaches),
      failures: test.failures.map((failure, at) =>
        failureJson(failure, test.log ?? "", fingerprintOf(failure), at === 0 ? knownIssues : []),
      ),
      blamed: place(blamedLineOf(swept)),
      failsAt: place(failingLineOf(swept)),
    };
  });
  return concluded({ ...result, unseen: result.unseen.map(path), tests });
}

/** Adds what follows from the tests. */
export function concluded(report: Omit<SweepReport, "outcome" | "findings">): SweepReport {
  const { tests, buildErrors, shards } = report;
  const nothingRan = tests.length > 0 && tests.every(({ outcome }) => outcome === "not-reached");
  const isIncomplete =
    buildErrors.length > 0 || tests.some(({ outcome }) => outcome === "error") || shards?.missing.length;
  const outcome = tests.some(failsSweep) ? "failed" : isIncomplete || nothingRan ? "error" : "passed";
  return { ...report, outcome, findings: findingsOf(tests) };
}

export function exitStatusOf({ outcome }: SweepReport): 0 | 1 | 2 {
  return ({ passed: 0, failed: 1, error: 2 } as const)[outcome];
}

/** Those that fail the sweep come first, then those of the base, then those of a deadline. */
function findingsOf(tests: TestReport[]): FindingReport[] {
  const sureness = ({ replay }: TestReport): number => (replay ? replay.hits / Math.max(replay.tries, 1) : 0);
  const found = [...tests.entries()].filter(([, { failures, replay }]) => failures.length > 0 || replay);
  const findings = new Map<string, FindingReport>();
  for (const [index, test] of found.sort(([, a], [, b]) => sureness(b) - sureness(a))) {
    const { file, line } = test.blamed ?? test.failsAt ?? test;
    const cause = test.outcome === "broken" ? "broken" : shownCauseOf(test);
    const key = JSON.stringify([file, line, test.outcome, failsSweep(test)]);
    const finding: FindingReport = findings.get(key) ?? {
      ...{ cause, summary: summaryOf(test), at: { file, line } },
      ...{ fails: failsSweep(test), alsoOnBase: test.alsoOnBase, tests: [] },
    };
    finding.tests.push(index);
    findings.set(key, finding);
  }
  const rank = ({ fails, cause }: FindingReport): number => (fails ? 0 : cause === "deadline" ? 2 : 1);
  return [...findings.values()].sort((a, b) => rank(a) - rank(b) || Math.min(...a.tests) - Math.min(...b.tests));
}

export function testsOf(report: SweepReport, finding: FindingReport): TestReport[] {
  return finding.tests.flatMap((index) => report.tests[index] ?? []);
}
