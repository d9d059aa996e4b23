// Delay Here: tests a person's own idea of where the window is.
import { basename } from "node:path";
import { count as counted } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { describeMicros } from "../quantities";
import { keepLog } from "../store";
import { type Context, withHarness } from "./context";
import type { LoopResult } from "./events";
import { factsOf, type LoopOptions, replayOf } from "./loop";
import type { Delay, Harness, Target } from "./model";
import { play } from "./replay/play";
import { failsLike, MOST_LATE_PASSES } from "./schedules";

export interface Guess extends Omit<Delay, "site"> {
  /** Absolute. */
  file: string;
  line: number;
}

const DEFAULT_RUNS = 20;

export function tryGuesses(
  target: Target,
  guesses: Guess[],
  { maxRuns, maxMillis, save }: Pick<LoopOptions, "maxRuns" | "maxMillis" | "save">,
  context: Context,
): Promise<LoopResult> {
  const { signal, report } = context;
  return withHarness(target, context, { extraSites: guesses }, async (harness) => {
    const schedule = { delays: guesses.map((guess) => delayFor(guess, harness)) };
    const strategy = guesses.map((guess) => `${describeMicros(guess.micros)} at ${placeOf(guess)}`).join(", ");
    const started = performance.now();
    const elapsed = (): number => (performance.now() - started) / 1000;
    let hits = 0;
    const { runs, failed, samples, reach } = await play(harness, [schedule], {
      count: maxRuns ?? (maxMillis ? Number.POSITIVE_INFINITY : DEFAULT_RUNS),
      signal,
      onRun: (run, { runs, failed, samples: [first] }) => {
        if (first && failsLike(run, first.failures)) hits++;
        report({ type: "searching", runs, failed, seconds: elapsed(), runsPerSecond: runs / elapsed(), strategy });
        return maxMillis && elapsed() * 1000 > maxMillis ? "stop" : undefined;
      },
    });
    if (runs === 0) signal.throwIfAborted();

    const facts = factsOf(harness);
    for (const [at, { site, pass }] of schedule.delays.entries()) {
      const [passes, place] = [reach.passesOf(site), placeOf(guesses[at] ?? site)];
      if (passes < (pass === "every" ? 1 : pass)) {
        const reached = passes === 0 ? "never reached" : `never reached pass ${pass} of`;
        throw new UserError(`In ${counted(runs, "run")} the test ${reached} ${place}, so nothing was delayed there.`);
      }
      if (pass === "every" && passes > MOST_LATE_PASSES) {
        facts.notes.push(`${place} was passed ${passes} times in a run, and only the first passes were delayed.`);
      }
    }
    const counts = { runs, failed, plain: { failed: 0, runs: 0 } };
    const result = {
      ...facts,
      ...counts,
      seconds: elapsed(),
      seed: 0,
      rates: [],
      cancelled: signal.aborted || undefined,
    };
    const [first] = samples;
    if (!first) return { ...result, outcome: "passed", failures: [] };
    if (failed > hits) result.notes.push(`${counted(failed - hits, "run")} failed in another way.`);
    const alike = samples.filter((run) => failsLike(run, first.failures));
    return {
      ...result,
      outcome: "failed",
      log: await keepLog(first),
      failures: first.failures,
      neededDelays: true,
      replay: await replayOf({ schedule, samples: alike, hits, tries: runs, chosen: true }, target, harness, save),
    };
  });
}

function delayFor(guess: Guess, harness: Harness): Delay {
  const site = harness.extraSite(guess.file, guess.line);
  if (site) return { site, pass: guess.pass, micros: guess.micros };
  throw new UserError(`There is no statement to delay at ${placeOf(guess)} in the build of ${harness.importPath}.`, {
    hint: ["Choose a line inside a function. For a dependency, add --instrument.", ...harness.notes].join(" "),
  });
}

function placeOf({ file, line }: Pick<Guess, "file" | "line">): string {
  return `${basename(file)}:${line}`;
}
