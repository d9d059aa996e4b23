import type { Dump, Failure } from "../model";
import type { Change, ObjectDiff } from "./model";

export function diffsOf(failure: Failure): ObjectDiff[] {
  return (failure.dumps ?? []).map(({ a, b }) => compareDumps(a, b));
}

export function compareDumps(a: Dump, b: Dump): ObjectDiff {
  const change: Change | undefined = a.text === b.text ? undefined : { path: [], a: a.text, b: b.text };
  return {
    format: "text",
    labels: { a: a.label, b: b.label },
    changes: change ? [change] : [],
    root: { key: "", a: { kind: "text", text: a.text }, b: { kind: "text", text: b.text }, change, children: [] },
    raw: { a: a.text, b: b.text },
    logLine: b.logLine,
    notes: [],
  };
}
