// What counts of runs say about a rate. Every bound is at 95% confidence.

export interface Tally {
  hits: number;
  tries: number;
}

const Z = 1.959964;

/** Wilson's score interval, which stays sensible for few runs and for rates near 0 or 1. */
export function intervalOf({ hits, tries }: Tally): { low: number; high: number } {
  if (tries === 0) return { low: 0, high: 1 };
  const centre = hits + Z ** 2 / 2;
  const spread = Z * Math.sqrt((hits * (tries - hits)) / tries + Z ** 2 / 4);
  const total = tries + Z ** 2;
  return {
    low: hits === 0 ? 0 : (centre - spread) / total,
    high: hits === tries ? 1 : (centre + spread) / total,
  };
}

/** The highest rate that would leave `runs` runs clean one time in twenty. */
export function boundAfterCleanRuns(runs: number): number {
  return 1 - 0.05 ** (1 / runs);
}

/** The rule of three: a flake of rate p survives 3/p runs unseen one time in twenty. */
export function cleanRunsNeeded({ hits, tries }: Tally): number {
  return Math.ceil((3 * tries) / Math.max(hits, 1));
}

/**
 * Fisher's exact test, one-sided: the chance that `a` gets this many of the hits, or more, if both have one rate.
 */
export function chanceOfLead(a: Tally, b: Tally): number {
  const [hits, tries] = [a.hits + b.hits, a.tries + b.tries];
  let chance = 0;
  for (let ours = a.hits; ours <= Math.min(hits, a.tries); ours++) {
    chance += Math.exp(logChoose(a.tries, ours) + logChoose(b.tries, hits - ours) - logChoose(tries, hits));
  }
  return Math.min(1, chance);
}

export function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)];
}

function logChoose(from: number, chosen: number): number {
  let sum = 0;
  for (let at = 0; at < Math.min(chosen, from - chosen); at++) sum += Math.log((from - at) / (at + 1));
  return sum;
}
