// The search: rounds of work on all workers, each ended by a failure that must be checked, or by a limit.
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "../../../core/model";
import { topLevelTestOf } from "../../../core/reproduce";
import type { Plan } from "../../run/hookProtocol";
import { inLanes, sharedController } from "../../run/lanes";
import type { Batch } from "../../run/verdicts";
import type { Run, SearchOptions, SearchResult } from "../model";
import { MAX_CROWD } from "../schedules";
import type { Subject } from "../subject";
import { Check, type Suspect } from "./check";
import { Ledger } from "./ledger";
import { LoadWatch } from "./load";
import { describeAssignment, Planner } from "./planner";
import { gistOf, notInstrumentedNote, remedy } from "./remedies";

const PROGRESS_MILLIS = 250;
/** How long a run may take to end by itself, and so clean up, before it is killed. */
const GRACE_MILLIS = 1000;
const SLEEPERS_AFTER_MILLIS = 250;
const MAX_VOID_RUNS = 50;
/** Sleeps that end this much too late show a busy machine. */
const OVERSLEEP_MILLIS = 50;

export class Search {
  private readonly seed: number;
  private readonly planner: Planner;
  private readonly ledger: Ledger;
  private readonly load = new LoadWatch();
  private readonly began = performance.now();
  /** The plans in progress, each with those that have run beside it. */
  private readonly running = new Map<Plan, Set<Plan>>();
  private foundAfterMillis: number | undefined;
  private voidRuns = 0;
  private strategy = "plain runs";

  constructor(
    private readonly subject: Subject,
    private readonly options: SearchOptions,
  ) {
    this.seed = options.seed ?? randomInt(2 ** 31);
    this.planner = new Planner(subject, options, this.seed);
    this.ledger = new Ledger(options);
  }

  /** `earlier` is a run, alone and in a fresh process, that counts as this search's first. */
  async run(earlier?: Run): Promise<SearchResult> {
    const reporter = setInterval(() => this.reportProgress(), PROGRESS_MILLIS);
    try {
      if (earlier?.outcome === "failed") this.countFailure(earlier, 0);
      if (earlier?.outcome === "passed") this.ledger.countPass(earlier);
      while (!this.isOver()) {
        for (const { suspect, atMillis } of await this.round()) await this.settle(suspect, atMillis);
      }
    } finally {
      clearInterval(reporter);
      this.load.dispose();
    }
    return this.result();
  }

  private get elapsedMillis(): number {
    return performance.now() - this.began;
  }

  private get cancelled(): boolean {
    return this.subject.runner.closed || this.options.signal?.aborted === true;
  }

  private get satisfied(): boolean {
    return this.ledger.found !== undefined && !this.options.keepGoing;
  }

  private isOver(): boolean {
    const { maxMillis = Number.POSITIVE_INFINITY, maxRuns = Number.POSITIVE_INFINITY } = this.options;
    const onlyVoid = this.ledger.runs === 0 && this.voidRuns >= Math.min(maxRuns, MAX_VOID_RUNS);
    return (
      this.cancelled || this.satisfied || this.elapsedMillis >= maxMillis || this.ledger.runs >= maxRuns || onlyVoid
    );
  }

  private async round(): Promise<{ suspect: Suspect; atMillis: number }[]> {
    const { conditions } = this.subject;
    const suspects: { suspect: Suspect; atMillis: number }[] = [];
    const kill = sharedController(this.options.signal);
    const finish = sharedController(kill.signal);
    let killAt = Number.POSITIVE_INFINITY;
    const endRound = (graceMillis: number): void => {
      killAt = Math.min(killAt, performance.now() + graceMillis);
      finish.abort();
    };
    const clock = setInterval(() => {
      if (this.isOver()) endRound(GRACE_MILLIS);
      if (performance.now() > killAt) kill.abort();
    }, 20);

    const { ordinary, sleepers } = this.planner.lanes();
    await inLanes(ordinary + sleepers, async (lane, failed) => {
      const sleeper = lane >= ordinary;
      if (sleeper && this.elapsedMillis < SLEEPERS_AFTER_MILLIS) {
        await sleep(SLEEPERS_AFTER_MILLIS, undefined, { signal: finish.signal }).catch(() => {});
      }
      while (!finish.signal.aborted && !failed.aborted && !this.isOver() && this.runsLeft() > 0) {
        const suspect = await this.work(sleeper, kill.signal, finish.signal);
        if (this.satisfied) endRound(GRACE_MILLIS);
        if (!suspect) continue;
        suspects.push({ suspect, atMillis: this.elapsedMillis });
        endRound(GRACE_MILLIS + Math.min(2 * conditions.typicalMillis, 10 * GRACE_MILLIS));
      }
    }).finally(() => {
      clearInterval(clock);
      kill.release();
    });
    return suspects;
  }

  private runsLeft(): number {
    const promised = [...this.running.keys()].reduce((sum, { runs }) => sum + runs.length, 0);
    return (this.options.maxRuns ?? Number.POSITIVE_INFINITY) - this.ledger.runs - promised;
  }

  /** Runs one process. Gives its failure, if that needs a check. */
  private async work(sleeper: boolean, signal: AbortSignal, finish: AbortSignal): Promise<Suspect | undefined> {
    const { runner, conditions } = this.subject;
    const assignment = this.planner.next(this.elapsedMillis, Math.ceil(this.runsLeft() / conditions.workers), sleeper);
    const { plan } = assignment;
    if (!sleeper) this.strategy = describeAssignment(assignment);
    const beside = new Set(this.running.keys());
    for (const others of this.running.values()) if (others.size < MAX_CROWD * conditions.workers) others.add(plan);
    this.running.set(plan, beside);
    const began = performance.now();
    const batch = await runner.execute(plan, { signal, finish }).finally(() => this.running.delete(plan));

    this.planner.learn(assignment, batch, sleeper);
    const run = this.countPasses(batch);
    if (!run || this.isNeighboursOwn(run)) return undefined;
    if (this.ledger.knows(run)) {
      this.countFailure(run, this.elapsedMillis);
      return undefined;
    }
    const overloaded = this.load.overloadedSince(began - GRACE_MILLIS);
    return { run, plan, batch, overloaded, beside: [...beside].slice(0, Math.max(1, 2 * conditions.workers - 1)) };
  }

  /** Gives the batch's failing run, if it has one. */
  private countPasses({ runs }: Batch): Run | undefined {
    for (const run of runs) {
      if (run.delayedMillis > run.budgetMillis + OVERSLEEP_MILLIS) this.load.noteStall();
      if (run.outcome === "passed") this.ledger.countPass(run);
      if (run.outcome === "failed") return run;
      if (run.outcome === "void") {
        this.voidRuns++;
        this.ledger.note(
          "Some failing runs were not counted: --ignore matched them, or the machine starved them.",
          "void",
        );
      }
    }
    return undefined;
  }

  /** Takes the neighbours' own failures out of the run. True if none of the target's is left. */
  private isNeighboursOwn(run: Run): boolean {
    const { neighbours } = run.schedule;
    if (!neighbours?.length || this.options.fixed) return false;
    const isOurs = (failure: Failure): boolean =>
      this.subject.first.tests.includes(topLevelTestOf(failure)) || this.options.wanted?.(failure) === true;
    const theirs = run.failures.filter((failure) => !isOurs(failure));
    for (const failure of theirs) {
      const name = topLevelTestOf(failure);
      this.planner.dropNeighbours(name ? [name] : neighbours);
      this.ledger.note(
        `${name || "Another test"} failed when it ran as a neighbour ("${gistOf(failure)}").`,
        `neighbour ${name}`,
      );
    }
    run.failures = run.failures.filter(isOurs);
    return run.failures.length === 0;
  }

  private async settle(suspect: Suspect, atMillis: number): Promise<void> {
    const { conditions } = this.subject;
    const modeIsGone =
      (!conditions.reuse && suspect.batch.runs.length > 1) ||
      (conditions.workers === 1 && !conditions.mayCrowd && suspect.beside.length > 0);
    if (this.satisfied || modeIsGone) return;
    if (this.ledger.knows(suspect.run)) return this.countFailure(suspect.run, atMillis);

    this.strategy = "checking a failure";
    const repeats = (run: Run): boolean =>
      !this.isNeighboursOwn(run) && this.ledger.isWanted(run) === this.ledger.isWanted(suspect.run);
    const verdict = await new Check(this.subject, suspect, repeats, this.options.signal).verdict();
    const [failure] = suspect.run.failures;
    if (this.cancelled) {
      this.ledger.note(
        `A run failed ("${gistOf(failure)}"), and the search was stopped before that was checked.`,
        "stopped",
      );
    } else if (verdict.cause === "flake") {
      this.countFailure(verdict.run, atMillis);
      if (verdict.caveat) this.ledger.note(verdict.caveat, "caveat", failure);
    } else {
      this.ledger.note(remedy(verdict.cause, failure, conditions), verdict.cause, failure);
    }
  }

  private countFailure(run: Run, atMillis: number): void {
    this.ledger.countFailure(run);
    if (this.ledger.found) this.foundAfterMillis ??= atMillis;
  }

  private reportProgress(): void {
    const { runs, failed } = this.ledger;
    const seconds = this.elapsedMillis / 1000;
    this.options.onProgress?.({
      runs,
      failed,
      seconds,
      runsPerSecond: runs / seconds,
      strategy: this.strategy,
    });
  }

  private result(): SearchResult {
    const { found, runs, failed, plainRuns, plainFailed, findings, notes } = this.ledger;
    const { overlay } = this.subject.runner.binary;
    if (!found && overlay?.sites.length && !this.options.plain) notes.push(notInstrumentedNote(overlay.uninstrumented));
    const millis = (this.options.keepGoing ? undefined : this.foundAfterMillis) ?? this.elapsedMillis;
    return {
      found,
      runs,
      failed,
      plainRuns,
      plainFailed,
      findings,
      notes,
      seed: this.seed,
      seconds: millis / 1000,
    };
  }
}
