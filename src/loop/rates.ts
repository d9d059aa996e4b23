import type { Rate } from "./results";
import { intervalOf, type Tally } from "./statistics";

export type { Rate };

export function rateOf(all: Tally, plain: Tally): Rate {
  const counts = (tally: Tally): Rate["plain"] => ({ failed: tally.hits, runs: tally.tries, ...intervalOf(tally) });
  return { ...counts(all), plain: counts(plain) };
}
