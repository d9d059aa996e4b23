// Builds the test that a replay is for.
import { flagNameOf } from "../../core/reproduce";
import type { Builder, BuildOptions, GoSetup } from "../build/model";
import { type Context, withTools } from "../context";
import type { Doubt } from "../doubts";
import { type OnStep, stepsOf } from "../events";
import type { Pool } from "../exec/pool";
import type { TestRequest } from "../search/baseline";
import { type Replay, splitVariable } from "./file";
import { type Placed, place } from "./place";

export interface OpenReplay {
  builder: Builder;
  pool: Pool;
  /** For `takeBaseline`. */
  request: TestRequest;
  placed: Placed;
  onStep: OnStep;
  /** About the replay here, those of `placed` included. */
  doubts: Doubt[];
}

/** Runs nothing. The builder refuses a package from outside the user's module. */
export function withReplay<T>(
  replay: Replay,
  context: Context,
  work: (opened: OpenReplay) => Promise<T>,
  options: BuildOptions = {},
): Promise<T> {
  const { signal, limits } = context;
  const setup = setupFor(replay, context.setup);
  const onStep = stepsOf({ package: replay.package, run: replay.run }, context.onEvent);
  onStep({ type: "building" });
  return withTools({ setup, signal, limits }, async (builder, pool) => {
    const binary = await builder.build(replay.package, { ...buildOptionsFor(replay, context), ...options });
    const placed = place(replay, binary.sites);
    const run = replay.only ?? replay.run;
    const request = { executor: pool, binary, signal, limits, run, leaks: replay.leaks || context.leaks };
    return work({ builder, pool, request, placed, onStep, doubts: [...omissions(replay, setup), ...placed.doubts] });
  });
}

/** The user's own flags and variables come last, and win. */
export function setupFor({ goTestFlags, env }: Replay, own: GoSetup): GoSetup {
  return {
    ...own,
    goTestFlags: [...goTestFlags, ...own.goTestFlags],
    env: { ...Object.fromEntries(env.map(splitVariable)), ...own.env },
  };
}

export function buildOptionsFor(replay: Replay, context: Pick<Context, "signal" | "instrument">): BuildOptions {
  // A statement that a person chose may be one that gets no site otherwise.
  const chosen = replay.choices.filter(({ chosen }) => chosen).map((choice) => choice.package.replace(/_test$/, ""));
  return {
    signal: context.signal,
    instrument: [...replay.instrument, ...context.instrument],
    ...(chosen.length > 0 && { everyStatement: chosen }),
  };
}

function omissions({ omitted }: Replay, { goTestFlags, env }: GoSetup): Doubt[] {
  const given = [...goTestFlags.map((flag) => `-${flagNameOf(flag)}`), ...Object.keys({ ...process.env, ...env })];
  const names = omitted.filter((name) => !given.includes(name));
  return names.length > 0 ? [{ kind: "settings-omitted", names }] : [];
}
