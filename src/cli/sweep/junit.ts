// A sweep as JUnit XML, with a suite for each package. Give it a masked report.
import { failsSweep } from "../../loop/sweep/result";
import { describeEffort, summaryOf } from "../../loop/sweep/sentences";
import type { SweepReport, TestReport } from "./report";
import { evidenceOf, replayCommandOf } from "./sentences";

interface Case {
  suite: string;
  attributes: Record<string, string | number>;
  /** A case without one has passed. */
  result?: { tag: "failure" | "error" | "skipped"; message: string };
  text: string;
}

/** What XML 1.0 cannot hold, even escaped. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function sweepJUnit(report: SweepReport): string {
  const untested = report.buildErrors.filter((error) => !report.tests.some((test) => test.package === error.package));
  const cases: Case[] = [
    ...report.tests.map((test) => caseOf(test, report)),
    ...untested.map(({ package: suite, error }): Case => {
      return {
        suite,
        attributes: { name: "build" },
        result: { tag: "error", message: "It does not build." },
        text: error,
      };
    }),
  ];
  const suites = new Map<string, Case[]>();
  for (const each of cases) suites.set(each.suite, (suites.get(each.suite) ?? []).concat(each));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributesOf({ name: "flakelens sweep", ...countsOf(cases), time: report.seconds.toFixed(3) })}>`,
    ...[...suites].flatMap(([name, own]) => [
      `  <testsuite${attributesOf({ name, ...countsOf(own) })}>`,
      ...own.map(elementOf),
      "  </testsuite>",
    ]),
    "</testsuites>",
  ].join("\n");
}

function caseOf(test: TestReport, { base, buildErrors }: SweepReport): Case {
  const shared = { suite: test.package, attributes: { name: test.test, file: test.file, line: test.line } };
  if (test.failures.length > 0 || test.replay) {
    const message = summaryOf(test);
    const text = [message, ...evidenceOf(test), replayCommandOf(test)].filter(Boolean).join("\n");
    if (failsSweep(test)) return { ...shared, result: { tag: "failure", message }, text };
    // JUnit has no result that is neither a pass nor a failure but this one.
    const result = test.alsoOnBase
      ? { tag: "skipped" as const, message: `Also on ${base?.ref}. ${message}` }
      : undefined;
    return { ...shared, result, text };
  }
  if (test.outcome === "passed") return { ...shared, text: describeEffort(test) };
  const message = test.reason ?? test.outcome.replace("-", " ");
  const text = buildErrors.find((error) => error.package === test.package)?.error ?? "";
  return { ...shared, result: { tag: test.outcome === "error" ? "error" : "skipped", message }, text };
}

function elementOf({ suite, attributes, result, text }: Case): string {
  const tag = result?.tag ?? "system-out";
  const inner = `<${tag}${result ? attributesOf({ message: result.message }) : ""}>${escaped(text, /[<>&]/g)}</${tag}>`;
  return `    <testcase${attributesOf({ classname: suite, ...attributes })}>${inner}</testcase>`;
}

function countsOf(cases: Case[]): Record<string, number> {
  const having = (tag: string): number => cases.filter(({ result }) => result?.tag === tag).length;
  return { tests: cases.length, failures: having("failure"), errors: having("error"), skipped: having("skipped") };
}

function attributesOf(attributes: Case["attributes"]): string {
  return Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${escaped(String(value), /[<>&"\n\r\t]/g)}"`)
    .join("");
}

function escaped(text: string, special: RegExp): string {
  return text.replace(NOT_XML, "\ufffd").replace(special, (character) => `&#${character.charCodeAt(0)};`);
}
