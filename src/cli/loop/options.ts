// The flags that the loop's commands share, and how their values are read.
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { RE2JS } from "re2js";
import type { Context } from "../../loop/context";
import type { Guess } from "../../loop/guess";
import { parseDuration } from "../../loop/quantities";
import { LONGEST_DELAY_MICROS, splitVariable } from "../../loop/replay/file";
import { MOST_SHARDS } from "../../loop/shards/document";

export interface CommonFlags {
  json?: boolean;
  workers?: number;
  runTimeout?: number;
  ignore?: { test(output: string): boolean };
  env?: [string, string][];
  go?: string;
  instrument?: string[];
  delayBudget?: number;
  leaks?: boolean;
}

/** Node's timers overflow beyond this, at about 24 days. */
const LONGEST_MILLIS = 2 ** 31 - 1;
const MOST_WORKERS = 4096;

export function addRunOptions(command: Command, defaultWorkers: string): Command {
  return command
    .option("--workers <N>", `how many processes run at once (default: ${defaultWorkers})`, whole(1, MOST_WORKERS))
    .option("--run-timeout <DURATION>", "end a run that takes longer, with a goroutine dump", duration)
    .option("--ignore <REGEXP>", "leave out failures whose output matches", goRegExp)
    .option("--env <NAME=VALUE>", "set a variable for the test; may be repeated", repeated(variable))
    .option("--json", "print one JSON document");
}

export function addBuildOptions(command: Command): Command {
  return addRunOptions(command, "one for each core")
    .option("--instrument <PATTERN>", "also force choices in these dependencies; may be repeated", repeated(String))
    .option("--go <PATH>", "the go program (default: go)");
}

export function settingsOf(flags: CommonFlags, goTestFlags: string[]): Omit<Context, "signal" | "onEvent"> {
  const { workers, runTimeout, ignore, delayBudget, leaks, go = "go", env = [], instrument = [] } = flags;
  // Tests run in other directories, so a relative path would not hold.
  const program = /[\\/]/.test(go) ? resolve(go) : go;
  return {
    setup: { cwd: process.cwd(), go: program, goTestFlags, env: Object.fromEntries(env) },
    limits: { workers, runTimeout, ignore, budgetMillis: delayBudget },
    instrument,
    leaks,
  };
}

/** Only `--` lets a word with a dash through, so the first such word begins the flags of `go test`. */
export function splitWords(
  words: string[],
  flags: CommonFlags,
): { operands: string[]; goTestFlags: string[]; json: boolean } {
  const first = words.findIndex((word) => word.startsWith("-"));
  const passed = first < 0 ? [] : words.slice(first);
  // Scripts append --json to a whole command, and `go test -json` would mean nothing here.
  const trailing = passed.at(-1) === "--json";
  return {
    operands: first < 0 ? words : words.slice(0, first),
    goTestFlags: trailing ? passed.slice(0, -1) : passed,
    json: trailing || flags.json === true,
  };
}

export function duration(text: string): number {
  const millis = parseDuration(text);
  if (!millis || millis > LONGEST_MILLIS)
    throw new InvalidArgumentError("Give a duration such as 500ms, 20s or 1h30m.");
  return millis;
}

export function delayLength(text: string): number {
  const millis = duration(text);
  if (millis * 1000 > LONGEST_DELAY_MICROS) throw new InvalidArgumentError("A delay can be one minute at most.");
  return millis;
}

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function shard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError("Give I/N, with I from 1 to N: 3/8 is the third of eight shards.");
}

export function guess(text: string): Guess {
  const [, file, line, pass, length] = /^(.+):([1-9]\d{0,8})(?:#([1-9]\d{0,8}))?=([^=]+)$/.exec(text) ?? [];
  if (!file || !length)
    throw new InvalidArgumentError("Give FILE:LINE=500ms, or FILE:LINE#2=500ms for the second pass.");
  const micros = Math.ceil(delayLength(length) * 1000);
  return { file: resolve(file), line: Number(line), pass: pass ? Number(pass) : "every", micros };
}

export function repeated<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function variable(text: string): [string, string] {
  if (!/^[^=]+=/.test(text)) throw new InvalidArgumentError("Give NAME=VALUE.");
  return splitVariable(text);
}

function goRegExp(text: string): { test(output: string): boolean } {
  try {
    const pattern = RE2JS.compile(text);
    return { test: (output) => pattern.matcher(output).find() };
  } catch (error) {
    throw new InvalidArgumentError(`It is no Go regexp: ${(error as Error).message}.`);
  }
}
