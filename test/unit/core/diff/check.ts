import assert from "node:assert/strict";
import { describeChange, realChanges } from "../../../../src/core/diff/describe";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import type { ObjectDiff } from "../../../../src/core/diff/model";
import type { Failure } from "../../../../src/core/model";

export function failureSaying(...texts: string[]): Failure {
  return {
    kind: "assertion",
    logLine: 1,
    span: { start: 1, end: texts.length },
    message: texts[0] ?? "",
    messages: texts.map((text, index) => ({ text, role: "failure", logLine: index + 1, endLogLine: index + 1 })),
    before: [],
  };
}

export const diffsIn = (message: string) => diffsOf(failureSaying(message));

export const described = (diffs: ObjectDiff[]) => realChanges(diffs).map(describeChange);

/** One test for each row: a message, then its changes as the terminal prints them. */
export function checkRows(rows: [message: string, ...changes: string[]][]): void {
  for (const [message, ...changes] of rows) {
    it(JSON.stringify(message).slice(1, 100), () => assert.deepEqual(described(diffsIn(message)), changes));
  }
}
