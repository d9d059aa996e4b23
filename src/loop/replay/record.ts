// From a shrunk failure to a replay, and from a replay to the lines that a person is shown.
import { distinctFlakes } from "../../core/identity/flakeMap";
import { sameFlake } from "../../core/identity/same";
import type { Signature } from "../../core/identity/signature";
import { signatureToStore } from "../../core/identity/stored";
import { baseName } from "../../core/log/text";
import type { Failure } from "../../core/model";
import { masked, secretsPrintedIn } from "../../core/secrets/mask";
import type { Binary, GoSetup } from "../build/model";
import { causeOf } from "../choices/kinds";
import type { Point, Site } from "../choices/model";
import type { ForcedSite, ReplaySummary } from "../results";
import { type Conditions, mostPasses, type Passes, type Run, type Scenario } from "../scenario";
import type { Shrunk } from "../shrink/shrink";
import { isAllowedVariable, storableFlags } from "./allowed";
import { anchorOf, sourceLines } from "./anchor";
import {
  isPackagePattern,
  LONGEST_DELAY_MICROS,
  MOST_CHOICES,
  MOST_SIGNATURES,
  REPLAY_VERSION,
  type Replay,
  type StoredPoint,
} from "./file";
import { causeOfReplay, describeHere, describeLimitHere, describeReplay } from "./sentences";

const LONGEST_MESSAGE = 500;
/** A failing run that takes less than this beyond its stalls has not waited for anything. */
const SHORTEST_WAIT_MILLIS = 30;

/** What a replay holds that the runs do not tell. */
export interface Origin extends Pick<GoSetup, "goTestFlags" | "env"> {
  instrument: string[];
  /** Every failure that the search saw. `verify` lists the other kinds, and does not hold them against a fix. */
  failuresSeen?: Failure[];
  /** With paths from the module's root. */
  order?: Replay["order"];
  /** The digest of the code. */
  code?: string;
  /** Set where a person chose the sites. */
  chosen?: true;
}

export function recordReplay(shrunk: Shrunk, origin: Origin): Replay {
  const { scenario, samples, failure, hits, tries, control, baseline, isolatedFrom } = shrunk;
  const { binary, settings, timing } = baseline.harness;
  const inheritedTags = (origin.env.GOFLAGS ?? process.env.GOFLAGS ?? "").match(/(?<!\S)--?tags=\S+/g) ?? [];
  const flags = storableFlags([...inheritedTags, ...origin.goTestFlags, ...(settings.flags ?? [])]);
  const variables = Object.entries(origin.env);
  const passes = mostPasses(samples, baseline.passes);
  const own = distinctFlakes([failure, ...companionsOf(failure, samples)]);
  const seen = distinctFlakes([...(origin.failuresSeen ?? []), ...shrunk.failuresSeen]);
  const others = seen.filter((each) => !own.some((known) => sameFlake(known, each)));
  const secrets = [origin.env, { ...process.env }, secretsPrintedIn(samples[0]?.output ?? "")];
  const toStore = (each: Failure): Signature => signatureToStore(each, secrets);
  return {
    format: "flakelens-replay",
    version: REPLAY_VERSION,
    package: binary.importPath,
    ...(isolatedFrom ? { run: isolatedFrom.run, only: settings.run } : { run: settings.run }),
    goTestFlags: flags.kept,
    env: variables.filter((pair) => isAllowedVariable(...pair)).map((pair) => pair.join("=")),
    omitted: [...flags.omitted, ...variables.filter((pair) => !isAllowedVariable(...pair)).map(([name]) => name)],
    instrument: origin.instrument.filter(isPackagePattern),
    race: binary.race,
    leaks: settings.leaks || undefined,
    ...storedScenario(shrunk, binary, passes, origin.chosen),
    unproven: (scenario.choices.length > 0 && !control) || undefined,
    allTried: shrunk.allTried,
    ...{ hits, tries, control },
    failure: outline(masked(failure, secrets)),
    signatures: own.slice(0, MOST_SIGNATURES).map(toStore),
    otherSignatures: others.slice(0, MOST_SIGNATURES).map(toStore),
    plainMillis: Math.round(timing.runMillis),
    waitedMillis: Math.round(Math.min(...samples.map((run) => waitedInVain(run, timing.runMillis)))),
    code: origin.code,
    order: origin.order,
  };
}

/** The part of a replay that says what to force, with an anchor for each site. */
export function storedScenario(
  { scenario, limit, leastMicros }: Pick<Shrunk, "scenario" | "limit" | "leastMicros">,
  { module }: Binary,
  passes: Passes,
  chosen?: true,
): Pick<Replay, keyof Conditions | "choices" | "limit"> {
  const linesOf = sourceLines();
  const stored = ({ site, pass }: Point): StoredPoint => ({
    ...anchorOf(site, module.root, linesOf),
    ...{ chosen, pass, passes: passes.get(site.id) ?? 0 },
  });
  const { gomaxprocs, neighbours = [], shuffleSeed, contention, lingers } = scenario;
  return {
    ...{ gomaxprocs, neighbours, shuffleSeed, contention: contention || undefined, lingers: lingers || undefined },
    choices: scenario.choices.slice(0, MOST_CHOICES).map((choice, index) => ({
      kind: choice.kind,
      ...stored(choice),
      micros: Math.min(LONGEST_DELAY_MICROS, Math.round(choice.micros)),
      leastMicros: leastMicros?.[index],
      others: choice.others.map(stored),
      settings: choice.settings,
    })),
    limit: limit && anchorOf(limit, module.root, linesOf),
  };
}

/** `file` is where the replay is kept. */
export function summarise(replay: Replay, file: string, { scenario, samples, limit }: Shrunk): ReplaySummary {
  const { hits, tries, control, neighbours } = replay;
  return {
    ...{ file, cause: causeOfReplay(replay), hits, tries, control },
    sites: forcedSitesOf(replay, { scenario, limit }, samples),
    neighbours,
    summary: describeReplay(replay),
    recipe: replay,
  };
}

/** `scenario` holds the choices of `replay`, in its order, at today's sites. */
export function forcedSitesOf(
  replay: Replay,
  { scenario, limit }: { scenario: Scenario; limit?: Site },
  runs: Run[],
): ForcedSite[] {
  if (replay.unproven) return [];
  const placeOf = ({ file, line, position, func, statement }: Site): Pick<Site, keyof Site & keyof ForcedSite> => ({
    ...{ file, line, position, func, statement },
  });
  const sites = scenario.choices.slice(0, replay.choices.length).map((choice, index): ForcedSite => {
    const { kind, site, pass, micros, others } = choice;
    const stacks = runs.map(({ observed }) => observed.effects[index]?.stack ?? []);
    return {
      ...{ kind, cause: causeOf([choice]) ?? "schedule", ...placeOf(site), pass, micros },
      others: others.map(({ site: { file, line, statement } }) => ({ file, line, statement })),
      stack: stacks.find((frames) => frames.length > 0) ?? [],
      sentence: describeHere(replay, index),
    };
  });
  if (!limit) return sites;
  const unforced = { pass: 1, micros: 0, others: [], stack: [] };
  return [
    { kind: "limit", cause: "deadline", ...placeOf(limit), ...unforced, sentence: describeLimitHere(replay) },
    ...sites,
  ];
}

/** What fails in the same test whenever `failure` does is a further symptom of the one flake. */
function companionsOf(failure: Failure, samples: Run[]): Failure[] {
  return (samples[0]?.failures ?? []).filter(
    (each) =>
      each.test === failure.test && samples.every((run) => run.failures.some((other) => sameFlake(other, each))),
  );
}

/** How long a failing run waited for something that never came, which is about the test's own timeout. Otherwise 0. */
function waitedInVain({ millis, observed }: Run, plainMillis: number): number {
  const waited = millis - plainMillis - observed.stalledMillis;
  return waited >= Math.max(SHORTEST_WAIT_MILLIS, 2 * observed.stalledMillis) ? waited : 0;
}

function outline({ kind, test, message, location }: Failure): Replay["failure"] {
  return {
    ...{ kind, test, message: message.slice(0, LONGEST_MESSAGE) },
    location: location && { file: baseName(location.file), line: location.line },
  };
}
