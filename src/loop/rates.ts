import type { FailureRate } from "./events";
import { intervalOf, type Tally } from "./statistics";

export function rateOf(all: Tally, plain: Tally): Omit<FailureRate, "fingerprint" | "failure" | "log"> {
  const counts = (tally: Tally): FailureRate["plain"] => ({ failed: tally.hits, runs: tally.tries, ...intervalOf(tally) });
  return { ...counts(all), plain: counts(plain) };
}
