import { realChanges } from "../../../src/core/diff/describe";
import { diffsOf } from "../../../src/core/diff/diffsOf";
import type { Change } from "../../../src/core/diff/model";
import type { Failure } from "../../../src/core/model";

interface Mutation {
  path: string[];
  a: string | null;
  b: string | null;
  partial?: boolean;
}

export interface Truth {
  printer: string;
  /** Absent for the fixed value of assorted kinds. */
  seed?: number;
  changes: Mutation[];
}

const sameSide = (mutated: string | null, found: string | null) =>
  mutated === "*" ? found !== null && found !== "nil" : mutated === found;

function describes(change: Change, mutation: Mutation): boolean {
  if (change.partialPath && !mutation.partial) return false;
  const path = change.partialPath ? mutation.path.slice(mutation.path.length - change.path.length) : mutation.path;
  return path.join("\n") === change.path.join("\n") && sameSide(mutation.a, change.a) && sameSide(mutation.b, change.b);
}

/** Undefined where the failure's diffs are exactly the mutations. */
export function faultOf(truth: Truth, failure: Failure): string | undefined {
  const found = realChanges(diffsOf(failure));
  const exact =
    truth.changes.every((mutation) => found.some((change) => describes(change, mutation))) &&
    found.every((change) => truth.changes.some((mutation) => describes(change, mutation)));
  if (exact) return undefined;
  return `${truth.printer}, seed ${truth.seed ?? "none"}\n  mutated ${JSON.stringify(truth.changes)}\n  found ${JSON.stringify(found)}`;
}
