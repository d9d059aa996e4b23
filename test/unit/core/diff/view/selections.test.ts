import assert from "node:assert/strict";
import { describeChange } from "../../../../../src/core/diff/describe";
import { compareSelections } from "../../../../../src/core/diff/view/selections";

const pool = (ready: number) => `{Name:blue Status:{Ready:${ready} Wanted:3}}`;
const json = (ready: number) => JSON.stringify({ Status: { Ready: ready } }, null, 2);
const stamped = (text: string, second: number) => text.replace(/^/gm, `2026-03-01T10:00:0${second}.1234567Z `);

const cases = [
  { selected: "bare values", a: pool(0), b: pool(1) },
  { selected: "lines with a label", a: `want: ${pool(0)}`, b: ` got: ${pool(1)}` },
  {
    selected: "whole klog lines",
    a: `I0301 10:00:00.000001    4211 sync.go:40] Syncing ${pool(0)}`,
    b: `I0301 10:00:07.000002    4211 sync.go:40] Syncing ${pool(1)}`,
  },
  { selected: "many lines under CI's time stamps", a: stamped(json(0), 1), b: stamped(json(1), 2) },
];

const changesOf = (a: string, b: string) =>
  compareSelections({ label: "a", text: a, logLine: 1 }, { label: "b", text: b, logLine: 2 }).changes;

describe("two selections", () => {
  for (const { selected, a, b } of cases) {
    it(`of ${selected} differ in their objects' field`, () =>
      assert.deepEqual(changesOf(a, b).map(describeChange), ["Status.Ready: 0 → 1"]));
  }

  it("with equal objects differ in the words around them", () => {
    const changes = changesOf(`created ${pool(0)}`, `deleted ${pool(0)}`);
    assert.deepEqual(
      changes.map(({ a, b }) => [a, b]),
      [[`created ${pool(0)}`, `deleted ${pool(0)}`]],
    );
  });
});
