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

export function isClearlyHigher(a: Tally, b: Tally): boolean {
  return intervalOf(a).low > intervalOf(b).high;
}

/** The highest rate that would leave `runs` runs clean one time in twenty. */
export function boundAfterCleanRuns(runs: number): number {
  return 1 - 0.05 ** (1 / runs);
}

/** The rule of three: a flake of rate p survives 3/p runs unseen one time in twenty. */
export function cleanRunsNeeded({ hits, tries }: Tally): number {
  return Math.ceil((3 * tries) / Math.max(hits, 1));
}
