// The command that runs one batch.
import { writeFileSync } from "node:fs";
import { quoteRegExp } from "../../core/reproduce";
import type { Binary } from "../build/model";
import type { Plan } from "../choices/model";
import { formatPlan, PLAN_VARIABLE } from "./hookProtocol";
import type { Batch, RunSettings } from "./model";
import { type Environment, variableOf, withVariables } from "./platform";
import { Scratch } from "./scratch";

/** The default of `go test`, which a test can see through `t.Deadline`. */
const GO_TEST_TIMEOUT_MILLIS = 600_000;

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
}

export function commandFor({ binary, settings, plans }: Batch, variables: Environment): Command {
  const { path, env } = binary.launch;
  const gomaxprocs = settings.gomaxprocs ?? binary.asked.gomaxprocs[0];
  return {
    program: path,
    args: argumentsOf(binary, settings, plans.length),
    cwd: binary.directory,
    env: withVariables(env, {
      PWD: binary.directory,
      // Otherwise a passing process sleeps for a second at its exit. The user's options come last and win.
      GORACE: ["atexit_sleep_ms=0", variableOf(env, "GORACE")].filter(Boolean).join(" "),
      ...(gomaxprocs && { GOMAXPROCS: String(gomaxprocs) }),
      ...variables,
    }),
  };
}

/** For a debugger to start: one run with no time limit and no watcher. `dispose` removes the plan's file. */
export function prepareLaunch(binary: Binary, settings: RunSettings, plan: Plan): Command & { dispose(): void } {
  const scratch = new Scratch();
  const planPath = scratch.newPath();
  const limitMillis = Number.POSITIVE_INFINITY;
  writeFileSync(planPath, formatPlan({ plans: [plan], limitMillis, debugging: true }));
  const batch = { binary, settings: { ...settings, limitMillis }, plans: [plan] };
  return { ...commandFor(batch, { [PLAN_VARIABLE]: planPath }), dispose: scratch.remove };
}

/** Whether one process can make several runs. */
export function canRepeat({ ginkgo, instrumentingError, tests }: Binary): boolean {
  return !ginkgo && instrumentingError === undefined && tests.length > 0;
}

function argumentsOf(binary: Binary, settings: RunSettings, runs: number): string[] {
  const { limitMillis, neighbours = [], shuffleSeed, verbose, lingers } = settings;
  const run = settings.run ?? binary.asked.run;
  // A `|` outside parentheses separates whole patterns, each with its own subtest parts.
  const pattern = run && [run, ...neighbours.map((name) => `^${quoteRegExp(name)}$`)].join("|");
  const timeout = limitMillis + (binary.instrumentingError === undefined ? GO_TEST_TIMEOUT_MILLIS : 0);
  const overriding = [
    ...(shuffleSeed ? [`-test.shuffle=${shuffleSeed}`] : []),
    ...(verbose ? ["-test.v=true"] : []),
    ...(settings.flags ?? []),
  ];
  return [
    "-test.paniconexit0",
    `-test.timeout=${Number.isFinite(timeout) ? `${Math.ceil(timeout)}ms` : 0}`,
    // The hook lingers in one more round, whose tests it skips.
    `-test.count=${runs + (lingers && canRepeat(binary) ? 1 : 0)}`,
    ...(pattern ? [`-test.run=${pattern}`] : []),
    ...overriding,
    // The user's come last, since the flag package stops at the first word that is no flag.
    ...withoutFlags(binary.launch.flags, new Set(overriding.map(nameOf))),
  ];
}

function withoutFlags(words: string[], names: Set<string>): string[] {
  const isDropped = (word = ""): boolean => word.startsWith("-") && names.has(nameOf(word));
  const isValueOfDropped = (word: string, before = ""): boolean =>
    !word.startsWith("-") && isDropped(before) && !before.includes("=");
  return words.filter((word, at) => !isDropped(word) && !isValueOfDropped(word, words[at - 1]));
}

function nameOf(flag: string): string {
  return flag.replace(/^--?|=.*/gs, "");
}
