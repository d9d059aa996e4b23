// One case of a JUnit or TeamCity report. What its test printed goes through a scanner like any other output.
import { type Line, lineOf } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { Scanner } from "../scan/scanner";
import { bareFailure } from "../settle/findings";
import { kindOf, readFailuresV2, readFailureV1, specName } from "./ginkgoSpec";

export interface ReportCase {
  name: string;
  /** The names of its suite and its class, which may be anything. */
  groups: string[];
  logLine: number;
  status: "PASS" | "FAIL" | "SKIP";
  summary: string;
  type: string;
  /** The text of its failure. */
  lines: Line[];
  output: Line[];
}

/** The `summary` of a test that never ended, in go-junit-report's words. */
export const NO_RESULT = "No test result found";
const STANDS_FOR_PACKAGE = /^(?:TestMain|Failure|\[(?:build|setup) failed\]|\[no test files\])$/;
const GO_TEST = /^(?:Test|Example|Fuzz|Benchmark)/;
const GO_TEST_OUTPUT = /^(?:=== RUN|--- FAIL: |FAIL\t)/;
/** Kubernetes puts the owning group first, and Bazel the test's name last. A lone word with a capital is a title. */
const IMPORT_PATH = /^(?:\[[\w-]+\] )?([a-z\d][\w.~+-]*|[\w.~+-]+(?:\/[\w.~+-]+?)+?)(?:\.Test[A-Z_]\w*)?$/;

export function emptyCase(name: string, groups: string[], logLine: number): ReportCase {
  return { name, groups, logLine, status: "PASS", summary: "", type: "", lines: [], output: [] };
}

export function importPathIn(groups: string[]): string | undefined {
  const path = groups.map((name) => IMPORT_PATH.exec(name)?.[1]).find(Boolean);
  return path && copyOf(path);
}

/** With `repeats`, the log may hold the same failure as plain text too. */
export function readCase(test: ReportCase, scanner: Scanner, repeats: boolean): void {
  const { name, logLine, status, summary } = test;
  const { stream } = scanner;
  if (status === "SKIP") return;
  const inAttribute = summary.includes(".go:") ? summary.split("\n").map((text) => lineOf(text, logLine)) : [];
  const lines = [test.lines, test.output].find(({ length }) => length > 0) ?? inAttribute;
  const isNamed = GO_TEST.test(name) || STANDS_FOR_PACKAGE.test(name);
  if (!isNamed && status === "FAIL" && lines.some(({ text }) => GO_TEST_OUTPUT.test(text))) {
    readWholePackage(test, scanner);
    return;
  }
  const isSpec = /^\[[A-Z]\w+\]|\s/.test(name) && !STANDS_FOR_PACKAGE.test(name);
  // Ginkgo names its suite by the description that it was given.
  const pkg = isSpec ? importPathIn(test.groups.filter((group) => group.includes("/"))) : importPathIn(test.groups);
  stream.reportOn(pkg, repeats, logLine);
  if (status === "FAIL" && pkg) stream.findings.failedPackages.add(pkg);
  if (status === "FAIL" && isSpec) {
    addSpec(test, lines, scanner);
    return;
  }
  if (!STANDS_FOR_PACKAGE.test(name)) {
    stream.result(status, name, summary === NO_RESULT ? "unknown" : "", lineOf("", logLine), 0).package = pkg;
  } else if (pkg && /build|setup/i.test(name + summary)) {
    stream.builds.addErrors(
      pkg,
      lines.filter(({ text }) => text !== "" && !text.startsWith("# ")),
    );
    stream.builds.fail(pkg, lineOf(name, logLine), true);
    return;
  } else if (stream.report && status === "FAIL") stream.report.failed = true;
  for (const line of lines) scanner.read(line);
}

/**
 * Kubernetes' `prune-junit-xml` leaves one case for a package, named by the last element of its path. The failure
 * holds the output of all failed tests, and `system-out` the same with klog's lines, but only for tests that had any.
 */
function readWholePackage({ name, groups, logLine, lines, output }: ReportCase, scanner: Scanner): void {
  const { stream } = scanner;
  const parent = importPathIn(groups);
  const pkg = name.includes("/") || !parent ? importPathIn([name]) : importPathIn([`${parent}/${name}`]);
  const resultsIn = (some: Line[]): number => some.filter(({ text }) => GO_TEST_OUTPUT.test(text)).length;
  stream.endProcess({ logLine });
  for (const line of resultsIn(output) >= resultsIn(lines) ? output : lines) {
    if (!line.text.startsWith("FAIL\t")) scanner.read(line);
  }
  if (pkg) stream.findings.failedPackages.add(pkg);
  stream.record.verdict ??= "FAIL";
  stream.endProcess({ outcome: "failed", package: pkg, logLine });
}

/** Ginkgo's own reports, and others whose cases are no Go tests. */
function addSpec({ name, logLine, summary, type, output }: ReportCase, lines: Line[], { stream }: Scanner): void {
  const body = lines.filter(({ text }, index) => index > 0 || !/\.go:\d+$/.test(text));
  const failure =
    readFailuresV2(lines, type)[0] ?? readFailureV1(body, type) ?? bareFailure(kindOf(type), summary, logLine);
  stream.journal.clear();
  for (const line of output) stream.journal.add(line);
  const test = /^\[\w+Suite\]/.test(name) ? undefined : specName(lineOf(name, logLine), name.startsWith("[It] "));
  stream.add({ ...failure, test, framework: "ginkgo", before: stream.journal.eventsIn(0, Number.MAX_SAFE_INTEGER) });
}
