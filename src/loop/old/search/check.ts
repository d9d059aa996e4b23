// Tells a flake from a failure that the loop itself brought about. All other work is paused meanwhile.
import { availableParallelism } from "node:os";
import { goroutineStates, repeatWithPatience } from "../../run/hang";
import type { Plan, PlannedRun } from "../../run/hookProtocol";
import { inLanes } from "../../run/lanes";
import type { Batch } from "../../run/verdicts";
import type { Run, Schedule } from "../model";
import type { Subject } from "../subject";
import { waysToCollide } from "./collisions";
import { madeDelays } from "./profile";

export interface Suspect {
  run: Run;
  plan: Plan;
  batch: Batch;
  /** What other processes were doing meanwhile. */
  beside: Plan[];
  overloaded: boolean;
}

export type Verdict =
  /** `run` is the suspect, or a run of the check that failed alone in a fresh process. */
  { cause: "flake"; run: Run; caveat?: string } | { cause: "reuse" | "collision" | "crowding" | "overload" | "slow" };

interface Tally {
  runs: number;
  /** With the index of each in its process. */
  hits: { run: Run; index: number }[];
}

const LATE_CALL = /(?:Log|Fail) in goroutine after \S+ has completed/;
const PORT_TAKEN = /address already in use|Only one usage of each socket address/i;
/** A mode is blamed once the safe one has passed as many runs as would give this many failures at the same rate. */
const EXPECTED_FAILURES = 7;
const MAX_LENGTHENED = 6;
const ENOUGH_HITS = 4;
const TRIAL_MILLIS = 400;
const AFFORDABLE_MILLIS = 2500;
const SEEN_IN_SHARED_PROCESS = "The failure came in a process that had run the test before, as under -count.";

export class Check {
  private readonly planned: PlannedRun;
  private readonly index: number;

  constructor(
    private readonly subject: Subject,
    private readonly suspect: Suspect,
    /** Whether another failing run is a repeat of the suspect. */
    private readonly repeats: (run: Run) => boolean,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.index = suspect.batch.runs.length - 1;
    const { contention: _, ...schedule } = suspect.run.schedule;
    this.planned = { schedule, budgetMillis: suspect.run.budgetMillis, profile: true };
  }

  async verdict(): Promise<Verdict> {
    const { run, beside, batch } = this.suspect;
    if (run.timedOut) return this.ofHang();
    if (this.index === 0 && beside.length === 0 && !this.wasSlow()) return { cause: "flake", run };

    const alone =
      (await this.fresh(1)) ??
      (this.isCheap() ? ((await this.withLongerDelays()) ?? (await this.fresh(2))) : undefined) ??
      (batch.failedAfterTests ? await this.eachFresh() : undefined);
    if (alone) return { cause: "flake", run: alone };
    const outliving = await this.afterTheTest();
    if (outliving) return { cause: "flake", run: outliving };
    if (beside.length > 0 && PORT_TAKEN.test(run.output)) return { cause: "collision" };
    return (await this.ofReuse()) ?? (await this.ofCollision()) ?? this.ofSingleFailure();
  }

  /** A process with one run ends before a goroutine that outlives the test can do harm. In CI, other tests follow. */
  private async afterTheTest(): Promise<Run | undefined> {
    const { run, plan } = this.suspect;
    if (plan.runs.length === 1) return undefined;
    const schedule: Schedule = { ...this.planned.schedule, lingers: true };
    const again = await this.fresh(2, { ...this.planned, schedule });
    return again ?? (LATE_CALL.test(run.output) ? { ...run, schedule } : undefined);
  }

  private async ofHang(): Promise<Verdict> {
    const { conditions, runner } = this.subject;
    const { run, beside, overloaded } = this.suspect;
    const again = await repeatWithPatience(runner, conditions, this.planned, run, this.signal);
    if (again?.outcome === "failed") return { cause: "flake", run: again };
    if (again && again.millis > this.suspect.plan.limitMillis / 2) return { cause: "slow" };
    const mode = (await this.ofReuse()) ?? (beside.length > 0 ? await this.ofCollision() : undefined);
    if (mode) return mode;
    const starved = goroutineStates(run.output).some((state) => state === "runnable" || state === "running");
    if (starved && (overloaded || this.wasCrowded())) return { cause: "overload" };
    return { cause: "flake", run, caveat: "The hang did not happen again when its schedule was run alone." };
  }

  private async ofReuse(): Promise<Verdict | undefined> {
    if (this.index === 0) return undefined;
    const { run, plan } = this.suspect;
    const again = [...plan.runs.slice(0, this.index), ...this.copies(this.index + 4)];
    const tally = await this.trial([again], 2);
    const [earliest] = tally.hits.toSorted((a, b) => a.index - b.index);
    if (!earliest) return undefined;
    if (earliest.index === 0) return { cause: "flake", run: earliest.run };

    const needed = this.isCheap() ? runsToClear(tally) : 2;
    // What piles up in a process spares its first runs, and chance does not. Short processes tell the two apart
    // far sooner than a process for each run would.
    const young = Math.floor(Math.min(earliest.index, this.index) / 3);
    if (young > 1 && !(await this.firstHitAlone([this.copies(young)], needed))) return { cause: "reuse" };
    if (!isAffordable(needed, this.freshMillis())) return { cause: "flake", run, caveat: SEEN_IN_SHARED_PROCESS };
    const alone = await this.fresh(needed);
    return alone ? { cause: "flake", run: alone } : { cause: "reuse" };
  }

  private async ofCollision(): Promise<Verdict | undefined> {
    const ways = waysToCollide(this.subject, this.suspect, this.planned);
    for (const lists of this.isCheap() ? ways : ways.slice(0, 1)) {
      const began = performance.now();
      const together = await this.trial(lists, 1);
      if (together.hits.length === 0) continue;
      const needed = this.isCheap() ? runsToClear(together) : 2;
      if (!isAffordable(needed, (performance.now() - began) / together.runs)) continue;
      const alone = await this.firstHitAlone(lists, needed);
      if (alone) return { cause: "flake", run: alone };
      return { cause: this.wasSlow() && this.wasCrowded() ? "crowding" : "collision" };
    }
    return undefined;
  }

  /** Too rare to repeat. It is believed, unless it looks like a deadline missed on a busy machine. */
  private ofSingleFailure(): Verdict {
    const { run, overloaded } = this.suspect;
    const missedDeadline = this.wasSlow() && !run.failures.some(({ kind }) => kind === "race");
    if (missedDeadline && (overloaded || this.wasCrowded())) return { cause: "overload" };
    return { cause: "flake", run, caveat: "The failure did not happen again in a short check of its schedule." };
  }

  /** The first of `count` runs, alone and each in a fresh process, that fails. */
  private fresh(count: number, planned = this.planned): Promise<Run | undefined> {
    return this.firstHitAlone([[planned]], count);
  }

  /** Takes the lists in turn, one process at a time, until each has had its share of `count` runs. */
  private async firstHitAlone(lists: PlannedRun[][], count: number): Promise<Run | undefined> {
    for (let made = 0, turn = 0; (made < count || turn < lists.length) && !this.stopped; turn++) {
      const { runs, hits } = await this.trial([lists[turn % lists.length] ?? []], 1, 0);
      if (hits[0]) return hits[0].run;
      made += Math.max(1, runs);
    }
    return undefined;
  }

  /** A short delay that failed by luck often fails for certain once it is longer. */
  private async withLongerDelays(): Promise<Run | undefined> {
    const made = madeDelays(this.suspect.run);
    if (made.length > MAX_LENGTHENED) return undefined;
    for (const delay of made) {
      const micros = Math.min(3 * Math.max(delay.micros, 1200), this.planned.budgetMillis * 1000);
      const schedule = { ...this.planned.schedule, delays: [{ ...delay, micros }] };
      const hit = await this.fresh(1, { ...this.planned, schedule });
      if (hit) return hit;
    }
    return undefined;
  }

  /** A check after all tests does not say which run of the process was at fault. */
  private async eachFresh(): Promise<Run | undefined> {
    const until = performance.now() + 2 * AFFORDABLE_MILLIS;
    for (const planned of this.suspect.plan.runs.slice(0, this.index)) {
      const hit = planned.schedule.delays.length > 0 && performance.now() < until && (await this.fresh(1, planned));
      if (hit) return hit;
    }
    return undefined;
  }

  /** Repeats each list of runs in a process of its own, all at once, until it has seen enough. */
  private async trial(lists: PlannedRun[][], leastRounds: number, millis = TRIAL_MILLIS): Promise<Tally> {
    const { runner, conditions } = this.subject;
    const tally: Tally = { runs: 0, hits: [] };
    const until = performance.now() + millis;
    const goesOn = (round: number): boolean =>
      !this.stopped && tally.hits.length < ENOUGH_HITS && (round < leastRounds || performance.now() < until);
    await inLanes(lists.length, async (lane) => {
      for (let round = 0; goesOn(round); round++) {
        const sliceMillis = 2 * this.suspect.batch.millis + TRIAL_MILLIS;
        const plan = { runs: lists[lane] ?? [], limitMillis: conditions.limitFor(this.planned.schedule), sliceMillis };
        const { runs } = await runner.execute(plan, { signal: this.signal });
        tally.runs += runs.length;
        const run = runs.at(-1);
        if (run?.outcome === "failed" && this.repeats(run)) tally.hits.push({ run, index: runs.length - 1 });
      }
    });
    return tally;
  }

  private copies(count: number, planned = this.planned): PlannedRun[] {
    return Array<PlannedRun>(count).fill(planned);
  }

  private get stopped(): boolean {
    return this.subject.runner.closed || this.signal?.aborted === true;
  }

  private freshMillis(): number {
    return (
      (this.subject.runner.startMillis ?? 0) + this.subject.conditions.typicalMillis + this.suspect.run.delayedMillis
    );
  }

  private isCheap(): boolean {
    return this.freshMillis() < 2000;
  }

  private wasSlow(): boolean {
    const { millis, delayedMillis } = this.suspect.run;
    return millis - delayedMillis > 1.2 * this.subject.conditions.typicalMillis + 80;
  }

  private wasCrowded(): boolean {
    const { plan, beside } = this.suspect;
    const contended = [plan, ...beside].some(({ runs }) => runs[0]?.schedule.contention);
    return contended || this.subject.conditions.workers > availableParallelism();
  }
}

function runsToClear({ runs, hits }: Tally): number {
  return Math.ceil((EXPECTED_FAILURES * runs) / hits.length);
}

function isAffordable(runs: number, millisEach: number): boolean {
  return runs <= 4 * EXPECTED_FAILURES || runs * millisEach <= AFFORDABLE_MILLIS;
}
