import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { analyse } from "../../../../src/core/failures/reader";
import { fixturePath } from "../../../support/files";

export const fixture = (name: string) => readFileSync(fixturePath("reading", `${name}.log`), "utf8");

export const fixtureNames = readdirSync(fixturePath("reading"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".log"))
  .map((file) => file.slice(0, -4).replaceAll("\\", "/"));

/** Each failure as `kind test file:line`, with `-` for what is absent. */
export const found = (log: string) =>
  analyse(log).failures.map(({ kind, test, location }) => {
    const place = location ? `${location.file.split("/").pop()}:${location.line}` : "-";
    return `${kind} ${test ?? "-"} ${place}`;
  });

export const lines = (...parts: string[]) => `${parts.join("\n")}\n`;

export const failA = ["--- FAIL: TestA (0.00s)", "    a_test.go:3: got 1, want 2"];
export const A = "assertion TestA a_test.go:3";
export const stack = ["", "goroutine 7 [running]:", "example.com/a.f()", "\t/src/a/a.go:5 +0x1d"];
export const klog = (level: string, site: string, text: string) =>
  `${level}0102 15:04:05.000001       7 ${site}] ${text}`;
export const event = (Output: string, more = {}) =>
  JSON.stringify({ Action: "output", Package: "p", Test: "TestA", Output, ...more });

/** A name, a log's lines, and its failures as `found` gives them. */
export type Case = [name: string, log: string[], failures: string[]];

export function check(cases: Case[]): void {
  for (const [name, log, failures] of cases) it(name, () => assert.deepEqual(found(lines(...log)), failures));
}
