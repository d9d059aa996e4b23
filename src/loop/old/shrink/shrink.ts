// From one failing run to the simplest schedule that fails every time, or to the finding that there is none.
import type { Failure } from "../../../core/model";
import { intervalOf, isClearlyHigher, type Tally } from "../../statistics";
import type { Report } from "../events";
import type { Harness, Run, Schedule } from "../model";
import type { Measured } from "../replay/record";
import { isOrdinary, sameFailure, withDelay } from "../schedules";
import { Candidates } from "./candidates";
import { lengthened, shorten } from "./lengths";
import { reduce } from "./reduce";
import { moveToTellingSites } from "./telling";
import { type Score, Trials } from "./trials";

export interface ShrinkOptions {
  /** The failures of the run that are to be kept. */
  failures: Failure[];
  /** How often they came in the search's runs without delays. */
  plain: Tally;
  budgetMillis: number;
  /** The harness's. Aborting yields the best schedule so far. */
  signal: AbortSignal;
  report: Report;
}

export interface Shrunk extends Measured {
  notes: string[];
}

const LEAST_MILLIS = 40_000;
const RUN_LENGTHS_ALLOWED = 100;
/** Once a schedule nearly always fails, the hunt for a perfect one gets only this share of the time. */
const SHARE_FOR_PERFECTION = 0.3;
const NEARLY_ALWAYS = 0.75;
const FINALISTS = 3;
const MODEST_MICROS = 20_000;
const PLAIN_FAILURES_WANTED = 20;

export function shrink(harness: Harness, found: Run, options: ShrinkOptions): Promise<Shrunk> {
  return new Shrinker(harness, found, options).shrink();
}

class Shrinker {
  private readonly trials: Trials;
  private readonly candidates: Candidates;
  private readonly started = performance.now();
  private step = "";

  constructor(
    private readonly harness: Harness,
    private readonly found: Run,
    private readonly options: ShrinkOptions,
  ) {
    this.trials = new Trials(harness, found, options.failures, () => this.announce(this.step));
    this.candidates = new Candidates(
      this.trials,
      options.budgetMillis * 1000,
      (step) => this.announce(step),
      () => this.hasTime(),
    );
  }

  async shrink(): Promise<Shrunk> {
    try {
      const certain = (await this.withoutDelays()) ?? (await this.withDelays());
      const shrunk = certain ? await this.measured(certain) : await this.likeliest();
      return { ...shrunk, plainMillis: this.trials.plainMillis };
    } catch (error) {
      if (!this.options.signal.aborted) throw error;
      const best = this.trials.ranking()[0] ?? this.asFound();
      return { ...best, notes: ["Shrinking was stopped, so the replay may be neither short nor sure."] };
    }
  }

  /** A test that always fails, or always does beside another one. */
  private async withoutDelays(): Promise<Schedule | undefined> {
    const { neighbours, shuffleSeed } = this.found.schedule;
    const { confirm } = this.trials.effort;
    this.announce("running it without delays");
    if (await this.trials.holds({ delays: [] }, confirm)) return { delays: [] };
    if (!neighbours?.length && !shuffleSeed) return undefined;
    const ordered = { delays: [], neighbours, shuffleSeed };
    if (!(await this.trials.holds(ordered, this.trials.effort.screen))) return undefined;
    const simple = await this.simplify(ordered, (schedule) => this.holds(schedule));
    return (await this.trials.holds(simple, confirm)) ? simple : undefined;
  }

  private async withDelays(): Promise<Schedule | undefined> {
    if (this.harness.sites.length === 0) return undefined;
    for await (const candidate of this.candidates.all()) {
      if (!this.hasTime()) break;
      if (!(await this.holds(candidate))) continue;
      const resumed = this.step;
      const simple = await this.simplify(candidate, (schedule) => this.holds(schedule));
      this.announce("looking for the line that tells most");
      const telling = await moveToTellingSites(this.trials, simple);
      this.announce("shortening the delay");
      const short = await shorten(this.trials, telling);
      this.announce("confirming");
      for (const schedule of [short, lengthened(short), simple]) {
        if (await this.trials.holds(schedule, this.trials.effort.confirm)) return schedule;
      }
      this.announce(resumed);
    }
    return undefined;
  }

  /** Drops whatever the failure does not need. */
  private async simplify(schedule: Schedule, suffices: (schedule: Schedule) => Promise<boolean>): Promise<Schedule> {
    let simple = schedule;
    for (const part of ["contention", "lingers", "gomaxprocs", "neighbours", "shuffleSeed"] as const) {
      const without = { ...simple, [part]: undefined };
      if (simple[part] !== undefined && (await suffices(without))) simple = without;
    }
    if (simple.neighbours) {
      this.announce("dropping neighbouring tests");
      const neighbours = await reduce(simple.neighbours, (neighbours) => suffices({ ...simple, neighbours }));
      const unshuffled = { ...simple, neighbours, shuffleSeed: undefined };
      simple = (await suffices(unshuffled)) ? unshuffled : { ...simple, neighbours };
    }
    return { ...simple, delays: await reduce(simple.delays, (delays) => suffices({ ...simple, delays })) };
  }

  /** Nothing fails every time: the surest schedule, if it clearly beats no delay at all. */
  private async likeliest(): Promise<Shrunk> {
    const { trials } = this;
    const { confirm } = trials.effort;
    this.announce("comparing with runs without delays");
    const best = await this.bestFinalist();
    const control = best && best.hits > 1 && (await trials.measure({ ...best.schedule, delays: [] }, 2 * confirm));
    const overControl = control && (await this.ifClearlyAbove(best, control));
    if (overControl) return overControl;

    const plain = await this.plainRate();
    const overPlain = control && control.hits <= 1 && (await this.ifClearlyAbove(best, plain));
    if (overPlain) return overPlain;
    if (plain.hits > 0) return { ...this.asFound(), ...plain, schedule: { delays: [] }, ...this.verdictOnDelays() };
    return this.withTheSetting();
  }

  /** The best of several may lead by luck, so it must do as well again on fresh runs. */
  private async ifClearlyAbove(best: Score, baseline: Tally): Promise<Shrunk | undefined> {
    if (!isClearlyHigher(best, baseline)) return undefined;
    const fresh = await this.measured(best.schedule, this.trials.effort.confirm);
    return fresh.hits > 0 && isClearlyHigher(fresh, baseline) ? fresh : undefined;
  }

  private async bestFinalist(): Promise<Score | undefined> {
    const { trials } = this;
    const measure = (schedule: Schedule): Promise<Score> => trials.measure(schedule, trials.effort.confirm);
    const finalists: Score[] = [];
    for (const { schedule } of trials.ranking().slice(0, FINALISTS)) finalists.push(await measure(schedule));
    let [best] = finalists.sort((a, b) => b.hits - a.hits);
    if (!best || best.hits <= 1) return best;

    // Of many uncertain schedules, one leads by luck. Whatever is not shown to add to its rate is dropped.
    const rate = best.hits / best.tries;
    const isAsGood = async (schedule: Schedule): Promise<boolean> => {
      const simpler = await measure(schedule);
      const asGood = simpler.hits > 0 && intervalOf(simpler).high >= rate;
      if (asGood) best = simpler;
      return asGood;
    };
    const simple = await this.simplify(best.schedule, isAsGood);
    const [only, ...others] = simple.delays;
    if (only && others.length === 0 && only.micros > MODEST_MICROS)
      await isAsGood(withDelay(simple, 0, { micros: MODEST_MICROS }));
    return best;
  }

  /** It never failed alone and undelayed, so what else the failing run had is kept. */
  private async withTheSetting(): Promise<Shrunk> {
    const runs = 2 * this.trials.effort.confirm;
    const hits = (schedule: Schedule): Promise<boolean> => this.trials.everHits(schedule, runs);
    const undelayed = { ...this.found.schedule, delays: [] };
    const schedule = (await hits(undelayed)) ? await this.simplify(undelayed, hits) : this.found.schedule;
    const measured = await this.measured(schedule, runs);
    if (measured.hits > 0) return measured;
    const notes = ["The failure did not come again, so the replay holds the schedule of the run that failed."];
    return { ...measured, hits: 1, tries: measured.tries + 1, notes };
  }

  private async plainRate(): Promise<Tally> {
    this.announce("measuring the rate without delays");
    const { failures, signal, plain } = this.options;
    const enough = new AbortController();
    const result = await this.harness.search({
      plain: true,
      keepGoing: true,
      fixed: {},
      wanted: (failure) => failures.some((known) => sameFailure(failure, known)),
      maxMillis: Math.max(5000, 30 * this.trials.runMillis),
      signal: enough.signal,
      onProgress: ({ failed, runs }) => {
        this.options.report({ type: "shrinking", step: this.step, runs: this.trials.runs + runs });
        if (failed >= PLAIN_FAILURES_WANTED) enough.abort();
      },
    });
    signal.throwIfAborted();
    if (result.failed > 0) return { hits: result.failed, tries: result.runs };
    const foundAlone = this.found.schedule.delays.length === 0 && isOrdinary(this.found.schedule);
    return { hits: foundAlone ? Math.max(1, plain.hits) : 0, tries: result.runs + Math.max(1, plain.tries) };
  }

  private verdictOnDelays(): Pick<Shrunk, "delaysRuledOut" | "notes"> {
    if (this.candidates.scannedAll) return { delaysRuledOut: true, notes: [] };
    const reason = this.harness.sites.length === 0 ? "there is no site to delay" : "not every site was tried";
    return { notes: [`No delay was found that makes the failure likelier, but ${reason}.`] };
  }

  /** The runs that chose a schedule flatter it, so its rate comes from new ones. */
  private async measured(schedule: Schedule, runs = this.trials.effort.measure): Promise<Shrunk> {
    this.announce("measuring it on fresh runs");
    const fresh = await this.trials.measure(schedule, runs);
    const samples = [fresh.samples, this.trials.scoreOf(schedule).samples].find(({ length }) => length > 0);
    return { ...fresh, tries: Math.max(1, fresh.tries), samples: samples ?? [this.found], notes: [] };
  }

  private asFound(): Score {
    return { schedule: this.found.schedule, hits: 1, tries: 1, samples: [this.found] };
  }

  private holds(schedule: Schedule): Promise<boolean> {
    return this.trials.holds(schedule, this.trials.effort.screen);
  }

  private hasTime(): boolean {
    const allowed = Math.max(LEAST_MILLIS, RUN_LENGTHS_ALLOWED * this.trials.runMillis);
    const [best] = this.trials.ranking();
    const share = best && intervalOf(best).low > NEARLY_ALWAYS ? SHARE_FOR_PERFECTION : 1;
    return performance.now() - this.started < share * allowed;
  }

  private announce(step: string): void {
    this.step = step;
    this.options.report({ type: "shrinking", step, runs: this.trials.runs });
  }
}
