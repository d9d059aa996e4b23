// Judges the code as it is now against a recorded flake. Each step runs only while the verdict is still open.
import { basename } from "node:path";
import { describeMicros } from "../../quantities";
import { cleanRunsNeeded } from "../../statistics";
import { keepLog } from "../../store";
import { type Context, withHarness } from "../context";
import type { VerifyResult, VerifyStep } from "../events";
import type { Harness, Run, Schedule, SearchOptions, Target } from "../model";
import { standInsFor } from "../replay/anchor";
import type { Replay } from "../replay/file";
import { nameSite, type Placed, place, prepare, Reach } from "../replay/open";
import { missingNeighbours, play } from "../replay/play";
import { lateSitesOf, recordReplay } from "../replay/record";
import { crowdFor, DEFAULT_BUDGET_MILLIS, isOrdinary, settingOf, totalMicros, withDelay } from "../schedules";
import { AMPLIFIED_MILLIS, safeMillis } from "./deadline";
import { Evidence } from "./evidence";
import { markdownOf } from "./markdown";
import { loopNeighbours } from "./neighbours";
import { type Findings, verdictOf } from "./verdict";

const SEARCH_MILLIS = 20_000;
const FIRST_RUNS = 20;
/** Enough to bound the rate below 1%. */
const CLEAN_RUNS = 300;
const AMPLIFIED_RUNS = 12;
const FAILURES_THAT_SETTLE = 5;
const SLOW_RUN_MILLIS = 2000;
const OTHER_PASSES = 3;
const STAND_INS = 3;
const MOST_TELLING_DELAYS = 2;
const SHRINK_IT = "The run that failed had many delays. `flakelens loop` finds the ones that matter.";

/** `maxMillis` bounds the fresh search, and each long series of runs. */
export async function verify(replay: Replay, maxMillis: number | undefined, context: Context): Promise<VerifyResult> {
  const { target, extraSites, notes } = await prepare(replay, context);
  return withHarness(target, context, { extraSites }, (harness) =>
    new Verifier(harness, replay, maxMillis, context).verify(target, notes),
  );
}

class Verifier {
  private readonly evidence: Evidence;
  private readonly placed: Placed;
  private readonly reach = new Reach();
  private readonly findings: Findings = { brokenTests: [] };

  constructor(
    private readonly harness: Harness,
    private readonly replay: Replay,
    private readonly maxMillis: number | undefined,
    private readonly context: Context,
  ) {
    this.evidence = new Evidence(harness, replay, context.report);
    this.placed = place(replay, harness.sites);
  }

  async verify(target: Target, notes: string[]): Promise<VerifyResult> {
    const { harness, replay, evidence, placed, findings, context } = this;
    evidence.notes.push(...notes, ...placed.notes, ...missingNeighbours(replay, harness));
    if (replay.delays.length > 0) await this.replayDelays();
    else await this.repeatPlainly();
    await this.searchAfresh();
    if (this.isOpen()) {
      const limits = { signal: context.signal, maxMillis: this.maxMillis ?? SEARCH_MILLIS };
      findings.brokenTests = await loopNeighbours(harness, replay, evidence, limits);
    }
    findings.untestedWaitMillis = this.untestedWaitMillis();

    const { culprit } = evidence;
    const steps = evidence.steps.filter(({ runs }) => runs > 0);
    const judged = {
      ...verdictOf(replay, findings, { culprit, harness, stopped: context.signal.aborted, steps }),
      runs: steps.reduce((sum, { runs }) => sum + runs, 0),
      failed: steps.reduce((sum, { failed }) => sum + failed, 0),
      steps,
      notes: [...new Set([...harness.notes, ...evidence.allNotes()])],
      failures: culprit?.failures ?? [],
    };
    return {
      ...judged,
      markdown: markdownOf(replay, judged),
      packageDirectory: harness.packageDirectory,
      sites: this.culpritSites(target),
      log: culprit && (await keepLog(culprit)),
    };
  }

  private async replayDelays(): Promise<void> {
    const { evidence, placed, findings } = this;
    for (const delay of placed.gone) evidence.notes.push(`The site ${nameSite(delay)} is gone.`);
    const misses: string[] = [];
    if (placed.schedule.delays.length > 0) {
      const replayed = evidence.step(placed.gone.length > 0 ? "What is left of the replay" : "The replay");
      await this.series(replayed, [placed.schedule], FIRST_RUNS);
      if (replayed.runs > 0 && replayed.failed === 0) misses.push(...this.reach.misses(placed));
      if (placed.gone.length === 0 && misses.length === 0) findings.replayed = replayed;
      await this.amplify();
      if (findings.replayed) await this.series(replayed, [placed.schedule], CLEAN_RUNS - replayed.runs);
    }
    evidence.notes.push(...misses);
    await this.tryStandIns();
    if (!findings.replayed && this.isOpen())
      evidence.notes.push("The replay proves nothing now, so the fresh search decides.");
  }

  /** A search may take long to find again what needs two delays, and a rename leaves them where they were. */
  private async tryStandIns(): Promise<void> {
    const { schedule, gone } = this.placed;
    if (gone.length === 0 || !this.isOpen()) return;
    const schedules = Array.from({ length: STAND_INS }, (_, rank) => {
      const moved = gone.flatMap((delay) => {
        const site = standInsFor(delay, this.harness.sites)[rank];
        return site ? [{ site, pass: delay.pass, micros: delay.micros }] : [];
      });
      return moved.length === gone.length ? [{ ...schedule, delays: [...schedule.delays, ...moved] }] : [];
    }).flat();
    if (schedules.length > 0) await this.series(this.evidence.step("Near the old sites"), schedules, AMPLIFIED_RUNS);
  }

  /** A fix that only waits longer gives way to a longer delay. */
  private async amplify(): Promise<void> {
    const { evidence, placed, replay } = this;
    if (!this.isOpen() || !placed.schedule.delays.some(({ site }) => this.reach.passesOf(site) > 0)) return;
    const recorded = totalMicros(placed.schedule.delays) / 1000;
    const most = Math.min(this.context.limits.budgetMillis ?? AMPLIFIED_MILLIS, safeMillis(replay));
    if (most <= recorded) {
      evidence.notes.push(`No longer delay was tried: the replay's own uses up the budget. --delay-budget raises it.`);
      return;
    }
    for (const millis of new Set([Math.min(10 * recorded, most), most])) {
      if (!evidence.deadline) await this.delayBy(millis, millis / recorded);
    }
    const belowDeadline = Math.floor((evidence.deadline?.millis ?? 0) / 2);
    if (belowDeadline > recorded) await this.delayBy(belowDeadline, belowDeadline / recorded);
  }

  private async delayBy(millis: number, factor: number): Promise<void> {
    if (!this.isOpen()) return;
    const { schedule } = this.placed;
    const scaled = {
      ...schedule,
      delays: schedule.delays.map((delay) => ({ ...delay, micros: Math.round(delay.micros * factor) })),
    };
    // An edit can add or remove passes, and so move the one that matters.
    const otherPasses = scaled.delays.flatMap(({ site, pass }, index) =>
      Array.from({ length: Math.min(OTHER_PASSES, this.reach.passesOf(site)) }, (_, at) => at + 1)
        .filter((other) => other !== pass)
        .flatMap((other) => [scaled, withDelay(scaled, index, { pass: other })]),
    );
    const step = this.evidence.step(`With ${describeMicros(millis * 1000)} of delay`);
    await this.series(step, otherPasses.length > 0 ? otherPasses : [scaled], AMPLIFIED_RUNS, { budgetMillis: millis });
  }

  private async repeatPlainly(): Promise<void> {
    const { replay, placed, findings } = this;
    const fixed = settingOf(replay);
    const step = this.evidence.step("Without delays");
    findings.replayed = step;
    const needed = cleanRunsNeeded(replay);
    // Runs that share a process are far faster, but state left by a neighbour needs a new one each time.
    if (needed <= CLEAN_RUNS || !isOrdinary(fixed)) {
      await this.series(step, [placed.schedule], FIRST_RUNS);
      const leastRuns = needed - step.runs;
      await this.series(step, [placed.schedule], Math.max(needed, CLEAN_RUNS) - step.runs, { leastRuns });
    } else {
      await this.search(step, { plain: true, fixed, maxRuns: needed, maxMillis: this.maxMillis });
    }
  }

  private async searchAfresh(): Promise<void> {
    const { evidence, replay, harness } = this;
    if (!this.isOpen()) return;
    const step = evidence.step("A fresh search");
    this.findings.searched = step;
    const focus = harness.sites.filter((site) =>
      replay.delays.some(
        (delay) => site.package === delay.package && (site.func === delay.func || basename(site.file) === delay.file),
      ),
    );
    const recorded = totalMicros(replay.delays) / 1000;
    const allowed = Math.min(
      this.context.limits.budgetMillis ?? Math.max(DEFAULT_BUDGET_MILLIS, recorded),
      safeMillis(replay),
    );
    const end = performance.now() + (this.maxMillis ?? Math.max(SEARCH_MILLIS, 30 * evidence.plainMillis));
    // A search ends early only at a failure. Where that was a deadline, it goes on below it.
    for (let ranOut = true; ranOut && this.isOpen() && performance.now() < end; ) {
      const budgetMillis = Math.min(allowed, (evidence.deadline?.millis ?? Number.POSITIVE_INFINITY) / 2);
      ranOut = await this.search(step, { focus, budgetMillis, maxMillis: end - performance.now() });
    }
  }

  /** Returns whether the search ended at a failure. */
  private async search(step: VerifyStep, options: SearchOptions): Promise<boolean> {
    const { evidence } = this;
    const { found, runs, notes } = await this.harness.search({
      ...options,
      onProgress: (progress) => evidence.show({ ...step, runs: step.runs + progress.runs }),
    });
    step.runs += found ? runs - 1 : runs;
    if (!found) evidence.notes.push(...notes);
    else if (evidence.add(step, found) === "failed" && !isTelling(found)) evidence.notes.push(SHRINK_IT);
    return found !== undefined;
  }

  /** Up to `count` runs, of which `leastRuns` are made however long they take, unless the user set a limit. */
  private async series(
    step: VerifyStep,
    schedules: Schedule[],
    count: number,
    { budgetMillis, leastRuns = 0 }: { budgetMillis?: number; leastRuns?: number } = {},
  ): Promise<void> {
    const { evidence, replay, maxMillis } = this;
    if (!this.isOpen()) return;
    const end = performance.now() + (maxMillis ?? SEARCH_MILLIS);
    const settling = evidence.plainMillis > SLOW_RUN_MILLIS ? 1 : FAILURES_THAT_SETTLE;
    await play(this.harness, schedules, {
      count,
      budgetMillis,
      signal: this.context.signal,
      crowd: budgetMillis && crowdFor(budgetMillis, replay.plainMillis),
      onRun: (run, { runs, failed }) => {
        this.reach.add(run);
        const excused = evidence.add(step, run) === "excused" && budgetMillis !== undefined;
        if (excused) evidence.excuse(step);
        const late = performance.now() > end && (maxMillis !== undefined || runs >= leastRuns);
        const settled = failed >= settling || (step.failed > 0 && step.runs >= FIRST_RUNS);
        return excused || late || settled ? "stop" : undefined;
      },
    });
  }

  /** A sleep that outlasts the budget would pass for a fix. It shows in how long passing runs take. */
  private untestedWaitMillis(): number | undefined {
    const { extraMillis } = this.evidence;
    const longestDelay = this.context.limits.budgetMillis ?? AMPLIFIED_MILLIS;
    const suspicious =
      this.replay.delays.length > 0 && extraMillis > Math.max(0.9 * longestDelay, this.replay.plainMillis);
    return suspicious ? extraMillis : undefined;
  }

  private culpritSites(target: Target): VerifyResult["sites"] {
    const { culprit, steps } = this.evidence;
    const step = steps.find(({ failed }) => failed > 0);
    if (!culprit || !step || (step === this.findings.searched && !isTelling(culprit))) return [];
    const { schedule } = culprit;
    const tally = step === this.findings.searched ? { hits: 1, tries: 1 } : { hits: step.failed, tries: step.runs };
    return lateSitesOf(recordReplay({ schedule, samples: [culprit], ...tally }, target, this.harness), schedule, [
      culprit,
    ]);
  }

  private isOpen(): boolean {
    return !this.evidence.culprit && !this.context.signal.aborted;
  }
}

/** Of the many delays that a search may put in one run, most lie at innocent lines. */
function isTelling({ schedule }: Run): boolean {
  return schedule.delays.length <= MOST_TELLING_DELAYS;
}
