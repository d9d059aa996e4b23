// A sweep for a terminal. The findings come last, where the eye is when it ends.
import { count } from "../../core/text/count";
import { clip, printable } from "../../core/text/plainText";
import type { TestOutcome } from "../../loop/sweep/result";
import { describeCounts } from "../../loop/sweep/sentences";
import type { Screen } from "../explain/screen";
import { wrap } from "../explain/wrap";
import { type FindingReport, type SweepReport, type TestReport, testsOf } from "./report";
import { detailOf, evidenceOf, headlineOf, remarksOf, replayCommandOf, sectionsOf } from "./sentences";

/** Beyond this many tests, the table has rows only for those that need a look. */
const MOST_ROWS = 40;
const MOST_TESTS_OF_A_FINDING = 5;
const MOST_BUILD_LINES = 8;
const WIDEST_NAME = 60;

const COLOURS: Record<TestOutcome, "red" | "yellow" | "green" | "dim"> = {
  ...{ failed: "red", broken: "red", error: "yellow" },
  ...{ "not-reached": "yellow", skipped: "dim", passed: "green" },
};

export function describeSweep(report: SweepReport, all: boolean, screen: Screen): string {
  const { paint, width } = screen;
  const isWhole = report.tests.every(({ outcome }) => outcome !== "not-reached") && !report.cancelled;
  const marks = {
    failed: paint.red("✗"),
    error: paint.yellow("!"),
    passed: isWhole ? paint.green("✓") : paint.yellow("○"),
  };
  const blocks = [
    tableOf(report.tests, all || report.tests.length <= MOST_ROWS, screen),
    ...report.buildErrors.map(({ error }) => error.split("\n", MOST_BUILD_LINES).map(printable)),
    ...sectionsOf(report)
      .reverse()
      .flatMap(({ title, findings }) => [
        title ? [paint.bold(printable(`${title}:`))] : [],
        ...findings.map((finding) => findingLines(finding, testsOf(report, finding), screen)),
      ]),
    [
      ...remarksOf(report).flatMap((remark) => wrap(remark, width).map(paint.dim)),
      `${marks[report.outcome]} ${printable(headlineOf(report))}`,
    ],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function tableOf(tests: TestReport[], everyTest: boolean, { paint, width }: Screen): string[] {
  const packages = new Map<string, TestReport[]>();
  for (const test of tests) packages.set(test.package, (packages.get(test.package) ?? []).concat(test));
  const isShown = ({ outcome, runs }: TestReport): boolean =>
    everyTest || outcome === "failed" || outcome === "broken" || (outcome === "error" && runs > 0);
  const nameWidth = tests
    .filter(isShown)
    .reduce((most, { test }) => Math.max(most, Math.min(test.length, WIDEST_NAME)), 0);
  const row = (test: TestReport): string => {
    const rest = `${clip(printable(test.test), WIDEST_NAME).padEnd(nameWidth)}  ${printable(detailOf(test))}`;
    return `  ${paint[COLOURS[test.outcome]](test.outcome.padEnd(11))}  ${clip(rest.trimEnd(), width - 15)}`;
  };
  const lines = [...packages].flatMap(([name, own]) => [
    `${printable(name)}${everyTest ? "" : paint.dim(`  ${describeCounts(own)}`)}`,
    ...own.filter(isShown).map(row),
  ]);
  return everyTest ? lines : [...lines, paint.dim("--all lists every test.")];
}

function findingLines({ at, summary, fails }: FindingReport, tests: TestReport[], { paint, width }: Screen): string[] {
  const [first] = tests;
  const names = tests.slice(0, MOST_TESTS_OF_A_FINDING).map(({ test }) => test);
  const more = tests.length > names.length ? ` and ${count(tests.length - names.length, "more test")}` : "";
  const command = first && replayCommandOf(first);
  const indented = (text: string): string[] => wrap(text, width - 2, 4).map((line) => `  ${line}`);
  return [
    `${fails ? paint.red("✗") : paint.yellow("•")} ${paint.bold(printable(`${at.file}:${at.line}`))}  ${printable(names.join(", ") + more)}`,
    ...[summary, ...(first ? evidenceOf(first) : [])].flatMap(indented),
    ...(command ? [`  ${paint.cyan(printable(command))}`] : first?.log ? [`  ${paint.dim(printable(first.log))}`] : []),
  ];
}
