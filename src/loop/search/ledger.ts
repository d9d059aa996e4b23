// What searches of one test have seen. It outlives a search, so that one with another binary can go on with it.
import { FlakeMap } from "../../core/identity/flakeMap";
import { sameFlake } from "../../core/identity/same";
import { signatureOf } from "../../core/identity/signature";
import type { Failure } from "../../core/model";
import type { Leak } from "../detectors/model";
import type { Doubt } from "../doubts";
import type { Interference } from "../results";
import { detectorOf, effectiveScenario, hasConditions, type Run, type Scenario } from "../scenario";
import type { Baseline } from "./baseline";

/** One kind of failure. */
export interface Sighting {
  fingerprint: string;
  failure: Failure;
  wanted: boolean;
  /** The occurrence that needed least help, and those of its choices that took effect. */
  run: Run;
  scenario: Scenario;
  /** What was forced in a few other occurrences. */
  otherWays: Scenario[];
  /** Of the binary that made `run`. */
  baseline: Baseline;
  count: number;
  /** How many of `count` were runs with nothing forced. */
  plainCount: number;
  doubts: Doubt[];
}

export interface Counts {
  /** Runs that count: void ones and those that confirm a failure are left out. */
  runs: number;
  /** Runs with a wanted failure. */
  failed: number;
  /** The share of both with nothing forced. */
  plain: { runs: number; failed: number };
  /** Of searching. */
  millis: number;
}

export interface LedgerOptions {
  /** The failure to hunt for. Any other is listed, and the search goes on. */
  wanted?(failure: Failure, run: Run): boolean;
  /** Called at the first occurrence of each kind of failure, wanted or not. */
  onSighting?(sighting: Sighting): void;
}

type Uncounted = Extract<Doubt, { kind: "runs-not-counted" }>["why"];

/** Bounds memory where each failure is a kind of its own. */
const MAX_SIGHTINGS = 50;
const MOST_OTHER_WAYS = 8;

export class Ledger {
  readonly counts: Counts = { runs: 0, failed: 0, plain: { runs: 0, failed: 0 }, millis: 0 };
  passed = 0;
  /** The first wanted failure, and the counts when it came. */
  found: { sighting: Sighting; counts: Counts } | undefined;
  interference: (Omit<Interference, "log"> & { run: Run })[] = [];
  /** The failures of other tests that ran in the test's process. */
  readonly neighbourFailures: Failure[] = [];
  private readonly kinds = new FlakeMap<Sighting>();
  private readonly uncounted = new Map<Uncounted, number>();
  private readonly suspicionByPlace = new Map<string, Leak>();

  constructor(private readonly options: LedgerOptions = {}) {}

  /** In the order in which they came. */
  get sightings(): Sighting[] {
    return this.kinds.values();
  }

  get suspicions(): Leak[] {
    return [...this.suspicionByPlace.values()];
  }

  get uncountedRuns(): number {
    return [...this.uncounted.values()].reduce((a, b) => a + b, 0);
  }

  get doubts(): Doubt[] {
    return Array.from(this.uncounted, ([why, runs]) => ({ kind: "runs-not-counted", why, runs }));
  }

  wants(failure: Failure, run: Run): boolean {
    return this.options.wanted?.(failure, run) ?? true;
  }

  /** The failure of the run that has yet to be confirmed, if there is one and there is room for it. */
  newFailureOf(run: Run): Failure | undefined {
    const unknown = run.failures.filter((failure) => !this.kinds.get(signatureOf(failure)));
    const wanted = unknown.find((failure) => this.wants(failure, run));
    if (this.kinds.size < MAX_SIGHTINGS) return wanted ?? unknown[0];
    return this.found ? undefined : wanted;
  }

  countPass(run: Run): void {
    this.countRun(run);
    this.passed++;
    for (const leak of run.suspicions ?? []) {
      const place = JSON.stringify([leak.at, leak.createdAt]);
      if (this.suspicionByPlace.size < MAX_SIGHTINGS) this.suspicionByPlace.set(place, leak);
    }
  }

  /** `doubts` are about the run's new failures. */
  countFailure(run: Run, baseline: Baseline, doubts: Doubt[] = []): void {
    this.countRun(run);
    // A run is plain only if no choice was planned, as for passing runs. Otherwise the plain rate would be too high.
    const plain = Number(run.scenario.choices.length === 0);
    if (run.failures.some((failure) => this.wants(failure, run))) {
      this.counts.failed++;
      this.counts.plain.failed += plain;
    }
    const occurrence = { run, scenario: effectiveScenario(run), baseline };
    const counted = new Set<Sighting>();
    for (const failure of run.failures) {
      const wanted = this.wants(failure, run);
      const known = this.kinds.get(signatureOf(failure));
      if (!known && this.kinds.size >= MAX_SIGHTINGS && (this.found || !wanted)) continue;
      const sighting = this.kinds.getOrAdd(signatureOf(failure), (fingerprint) => ({
        ...{ fingerprint, failure, wanted, ...occurrence, count: 0, plainCount: 0, doubts, otherWays: [] },
      }));
      if (counted.has(sighting)) continue;
      counted.add(sighting);
      sighting.count++;
      sighting.plainCount += plain;
      sighting.wanted ||= wanted;
      if (known) addOccurrence(sighting, { failure, ...occurrence });
      if (known) sighting.doubts = sighting.doubts.filter(({ kind }) => kind !== "unrepeated");
      if (wanted) this.found ??= { sighting, counts: structuredClone(this.counts) };
      if (!known) this.options.onSighting?.(sighting);
      // The failure is now confirmed, so it is no longer blamed on a second run or on the test's own copy.
      this.interference = this.interference.filter((each) => !sameFlake(each.failure, failure));
    }
  }

  leaveOut(why: Uncounted): void {
    this.uncounted.set(why, (this.uncounted.get(why) ?? 0) + 1);
  }

  private countRun({ scenario }: Run): void {
    this.counts.runs++;
    if (scenario.choices.length === 0) this.counts.plain.runs++;
  }
}

function addOccurrence(
  sighting: Sighting,
  occurrence: Pick<Sighting, "failure" | "run" | "scenario" | "baseline">,
): void {
  const leads = helpOf(occurrence.run) < helpOf(sighting.run);
  const other = leads ? sighting.scenario : occurrence.scenario;
  // A site means something only in its own binary.
  const isSameBinary = occurrence.baseline.harness.binary === sighting.baseline.harness.binary;
  if (isSameBinary && other.choices.length > 0 && sighting.otherWays.length < MOST_OTHER_WAYS)
    sighting.otherWays.push(other);
  if (leads) Object.assign(sighting, occurrence, isSameBinary ? {} : { otherWays: [] });
}

/** How much forcing the failure needed: the milliseconds of stalls, plus one for each choice. 0 for a plain run. */
export function helpOf(run: Run): number {
  const { scenario, observed, plan } = run;
  const stalls = scenario.choices.map(({ micros }, index) => (micros / 1000) * (observed.effects[index]?.times ?? 0));
  const stalled = Math.min(
    plan.budgetMillis,
    stalls.reduce((a, b) => a + b, 0),
  );
  return stalled + effectiveScenario(run).choices.length + (hasConditions(scenario) ? 0.5 : 0);
}

export function isAfterTests({ run }: Pick<Sighting, "run">): boolean {
  return detectorOf(run) === "after-tests";
}
