// The subtests that a test starts, for an editor that cannot tell their names from the source.
import { runPatternOf } from "../../core/reproduce";
import { openBuilder } from "../build/builder";
import type { GoSetup } from "../build/model";
import { Pool } from "../exec/pool";
import { requireBaseline } from "../search/baseline";

export interface Subtests {
  /** In the order in which they began. */
  all: string[];
  /** Those that lie in no other. A name may hold a slash of its own. */
  direct: string[];
}

export type SubtestsEvent = { type: "subtests"; result: Subtests };

/** Runs the test of the package in `setup.cwd` once. */
export async function subtestsOf(parent: string, setup: GoSetup, signal: AbortSignal): Promise<Subtests> {
  const builder = await openBuilder(setup, signal);
  const executor = new Pool({ signal });
  try {
    const binary = await builder.build(".");
    const { first } = await requireBaseline({ executor, binary, signal, run: runPatternOf(parent) });
    const all = (first.tests ?? []).map(({ name }) => name).filter((name) => name.startsWith(`${parent}/`));
    return { all, direct: all.filter((name) => !all.some((other) => name.startsWith(`${other}/`))) };
  } finally {
    await executor.dispose();
    builder.dispose();
  }
}
