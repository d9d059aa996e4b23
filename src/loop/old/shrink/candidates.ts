// Schedules that may make a failure certain, likeliest first.
import { basename } from "node:path";
import { baseName } from "../../../core/log/text";
import type { Delay, Run, Schedule } from "../model";
import { mostPasses } from "../replay/record";
import { isOrdinary, sameFailure, totalMicros, withDelay } from "../schedules";
import { roundUp } from "./lengths";
import { reduce } from "./reduce";
import { passesToTry, reachedSites, worthOf } from "./telling";
import type { Trials } from "./trials";

const SCAN_MICROS = [30_000, 5000];
const SIFTED_AT_ONCE = 12;
const RUNS_TO_SEE_A_HIT = 6;
/** A shorter delay that fails has mostly been lucky. */
const SHORTEST_SEARCHED_MICROS = 3000;
const SEARCHES_FOR_OTHER_SCHEDULES = 4;
/** Factors for the first and the other delays: one may have to outlast the other. */
const BALANCES = [
  [2, 2],
  [1, 4],
  [4, 1],
  [2, 8],
  [8, 2],
  [1, 1],
] as const;

export class Candidates {
  /** Whether each reached site has been tried alone. */
  scannedAll = false;

  constructor(
    private readonly trials: Trials,
    private readonly budgetMicros: number,
    private readonly onStep: (step: string) => void,
    private readonly hasTime: () => boolean,
  ) {}

  /** Each has hit once and never missed. */
  async *all(): AsyncGenerator<Schedule> {
    const { found } = this.trials;
    const { neighbours, shuffleSeed, lingers } = found.schedule;
    this.onStep("dropping delays");
    yield* this.from(found);

    this.onStep("trying one site after another");
    yield* this.scan({ delays: [] }, found);
    if (neighbours?.length || lingers) yield* this.scan({ delays: [], neighbours, shuffleSeed, lingers }, found);
    this.scannedAll = this.hasTime();
    yield* this.secondDelays();

    for (let round = 0; round < SEARCHES_FOR_OTHER_SCHEDULES && this.hasTime(); round++) {
      this.onStep("searching for a surer schedule");
      const other = await this.searchAgain();
      if (!other) return;
      yield* this.from(other);
      // The search's finds that never repeat are the failures that chance gives it.
      if (round > 0 && this.trials.repeaters().length === 0) return;
      yield* this.secondDelays();
    }
  }

  /** Stronger and simpler forms of a schedule that failed once. Those that `go test` can repeat come first. */
  private async *from({ schedule }: Run): AsyncGenerator<Schedule> {
    const { delays, ...setting } = schedule;
    if (delays.length === 0) return;
    const settings = isOrdinary(setting) ? [{}] : [{}, setting];
    for (const each of settings) {
      const few = delays.length > 3 ? await this.fewer({ ...each, delays }) : delays;
      const alone = few.slice(0, SIFTED_AT_ONCE).flatMap((delay) => this.strongerAlone(delay));
      const pairs = few.length === 3 ? few.map((_, at) => few.toSpliced(at, 1)) : [];
      const together = few.length > 1 ? [...pairs, few].flatMap((group) => this.strongerTogether(group)) : [];
      yield* this.sifted([...alone, ...together].map((delays) => ({ ...each, delays })));
    }
  }

  private async fewer(schedule: Schedule): Promise<Delay[]> {
    const hits = async (delays: Delay[]): Promise<boolean> =>
      this.hasTime() && this.trials.everHits({ ...schedule, delays }, RUNS_TO_SEE_A_HIT);
    return (await hits(schedule.delays)) ? reduce(schedule.delays, hits) : schedule.delays;
  }

  private strongerAlone(delay: Delay): Delay[][] {
    const longer = [Math.max(2 * delay.micros, 10_000), Math.max(4 * delay.micros, 30_000)];
    // A window can close again, and a round length would then miss it.
    const lengths = [...longer.map((micros) => this.bounded(micros)), Math.ceil(delay.micros / 1000) * 1000];
    const passes = delay.pass === "every" ? ([1, 2, "every"] as const) : [delay.pass];
    return lengths.flatMap((micros) => passes.map((pass) => [{ ...delay, pass, micros }]));
  }

  private strongerTogether(delays: Delay[]): Delay[][] {
    return BALANCES.map(([first, others]) =>
      delays.map((delay, at) => ({
        ...delay,
        micros: this.bounded(Math.max(delay.micros, 1000) * (at === 0 ? first : others)),
      })),
    );
  }

  /** Where the best single delay only makes the failure likely, a second one may settle what it leaves to luck. */
  private async *secondDelays(): AsyncGenerator<Schedule> {
    const best = this.trials.ranking().find(({ schedule }) => schedule.delays.length === 1);
    const sample = best?.samples[0];
    if (!best || !sample) return;
    this.onStep("trying a second site");
    const micros = Math.min(totalMicros(best.schedule.delays), 10_000);
    yield* this.scan(withDelay(best.schedule, 0, { micros }), sample);
    yield* this.scan(best.schedule, sample);
  }

  /** `base` with one more delay, at each site that a run reaches. */
  private async *scan(base: Schedule, sample: Run): AsyncGenerator<Schedule> {
    const { harness, failures } = this.trials;
    const runs = [sample, harness.firstRun];
    const frames = failures.flatMap(({ location, stack = [], accesses = [] }) => [
      ...(location ? [location] : []),
      ...stack,
      ...accesses.flatMap((access) => access.stack),
    ]);
    const suspects = new Set(frames.map(({ file }) => baseName(file).replace(/_test\.go$/, ".go")));
    const places = reachedSites(harness, runs)
      .filter((site) => !site.redundant && !base.delays.some((delay) => delay.site.id === site.id))
      .flatMap((site) => {
        const passes = mostPasses(site, runs);
        const suspicion = suspects.has(basename(site.file).replace(/_test\.go$/, ".go")) ? 2 : 0;
        return passesToTry(passes).map((pass) => ({
          site,
          pass,
          rank: worthOf({ site, pass }, passes, harness) + suspicion,
        }));
      })
      .sort((a, b) => b.rank - a.rank);
    const lengths = base.delays.length > 0 ? SCAN_MICROS : [...SCAN_MICROS, this.budgetMicros];
    for (const micros of new Set(lengths.map((length) => this.bounded(length)))) {
      // A long delay on every pass would outlast any deadline.
      const usable = places.filter(({ pass }) => pass !== "every" || micros < this.budgetMicros / 4);
      yield* this.sifted(
        usable.map(({ site, pass }) => ({ ...base, delays: [...base.delays, { site, pass, micros }] })),
      );
    }
  }

  private async *sifted(schedules: Schedule[]): AsyncGenerator<Schedule> {
    const step = Math.min(SIFTED_AT_ONCE, 2 * this.trials.effort.screen);
    for (let start = 0; start < schedules.length && this.hasTime(); start += step) {
      yield* await this.trials.sift(schedules.slice(start, start + step));
    }
  }

  private async searchAgain(): Promise<Run | undefined> {
    const { harness, failures, runMillis } = this.trials;
    const { found, runs } = await harness.search({
      delaysOnly: true,
      minMicros: SHORTEST_SEARCHED_MICROS,
      wanted: (failure) => failures.some((known) => sameFailure(failure, known)),
      maxMillis: Math.max(3000, 20 * runMillis),
    });
    this.trials.runs += runs;
    return found;
  }

  private bounded(micros: number): number {
    return Math.min(roundUp(micros), this.budgetMicros);
  }
}
