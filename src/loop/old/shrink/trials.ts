// Runs schedules in fresh processes, and remembers how often each gave the failure that is being shrunk.
import type { Failure } from "../../../core/model";
import { intervalOf, type Tally } from "../../statistics";
import type { Harness, Run, Schedule } from "../model";
import { plainMillisOf } from "../replay/record";
import {
  budgetMillisFor,
  copies,
  crowdFor,
  failsLike,
  MOST_LATE_PASSES,
  settingKey,
  undelayedMillis,
} from "../schedules";

export interface Score extends Tally {
  schedule: Schedule;
  /** Some of the runs that hit. */
  samples: Run[];
}

/** How many runs each decision gets. A slow test gets fewer. */
export interface Effort {
  /** Failures in a row that make a schedule worth more work. */
  screen: number;
  /** Failures in a row that make it the answer. */
  confirm: number;
  /** Fresh runs for the rate that is reported. */
  measure: number;
}

const KEPT_SAMPLES = 20;
const ROUNDS_FOR_VOID_RUNS = 3;
const SHORTEST_HANG_MILLIS = 500;

export class Trials {
  runs = 0;
  readonly effort: Effort;
  /** How long a failing run takes. */
  readonly runMillis: number;
  /** Every failure that counts as this flake. */
  readonly failures: Failure[];
  private readonly scores = new Map<string, Score>();
  /** How long the quickest run took without its delays. */
  plainMillis: number;
  private readonly runTimeout: number | undefined;

  constructor(
    readonly harness: Harness,
    readonly found: Run,
    failures: Failure[],
    private readonly onRun: () => void,
  ) {
    this.failures = failures;
    this.plainMillis = plainMillisOf(harness);
    // A known hang need not be sat out in full, except in the runs that measure a rate.
    const hang = Math.max(SHORTEST_HANG_MILLIS, 10 * this.plainMillis);
    this.runTimeout = found.timedOut && hang < found.millis ? hang : undefined;
    this.runMillis = this.runTimeout ?? Math.max(found.millis, this.plainMillis);
    this.effort = effortFor(this.runMillis / crowdFor(this.runMillis, this.plainMillis));
  }

  scoreOf(schedule: Schedule): Score {
    const key = keyOf(schedule);
    const score = this.scores.get(key) ?? { schedule, hits: 0, tries: 0, samples: [] };
    this.scores.set(key, score);
    return score;
  }

  /** The schedules with delays that ever hit, surest first. */
  ranking(): Score[] {
    const hitting = [...this.scores.values()].filter(({ hits, schedule }) => hits > 0 && schedule.delays.length > 0);
    return hitting.sort((a, b) => intervalOf(b).low - intervalOf(a).low);
  }

  /** Those of the ranking that hit more than once. */
  repeaters(): Score[] {
    return this.ranking().filter(({ hits }) => hits > 1);
  }

  /** Whether the schedule has failed `count` times and never missed. Stops at the first miss. */
  async holds(schedule: Schedule, count: number): Promise<boolean> {
    const score = this.scoreOf(schedule);
    for (let round = 0; round < ROUNDS_FOR_VOID_RUNS && score.hits === score.tries && score.tries < count; round++) {
      await this.run(copies(schedule, count - score.tries), { stopsAt: (hit) => !hit });
    }
    return score.hits === score.tries && score.tries >= count;
  }

  /** Whether the schedule gives the failure at all in `count` runs. Stops at the first hit. */
  async everHits(schedule: Schedule, count: number): Promise<boolean> {
    const score = this.scoreOf(schedule);
    if (score.hits === 0 && score.tries < count)
      await this.run(copies(schedule, count - score.tries), { stopsAt: (hit) => hit });
    return score.hits > 0;
  }

  /** Runs each untried schedule once, and returns those that have never missed, in their order. */
  async sift(schedules: Schedule[]): Promise<Schedule[]> {
    const scores = [...new Set(schedules.map((schedule) => this.scoreOf(schedule)))];
    await this.run(scores.filter(({ tries }) => tries === 0).map(({ schedule }) => schedule));
    return scores.filter(({ hits, tries }) => hits > 0 && hits === tries).map(({ schedule }) => schedule);
  }

  /** Makes `count` more runs, and returns the score of those alone. */
  async measure(schedule: Schedule, count: number): Promise<Score> {
    const fresh: Score = { schedule, hits: 0, tries: 0, samples: [] };
    for (let round = 0; round < ROUNDS_FOR_VOID_RUNS && fresh.tries < count; round++) {
      for (const run of await this.run(copies(schedule, count - fresh.tries), { patient: true }))
        this.count(run, fresh);
    }
    return fresh;
  }

  private async run(
    schedules: Schedule[],
    { stopsAt, patient }: { stopsAt?(hit: boolean): boolean; patient?: true } = {},
  ): Promise<Run[]> {
    if (schedules.length === 0) return [];
    const budgetMillis = Math.max(...schedules.map(budgetMillisFor));
    const sleeping = schedules.every((schedule) => this.scoreOf(schedule).hits > 0);
    return this.harness.runMany(schedules, {
      budgetMillis,
      runTimeout: patient ? undefined : this.runTimeout,
      crowd: Math.ceil(crowdFor(this.runMillis, this.plainMillis) / (sleeping ? 1 : 2)),
      onRun: (run, index) => {
        this.runs++;
        this.onRun();
        const hit = this.count(run, this.scoreOf(schedules[index] ?? run.schedule));
        return run.outcome !== "void" && stopsAt?.(hit) ? "stop" : undefined;
      },
    });
  }

  private count(run: Run, score: Score): boolean {
    if (run.outcome === "void") return false;
    // A patch has no budget, so a delay on every pass of a busy site would act otherwise there.
    const hit = failsLike(run, this.failures) && run.injections.every(({ delayed }) => delayed < MOST_LATE_PASSES);
    score.tries++;
    if (run.outcome === "passed") this.plainMillis = Math.min(this.plainMillis, undelayedMillis(run));
    if (!hit) return false;
    score.hits++;
    if (score.samples.length < KEPT_SAMPLES) score.samples.push(run);
    return true;
  }
}

function effortFor(runMillis: number): Effort {
  if (runMillis < 400) return { screen: 6, confirm: 40, measure: 20 };
  if (runMillis < 3000) return { screen: 4, confirm: 16, measure: 20 };
  return { screen: 2, confirm: 6, measure: 10 };
}

function keyOf({ delays, ...setting }: Schedule): string {
  const late = delays.map(({ site, pass, micros }) => `${site.id}#${pass}=${micros}`);
  return `${late.join()} ${settingKey(setting)}`;
}
