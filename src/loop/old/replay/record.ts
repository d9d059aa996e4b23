// From a measured schedule to a replay, and from a replay to what a person is shown.

import { distinctFlakes } from "../../../core/identity/flakeMap";
import { signatureOf } from "../../../core/identity/signature";
import { baseName } from "../../../core/log/text";
import type { Failure } from "../../../core/model";
import { maskSecrets } from "../../../core/secrets/mask";
import { sortFlags } from "../../build/flags";
import { isAllowedVariable, storableFlags } from "../../replay/allowed";
import type { Tally } from "../../statistics";
import type { LateSite, ReplaySummary } from "../events";
import type { Harness, Run, Schedule, Site, Target } from "../model";
import { settingOf, undelayedMillis, waitedMillis } from "../schedules";
import { anchorOf, sourceLines } from "./anchor";
import { isPackagePattern, MOST_DELAYS, REPLAY_VERSION, type Replay } from "./file";
import { causeOf, describeHere, describeReplay } from "./sentences";

const LONGEST_MESSAGE = 500;
const MOST_SIGNATURES = 5;

/** A schedule, and how it did on fresh runs. */
export interface Measured extends Tally {
  schedule: Schedule;
  /** Runs that failed, under `schedule` where there are any. Never empty. */
  samples: Run[];
  /** How long the quickest passing run took, where that is known. */
  plainMillis?: number;
  delaysRuledOut?: true;
  /** Set where a person chose the sites. */
  chosen?: true;
}

export function recordReplay(measured: Measured, target: Target, harness: Harness): Replay {
  const { schedule, samples, hits, tries, chosen } = measured;
  const delays = schedule.delays.slice(0, MOST_DELAYS);
  const inheritedTags = (target.env.GOFLAGS ?? process.env.GOFLAGS ?? "").match(/(?<!\S)--?tags=\S+/g) ?? [];
  const flags = storableFlags([...inheritedTags, ...target.goTestFlags]);
  const variables = Object.entries(target.env);
  const failures = samples.flatMap((run) => run.failures);
  const signatures = distinctFlakes(failures).map(signatureOf);
  const plainMillis = Math.min(measured.plainMillis ?? plainMillisOf(harness), ...samples.map(undelayedMillis));
  const linesOf = sourceLines();
  return {
    format: "flakelens-replay",
    version: REPLAY_VERSION,
    package: harness.importPath,
    run: target.run || sortFlags(target.goTestFlags).run,
    goTestFlags: flags.kept,
    env: variables.filter((pair) => isAllowedVariable(...pair)).map((pair) => pair.join("=")),
    omitted: [...flags.omitted, ...variables.filter((pair) => !isAllowedVariable(...pair)).map(([name]) => name)],
    instrument: target.instrument.filter(isPackagePattern),
    race: harness.race,
    ...settingOf(schedule),
    neighbours: schedule.neighbours ?? [],
    delays: delays.map(({ site, pass, micros }) => ({
      ...anchorOf(site, harness.moduleRoot, linesOf),
      chosen,
      pass,
      passes: mostPasses(site, [...samples, harness.firstRun]),
      micros: Math.round(micros),
    })),
    delaysRuledOut: measured.delaysRuledOut,
    hits,
    tries,
    failure: failures[0] && outline(failures[0]),
    signatures: signatures.slice(0, MOST_SIGNATURES),
    plainMillis: Math.round(plainMillis),
    waitedMillis: Math.round(Math.min(...samples.map((run) => waitedMillis(run, plainMillis)))),
  };
}

/** The first run says how long the test takes, unless it hung. */
export function plainMillisOf({ firstRun }: Harness): number {
  return firstRun.timedOut ? 0 : firstRun.millis;
}

export function mostPasses(site: Site, runs: Run[]): number {
  const counts = runs.flatMap((run) => [run.passes.get(site.id) ?? 0, injectionAt(site, run)?.passes ?? 0]);
  return counts.reduce((a, b) => Math.max(a, b), 0);
}

export function summarise(replay: Replay, file: string, sites: LateSite[]): ReplaySummary {
  const { hits, tries, neighbours } = replay;
  return {
    file,
    cause: causeOf(replay),
    hits,
    tries,
    sites,
    neighbours,
    summary: describeReplay(replay),
    recipe: replay,
  };
}

/** `schedule` holds the delays of `replay`, in its order, at today's sites. */
export function lateSitesOf(replay: Replay, schedule: Schedule, runs: Run[]): LateSite[] {
  return schedule.delays.slice(0, replay.delays.length).map(({ site, pass, micros }, index) => {
    const { file, line, position, func, statement } = site;
    const stack = runs.map((run) => injectionAt(site, run)?.stack ?? []).find((frames) => frames.length > 0) ?? [];
    return { file, line, position, func, statement, pass, micros, stack, sentence: describeHere(replay, index) };
  });
}

function injectionAt(site: Site, run: Run): Run["injections"][number] | undefined {
  return run.injections.find((injection) => injection.site.id === site.id);
}

function outline({ kind, test, message, location }: Failure): Replay["failure"] {
  return {
    kind,
    test,
    message: maskSecrets(message.slice(0, 4 * LONGEST_MESSAGE)).slice(0, LONGEST_MESSAGE),
    location: location && { file: baseName(location.file), line: location.line },
  };
}
