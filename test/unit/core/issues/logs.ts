// Logs in the shapes that Go prints, and trackers to match them against.

import { analyse } from "../../../../src/core/failures/reader";
import type { Decision } from "../../../../src/core/issues/decisions";
import { IssueIndex } from "../../../../src/core/issues/matching/issueIndex";
import { matchFailure } from "../../../../src/core/issues/matching/match";
import type { Issue } from "../../../../src/core/issues/model";

const ROOT = "example.com/depot";

export const fenced = (log: string) => `\`\`\`\n${log}\n\`\`\``;

export function fails(test: string, message: string, { at = "store_test.go:40", pkg = "store" } = {}) {
  const names = test.includes("/") && test.split("/")[0];
  const indent = names ? "    " : "";
  return [
    ...(names ? [`--- FAIL: ${names} (0.10s)`] : []),
    `${indent}--- FAIL: ${test} (0.10s)`,
    `${indent}    ${at}: ${message.replaceAll("\n", `\n${indent}        `)}`,
    "FAIL",
    ...(pkg ? [`FAIL\t${ROOT}/${pkg}\t0.312s`] : []),
  ].join("\n");
}

export function testify(test: string, error: string, { at = "store_test.go:40", pkg = "store", note = "" } = {}) {
  const row = (label: string, text: string) =>
    `\t${label.padEnd(12)}\t${text.replaceAll("\n", `\n\t${" ".repeat(12)}\t`)}`;
  const rows = [row("Error Trace:", `/ci/depot/${pkg}/${at}`), row("Error:", error), row("Test:", test)];
  return fails(test, `\n${[...rows, ...(note ? [row("Messages:", note)] : [])].join("\n")}`, { at, pkg });
}

export const cmpDiff = (...lines: string[]) => ["status (-want +got):", "  v1.Status{", ...lines, "  }"].join("\n");

const fileOf = (func: string) =>
  `/ci/depot/store/${func.startsWith("Test") ? "store_test" : "store"}.go:${func.length}`;

const frames = (funcs: string[]) =>
  funcs.flatMap((func) => [`${ROOT}/store.${func}(0xc000123456)`, `\t${fileOf(func)} +0x1d`]);

export function race(test: string, write: string[], read: string[], { swapped = false } = {}) {
  const stack = (funcs: string[]) =>
    funcs.length > 0
      ? funcs.flatMap((func) => [`  ${ROOT}/store.${func}()`, `      ${fileOf(func)} +0x44`])
      : ["  [failed to restore the stack]"];
  const [first, second] = swapped ? [read, write] : [write, read];
  return [
    "==================",
    "WARNING: DATA RACE",
    `${swapped ? "Read" : "Write"} at 0x00c000012345 by goroutine 8:`,
    ...stack(first),
    "",
    `Previous ${swapped ? "write" : "read"} at 0x00c000012345 by goroutine 9:`,
    ...stack(second),
    "==================",
    `--- FAIL: ${test} (0.00s)`,
    "    testing.go:1617: race detected during execution of test",
    `FAIL\t${ROOT}/store\t0.312s`,
  ].join("\n");
}

export const panics = (value: string, ...funcs: string[]) =>
  [value, "", "goroutine 7 [running]:", ...frames(funcs), `FAIL\t${ROOT}/store\t0.312s`].join("\n");

export const hangs = (test: string, state: string, ...funcs: string[]) =>
  [
    "panic: test timed out after 10m0s",
    "\trunning tests:",
    `\t\t${test} (10m0s)`,
    "",
    `goroutine 7 [${state}]:`,
    ...frames([...funcs, test]),
    "testing.tRunner(0xc000007, 0x5b8)",
    "\t/usr/local/go/src/testing/testing.go:1934 +0xea",
    `FAIL\t${ROOT}/store\t600.012s`,
  ].join("\n");

export const goroutine = (state: string, func: string) =>
  [`goroutine ${func.length} [${state}, 9 minutes]:`, ...frames([func])].join("\n");

/** Each goroutine is its functions, innermost first, with spaces between. */
export const leaks = (...funcs: string[]) =>
  [
    "PASS",
    "goleak: Errors on successful test run: found unexpected goroutines:",
    ...funcs.flatMap((func, at) => [
      `${at ? " " : "["}Goroutine ${at + 7} in state select, with ${ROOT}/store.${func.split(" ")[0]} on top of the stack:`,
      ...frames(func.split(" ")),
    ]),
    "]",
    `FAIL\t${ROOT}/store\t0.312s`,
  ].join("\n");

export const spec = (container: string, text: string, message: string) =>
  [
    "• [FAILED] [2.153 seconds]",
    `${container} [It] ${text}`,
    "/ci/depot/e2e/order_test.go:47",
    "",
    `  [FAILED] ${message.replaceAll("\n", "\n  ")}`,
    "  In [It] at: /ci/depot/e2e/order_test.go:75 @ 06/18/24 14:19:10.311",
    "------------------------------",
  ].join("\n");

export const klogError = (at: string, text: string) => `E0214 07:42:48.766152   23930 ${at}] ${text}`;

/** A text is the log in an open flake report's body. */
export type Report = string | Partial<Issue>;

export function indexOf(reports: Report[]) {
  const index = new IssueIndex();
  for (const [at, report] of reports.entries()) {
    const fields = typeof report === "string" ? { body: fenced(report) } : report;
    const defaults = { title: "CI is red", body: "", comments: [], labels: ["flake"] };
    index.add({
      id: `${at + 1}`,
      url: `https://git.example/acme/depot/issues/${at + 1}`,
      state: "open",
      ...defaults,
      ...fields,
    });
  }
  return index;
}

export function failureIn(log: string) {
  const [failure] = analyse(log).failures;
  if (!failure) throw new Error(`No failure in:\n${log}`);
  return failure;
}

export const matchesOf = (log: string, reports: Report[], decisions?: Decision[]) =>
  matchFailure(failureIn(log), indexOf(reports), decisions);
