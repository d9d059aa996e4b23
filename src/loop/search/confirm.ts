// Tells a flake from a failure that the loop's own way of running brought about. The search is paused meanwhile.
import type { Failure } from "../../core/model";
import { stretched } from "../choices/kinds";
import { delayAt } from "../choices/kinds/delay";
import type { Doubt } from "../doubts";
import { experiment, type Job, type JobResult, measure, type PlannedRun, runProcesses } from "../experiment";
import type { Harness } from "../harness";
import { detectorOf, effectiveScenario, failsLike, type Run, type Scenario } from "../scenario";
import type { Tally } from "../statistics";
import type { Baseline } from "./baseline";
import { isStuck } from "./hangs";
import { isWorthDelaying } from "./profile";

export interface Suspect {
  run: Run;
  failure: Failure;
  job: Job;
  result: JobResult;
}

export type Confirmation =
  /** `run` is the suspect, or a run that failed alike, alone in a fresh process. */
  | { is: "flake"; run: Run; doubt?: Doubt }
  | { is: "second-run" | "own-copy" }
  /** It was slow among the loop's other processes, and passes alone. */
  | { is: "starved" }
  /** It reached the loop's limit, and ends when given longer. */
  | { is: "slow" }
  /** It reached the loop's limit, does not look stuck, and there was no time to wait for it. */
  | { is: "unfinished" };

/** `earliest` is the hit that had the fewest runs before it in its process. */
interface Repeats extends Tally {
  earliest?: Run;
}

/**
 * Sharing a process or a machine is blamed once runs that do not share have passed for so long that, at the same rate,
 * this many would have failed.
 */
const EXPECTED_FAILURES = 7;
const MOST_LENGTHENED = 6;
const ENOUGH_HITS = 3;
const TRIAL_MILLIS = 400;
const AFFORDABLE_MILLIS = 2500;
const CHEAP_RUN_MILLIS = 2000;
const COLLIDING_PROCESS_MILLIS = 100;
const MOST_RUNS_IN_PROCESS = 2000;
const RESTING_MICROS = 5000;
const MOST_RESTING_SITES = 100;

/** `patienceMillis` bounds the wait for a run that may hang, and `maxMillis` the whole. */
export async function confirm(
  baseline: Baseline,
  suspect: Suspect,
  { patienceMillis, maxMillis }: { patienceMillis: number; maxMillis: number },
): Promise<Confirmation> {
  const { harness } = baseline;
  const timer = new AbortController();
  if (Number.isFinite(maxMillis)) void harness.executor.clock.sleep(maxMillis, timer.signal).then(() => timer.abort());
  const signal = Number.isFinite(maxMillis) ? AbortSignal.any([harness.signal, timer.signal]) : harness.signal;
  try {
    const found = await new Confirmer(
      { ...baseline, harness: { ...harness, signal } },
      suspect,
      patienceMillis,
    ).confirm();
    // Time ran out, so the failure cannot be ruled out, and is reported as unconfirmed.
    const isCutShort = signal.aborted && !["flake", "slow", "unfinished"].includes(found.is);
    return isCutShort ? { is: "flake", run: suspect.run, doubt: { kind: "unconfirmed" } } : found;
  } finally {
    timer.abort();
  }
}

class Confirmer {
  private readonly harness: Harness;
  private readonly scenario: Scenario;
  private readonly budgetMillis: number;
  private readonly isHit = (run: Run): boolean => failsLike(run, this.suspect.failure);

  constructor(
    private readonly baseline: Baseline,
    private readonly suspect: Suspect,
    private readonly maxMillis: number,
  ) {
    this.harness = baseline.harness;
    this.scenario = { ...suspect.run.scenario, contention: undefined };
    this.budgetMillis = suspect.run.plan.budgetMillis;
  }

  async confirm(): Promise<Confirmation> {
    const { run, result } = this.suspect;
    if (detectorOf(run) === "hang") return this.ofHang();
    const hadCompany = run.placeInProcess > 0 || result.beside.length > 0 || run.scenario.contention;
    if (!hadCompany) return { is: "flake", run };

    const alone = (await this.failsAlone([this.scenario])) ?? (await this.failsAlone(this.likelyRelatives()));
    if (alone) return { is: "flake", run: alone };
    const blamed = (await this.ofSecondRun()) ?? (await this.ofOwnCopy());
    if (blamed) return blamed;
    if (this.harness.signal.aborted) return { is: "flake", run, doubt: { kind: "unconfirmed" } };
    return this.wasStarved() ? { is: "starved" } : { is: "flake", run, doubt: { kind: "unrepeated" } };
  }

  /**
   * Related scenarios to try alone, in case the failure needed luck, or was caused by an earlier run of its process.
   */
  private likelyRelatives(): Scenario[] {
    const { run, result } = this.suspect;
    const { choices } = effectiveScenario(run);
    // A short delay that failed by luck often fails for certain once it is longer.
    const longer = (choices.length > MOST_LENGTHENED || !this.isCheap() ? [] : choices).flatMap((choice) => {
      const stronger = stretched(choice, Math.min(3 * Math.max(choice.micros, 1200), this.budgetMillis * 1000));
      return stronger ? [{ ...this.scenario, choices: [stronger] }] : [];
    });
    const before = result.runs.slice(0, -1).map(({ scenario }) => scenario);
    const forced = (scenario: Scenario): boolean => scenario.choices.length > 0;
    // A goroutine that outlives its test fails the next run. That is a real flake, since in CI other tests follow.
    const outliving = this.suspect.job.runs.length > 1 ? [...before.slice(-1), this.scenario].filter(forced) : [];
    // A check after all tests does not say which run of the process was at fault.
    const earlier = detectorOf(run) === "after-tests" ? before.filter(forced).reverse() : [];
    const again = this.isCheap() && forced(this.scenario) ? [this.scenario] : [];
    return [...longer, ...again, ...outliving.map((each) => ({ ...each, lingers: true })), ...earlier];
  }

  private async failsAlone(scenarios: Scenario[], runs = 1): Promise<Run | undefined> {
    const { isHit, budgetMillis } = this;
    const arms = await experiment(this.harness, {
      ...{ scenarios, runs, isHit, budgetMillis, alone: true, limitMillis: this.suspect.job.limitMillis },
      enough: (all) => all.some(({ hits }) => hits > 0),
      maxMillis: 2 * AFFORDABLE_MILLIS + runs * 4 * this.freshMillis(),
    });
    return arms.flatMap(({ samples }) => samples.hits)[0];
  }

  /** The test may only be slow, or be about to fail by a deadline of its own. */
  private async ofHang(): Promise<Confirmation> {
    const { run, job, result } = this.suspect;
    const { settings, patienceMillis } = this.harness;
    const stuck = isStuck(run);
    const uncertain = (hung: Run): Confirmation => ({
      is: "flake",
      run: hung,
      doubt: hung.deadlock?.cycle.length ? undefined : { kind: "uncertain-hang", seconds: hung.millis / 1000 },
    });
    const hadPatience = (job.limitMillis ?? settings.limitMillis) >= patienceMillis;
    if (hadPatience && run.placeInProcess === 0 && result.beside.length === 0) return { is: "flake", run };

    const limitMillis = stuck ? settings.limitMillis : patienceMillis;
    const design = { runs: 1, alone: true, limitMillis, budgetMillis: this.budgetMillis, maxMillis: this.maxMillis };
    const { samples } = await measure(this.harness, this.scenario, design);
    const [[failed], [passed]] = [samples.hits, samples.passes];
    if (failed) return stuck && detectorOf(failed) === "hang" ? uncertain(failed) : { is: "flake", run: failed };
    if (!passed) return stuck ? uncertain(run) : { is: "unfinished" };
    if (passed.millis > (job.limitMillis ?? settings.limitMillis) / 2) return { is: "slow" };
    const blamed = (await this.ofSecondRun()) ?? (await this.ofOwnCopy());
    if (stuck) return blamed ?? uncertain(run);
    if (hadPatience) return blamed ?? { is: "flake", run };
    // Those trials had the loop's short limit too, so reaching it again does not show a hang.
    return blamed && blamed.is !== "flake" ? blamed : { is: "slow" };
  }

  private async ofSecondRun(): Promise<Confirmation | undefined> {
    const { run, job } = this.suspect;
    const place = run.placeInProcess;
    if (place === 0) return undefined;
    const again = [...job.runs.slice(0, place), ...this.copies(Math.ceil(place / 2) + 4)];
    const repeats = await this.repeat([again], { rounds: 1, millis: place < 50 ? TRIAL_MILLIS : 0 });
    const { earliest } = repeats;
    if (!earliest) return undefined;
    if (earliest.placeInProcess === 0) return { is: "flake", run: earliest };

    const needed = this.isCheap() ? runsToClear(repeats) : 2;
    // State that builds up in a process does not fail its first few runs, whereas chance can. Processes of a few runs
    // each tell the two apart much sooner than a process for each run would.
    const young = Math.floor(Math.min(earliest.placeInProcess, place) / 3);
    if (young > 1 && (await this.repeatAlone([this.copies(young)], needed)) === undefined) return { is: "second-run" };
    if (!isAffordable(needed, this.freshMillis()))
      return { is: "flake", run, doubt: { kind: "seen-in-shared-process" } };
    const alone = await this.failsAlone([this.scenario], needed);
    return alone ? { is: "flake", run: alone } : { is: "second-run" };
  }

  private async ofOwnCopy(): Promise<Confirmation | undefined> {
    const { clock } = this.harness.executor;
    const ways = this.waysToCollide();
    for (const processes of this.isCheap() ? ways : ways.slice(0, 1)) {
      const began = clock.now();
      const together = await this.repeat(processes, { rounds: 1, millis: TRIAL_MILLIS });
      if (!together.earliest) continue;
      const needed = this.isCheap() ? runsToClear(together) : 2;
      if (!isAffordable(needed, (clock.now() - began) / together.tries)) continue;
      const alone = await this.repeatAlone(processes, needed);
      return alone ? { is: "flake", run: alone } : { is: this.wasStarved() ? "starved" : "own-copy" };
    }
    return undefined;
  }

  /**
   * Ways to run copies of the test side by side, likeliest to collide first. Each is a list of processes with their
   * runs. It takes several, since the moment for a collision may last only microseconds.
   */
  private waysToCollide(): PlannedRun[][][] {
    const { job, result, run } = this.suspect;
    if (result.beside.length === 0) return [];
    const { sharesProcesses, timing, binary } = this.harness;
    const shares = sharesProcesses && !this.scenario.neighbours && !this.scenario.lingers;
    const filling = (scenario: Scenario, stalledMillis: number): PlannedRun[] => {
      const fitting = Math.ceil(COLLIDING_PROCESS_MILLIS / (timing.runMillis + stalledMillis));
      return this.copies(shares ? Math.min(MOST_RUNS_IN_PROCESS, fitting) : 1, scenario);
    };
    const plain = filling({ choices: [] }, 0);
    const asItFailed = [filling(this.scenario, run.observed.stalledMillis), plain];
    const asTheyRan = [job, ...result.beside].map(({ runs }) => (runs[0]?.scenario.neighbours ? plain : runs));
    // One copy pauses at each site in turn while the other runs on, so that they are sure to meet.
    const resting = binary.sites
      .filter((site) => isWorthDelaying(site) && this.baseline.passes.has(site.id))
      .slice(0, MOST_RESTING_SITES)
      .flatMap((site) => this.copies(1, { choices: [delayAt({ site, pass: 1 }, RESTING_MICROS)] }));
    return [asItFailed, ...(shares && resting.length > 0 ? [[resting, plain]] : []), asTheyRan];
  }

  /** Starts all the processes at once, round after round, until it has seen enough. */
  private async repeat(processes: PlannedRun[][], least: { rounds: number; millis: number }): Promise<Repeats> {
    const { clock } = this.harness.executor;
    const repeats: Repeats = { hits: 0, tries: 0 };
    const until = clock.now() + least.millis;
    // The weights let the processes run together even on one worker.
    const weight = Math.min(1, this.harness.workers / processes.length);
    const jobs = processes.map((runs) => ({ ...this.jobOf(runs), weight, alone: processes.length === 1, rounds: 0 }));
    const idle = [...jobs];
    await runProcesses(this.harness, {
      next: () => {
        const job = idle.shift();
        return job && (job.rounds++ < least.rounds || clock.now() < until) ? job : undefined;
      },
      done: (job, result) => {
        idle.push(job);
        this.tally(repeats, result);
      },
      isOver: () => repeats.hits >= ENOUGH_HITS,
    });
    return repeats;
  }

  /** Takes the processes in turn, one at a time, until one has a hit or there have been `runs` runs. */
  private async repeatAlone(processes: PlannedRun[][], runs: number): Promise<Run | undefined> {
    const repeats: Repeats = { hits: 0, tries: 0 };
    let turn = 0;
    await runProcesses(this.harness, {
      next: () => {
        if (repeats.tries >= runs && turn >= processes.length) return undefined;
        return { ...this.jobOf(processes[turn++ % processes.length] ?? []), alone: true };
      },
      done: (_, result) => this.tally(repeats, result),
      isOver: () => repeats.hits > 0,
    });
    return repeats.earliest;
  }

  private tally(repeats: Repeats, { runs }: JobResult): void {
    repeats.tries += Math.max(1, runs.length);
    const last = runs.at(-1);
    if (!last || !this.isHit(last)) return;
    repeats.hits++;
    if (!repeats.earliest || last.placeInProcess < repeats.earliest.placeInProcess) repeats.earliest = last;
  }

  private jobOf(runs: PlannedRun[]): Job {
    const { job, result } = this.suspect;
    return { runs, weight: 1, limitMillis: job.limitMillis, sliceMillis: 3 * result.millis + TRIAL_MILLIS };
  }

  private copies(count: number, scenario = this.scenario): PlannedRun[] {
    return Array<PlannedRun>(count).fill({ scenario, budgetMillis: this.budgetMillis });
  }

  private freshMillis(): number {
    const { startMillis, runMillis } = this.harness.timing;
    return startMillis + runMillis + this.suspect.run.observed.stalledMillis;
  }

  private isCheap(): boolean {
    return this.freshMillis() < CHEAP_RUN_MILLIS;
  }

  /** Whether the run took far longer than its stalls explain, while the loop ran more processes than it has workers. */
  private wasStarved(): boolean {
    const { run, job, result } = this.suspect;
    const slow = run.millis - run.observed.stalledMillis > 1.2 * this.harness.timing.runMillis + 80;
    const overloaded = [job, ...result.beside].some(({ runs, weight }) => runs[0]?.scenario.contention || weight < 1);
    return slow && overloaded && run.failures.every(({ kind }) => kind === "assertion");
  }
}

function runsToClear({ tries, hits }: Tally): number {
  return Math.ceil((EXPECTED_FAILURES * tries) / hits);
}

function isAffordable(runs: number, millisEach: number): boolean {
  return runs <= 4 * EXPECTED_FAILURES || runs * millisEach <= AFFORDABLE_MILLIS;
}
