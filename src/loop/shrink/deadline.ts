// Any test with a time limit fails if a goroutine is late by more than that. The experiment that shows it: with the
// same stall and a longer limit, the test passes.
import { baseName } from "../../core/log/text";
import { causeOf } from "../choices/kinds";
import { longerLimit } from "../choices/kinds/limit";
import type { Site } from "../choices/model";
import { experiment, FALSE_LEAD_RATE } from "../experiment";
import { wasTried } from "../replay/place";
import { mostPasses, type Passes, reachedSites, type Scenario, unforced } from "../scenario";
import { chanceOfLead } from "../statistics";
import type { Scores } from "./scores";

const MOST_LIMITS = 12;
const LEAST_EXTRA_MICROS = 300_000;
const RUNS = 4;

/** The test's own time limit that alone fails it under `scenario`, which mostly hits. */
export async function deadlineOf(scores: Scores, scenario: Scenario, plainPasses: Passes): Promise<Site | undefined> {
  const { harness, failure } = scores;
  const stalls = scenario.choices.filter(({ micros }) => micros > 0);
  const stallMicros = stalls[0]?.micros ?? 0;
  const score = scores.of(scenario);
  // Only an assertion after one stall can be blamed on a limit. A race, panic or leak is a bug however it came about.
  if (stalls.length > 1 || causeOf(scenario.choices) !== "schedule" || failure.kind !== "assertion") return undefined;
  const quickest = Math.min(...score.samples.hits.map(({ millis, observed }) => millis - observed.stalledMillis));
  // The test kept waiting long after the stall ended, so what it waited for never came. A longer limit would not help.
  if (quickest > 2 * harness.timing.runMillis + (2 * stallMicros) / 1000 + 100) return undefined;

  const distance = ({ file, line }: Site): number =>
    failure.location && baseName(file) === baseName(failure.location.file)
      ? Math.abs(line - failure.location.line)
      : 1e6;
  const limits = reachedSites(harness.binary, mostPasses(score.samples.hits, plainPasses))
    .filter(({ position, inTest }) => position === "limit" && inTest)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_LIMITS);
  const extraMicros = Math.max(LEAST_EXTRA_MICROS, 4 * stallMicros, 3000 * harness.timing.runMillis);
  const lengthening = (base: Scenario, site: Site): Scenario => ({
    ...base,
    choices: [...base.choices, longerLimit(site, extraMicros)],
  });

  const arms = await experiment(harness, {
    scenarios: limits.map((site) => lengthening(scenario, site)),
    runs: RUNS,
    // A run that passes because the stall was never made shows nothing.
    isHit: (run) =>
      run.outcome === "failed" ||
      stalls.some((stall) => !wasTried(run.observed.effects[scenario.choices.indexOf(stall)])),
    settled: ({ hits }) => hits > 0,
  });
  for (const [index, arm] of arms.entries()) {
    const limit = limits[index];
    if (!limit || arm.hits > 0 || chanceOfLead(score, arm) >= FALSE_LEAD_RATE) continue;
    // Rules out a timer that serves as a sleep: lengthening one of those slows even a run with no stall.
    const [alone] = await experiment(harness, { scenarios: [lengthening(unforced(scenario), limit)], runs: 2 });
    const bound = harness.timing.runMillis + extraMicros / 2000;
    if (alone?.samples.passes.some(({ millis }) => millis < bound)) return limit;
  }
  harness.signal.throwIfAborted();
  return undefined;
}
