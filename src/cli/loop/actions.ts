// From each command's flags to the engine, and from its result to an answer.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Failure } from "../../core/model";
import { UserError } from "../../core/userError";
import { type Guess, tryGuesses } from "../../loop/guess";
import { type LoopOptions, loop } from "../../loop/loop";
import { repeat } from "../../loop/repeat";
import { readReplay } from "../../loop/replay/file";
import { keepReplay } from "../../loop/replay/keep";
import { exportPatch } from "../../loop/replay/patch";
import { runReplay } from "../../loop/replay/play";
import { maskedDocument } from "../../loop/shards/masking";
import { merge } from "../../loop/shards/merge";
import { readShards } from "../../loop/shards/read";
import { verify } from "../../loop/verify/verify";
import { screenOf } from "../explain/screen";
import type { OutputFlags } from "../sweep/present";
import { debugAction } from "../why/debug";
import { argumentsFor, huntedIn } from "./hunt";
import { loopErrorJson, loopJson, repeatJson, replayJson, verifyJson } from "./json";
import { atMostOne, theReplay } from "./operands";
import { type CommonFlags, settingsOf, splitWords } from "./options";
import { inSession, type Session } from "./session";
import { secretsOfShard } from "./shardSecrets";
import {
  describeLoop,
  describeMerged,
  describeRepeated,
  describeReplayed,
  describeVerified,
  verdictMarkdown,
} from "./terminal";

interface LimitFlags extends CommonFlags {
  maxTime?: number;
  maxRuns?: number;
}

interface LoopFlags extends LimitFlags, Pick<LoopOptions, "seed" | "shard" | "shrink" | "save" | "neighbours"> {
  run?: string;
  hunt?: string;
  huntFromParent?: boolean;
  rate?: boolean;
  plain?: boolean;
  delay?: Guess[];
}

/** Shards must share a seed to be sure of not overlapping. */
const SEED_OF_SHARDS = 1;

export function loopAction(words: string[], flags: LoopFlags): Promise<void> {
  const { operands, goTestFlags, json } = splitWords(words, flags);
  const { shard } = flags;
  const secrets = shard && secretsOfShard(flags);
  const shown = (document: object): object => (secrets ? maskedDocument(document, secrets) : document);
  return inSession({ json, errorJson: (message) => shown(loopErrorJson(message, { shard })) }, async (session) => {
    const named = atMostOne(operands, "package");
    const hunted = await huntedBy(flags, session);
    const given = argumentsFor(hunted, { package: named, run: flags.run, goTestFlags });
    const context = { ...session, ...settingsOf(flags, given.goTestFlags) };
    const test = { package: given.package, run: given.run };
    const options: LoopOptions = {
      ...{ hunted, shard, maxMillis: flags.maxTime, maxRuns: flags.maxRuns, shrink: flags.shrink },
      seed: flags.seed ?? (shard && SEED_OF_SHARDS),
      neighbours: flags.neighbours,
      shuffleSeed: given.shuffleSeed,
      plain: flags.plain ?? false,
      rate: flags.rate ?? false,
      save: flags.save && resolve(flags.save),
    };
    const result = await (flags.delay
      ? tryGuesses(test, flags.delay.map(atRealPath), options, context)
      : loop(test, options, context)
    ).catch(async (error: unknown) => {
      const { withWhyNoMatch } = await import("../../loop/sweep/scope");
      throw await withWhyNoMatch(error, test, context, process.send ? "editor" : "terminal");
    });
    return {
      exitCode: result.outcome === "failed" ? 1 : 0,
      event: { type: "loopResult", result },
      json: () => shown(loopJson(result, { run: given.run, shard })),
      text: () => describeLoop(result, hunted !== undefined, screenOf()),
    };
  });
}

export function replayAction(
  words: string[],
  flags: CommonFlags & { count: number; patch?: boolean; debug?: boolean },
): Promise<void> {
  if (flags.debug) return debugAction(words, flags);
  const { operands, goTestFlags, json } = splitWords(words, flags);
  return inSession({ json }, async (session) => {
    const replay = await readReplay(theReplay(operands));
    const context = { ...session, ...settingsOf(flags, goTestFlags) };
    if (flags.patch) {
      const { patch, moduleRoot } = await exportPatch(replay, context);
      return { exitCode: 0, event: { type: "patch", patch, moduleRoot }, json: () => ({ patch }), text: () => patch };
    }
    const result = await runReplay(replay, flags.count, context);
    return {
      exitCode: result.failed > 0 ? 1 : 0,
      event: { type: "replayResult", result },
      json: () => replayJson(result),
      text: () => describeReplayed(result, screenOf()),
    };
  });
}

export function verifyAction(
  words: string[],
  flags: LimitFlags & { markdown?: boolean; neighbours?: boolean },
): Promise<void> {
  const { operands, goTestFlags, json } = splitWords(words, flags);
  return inSession({ json }, async (session) => {
    const replay = await readReplay(theReplay(operands));
    const options = { maxMillis: flags.maxTime, neighbours: flags.neighbours };
    const result = await verify(replay, options, { ...session, ...settingsOf(flags, goTestFlags) });
    return {
      exitCode: result.verdict === "fixed" ? 0 : 1,
      event: { type: "verifyResult", result },
      json: () => verifyJson(result),
      text: () => (flags.markdown ? verdictMarkdown(result) : describeVerified(result, screenOf())),
    };
  });
}

export function repeatAction(command: string[], flags: LimitFlags): Promise<void> {
  return inSession({ json: flags.json, errorJson: loopErrorJson }, async (session) => {
    const result = await repeat(command, {
      ...flags,
      cwd: process.cwd(),
      env: Object.fromEntries(flags.env ?? []),
      signal: session.signal,
      maxMillis: flags.maxTime,
      onProgress: ({ runs, seconds }) =>
        session.onEvent({
          test: { package: command[0] ?? "" },
          type: "searching",
          runs,
          failed: 0,
          seconds,
          runsPerSecond: runs / seconds,
          strategy: command[0] ?? "",
        }),
    });
    return {
      exitCode: result.outcome === "failed" ? 1 : 0,
      json: () => repeatJson(result),
      text: () => describeRepeated(result, result.lastLines, screenOf()),
    };
  });
}

export async function mergeAction(paths: string[], flags: OutputFlags): Promise<void> {
  // Outside the session, which would hold Ctrl-C back while standard input is awaited.
  const { results, sweeps, notes } = await readShards(paths);
  if (sweeps.length > 0) return (await import("../sweep/actions")).mergeSweepsAction(sweeps, notes, flags);
  const { format = "text" } = flags;
  if (format !== "text" && format !== "json") throw new UserError(`--format ${format} is for the results of a sweep.`);
  return inSession({ json: flags.json || format === "json" }, async () => {
    const merged = merge(results);
    merged.notes.push(...notes);
    const { replay: recipe, outcome, complete } = merged;
    const file = recipe && (await keepReplay(recipe, flags.save && resolve(flags.save)));
    return {
      exitCode: outcome === "failed" ? 1 : complete ? 0 : 2,
      json: () => ({ ...merged, replay: recipe && { file, hits: recipe.hits, tries: recipe.tries, recipe } }),
      text: () => describeMerged(merged, file, screenOf()),
    };
  });
}

function atRealPath(guess: Guess): Guess {
  if (!existsSync(guess.file)) throw new UserError(`Cannot delay ${guess.file}: there is no such file.`);
  return { ...guess, file: realpathSync(guess.file) };
}

async function huntedBy(
  { hunt, huntFromParent, run }: LoopFlags,
  { hunted, signal }: Session,
): Promise<Failure | undefined> {
  if (hunt) return huntedIn(hunt, run, signal);
  if (!huntFromParent) return undefined;
  if (!process.send)
    throw new UserError("--hunt-from-parent is for a program that forks this one.", { hint: "Use --hunt LOG." });
  const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  return Promise.race([hunted, stopped]);
}
