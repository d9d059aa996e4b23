/** What a `same` rests on, weakest first. */
const BASES = ["name", "default-rule", "message", "near", "exact", "post-rule", "person"] as const;

export type Basis = (typeof BASES)[number];

/** How a failure compares with one thing that an issue shows or says. */
export interface Verdict {
  /** Absent where they are only related. */
  basis?: Basis;
  /** Orders verdicts of one basis, and those that are only related. */
  score: number;
  reasons: string[];
  /** Under another test, one line said the same, though in words too common to single out an issue. */
  inOneHelper?: boolean;
}

/** A verdict, and the place in the issue that it is about. */
export interface Finding extends Verdict {
  line: number;
  inComment: boolean;
}

/** A word's weight in this tracker, from 0 to 1. */
export type Weigh = (word: string) => number;

export function same(basis: Basis, score: number, ...reasons: string[]): Verdict {
  return { basis, score, reasons };
}

export function related(score: number, ...reasons: string[]): Verdict {
  return { score, reasons };
}

export function demoted<T extends Verdict>(verdict: T, reason: string): T {
  return { ...verdict, basis: undefined, reasons: [...verdict.reasons, reason] };
}

/** Negative where `a` is the stronger. What a body holds beats what was pasted into a comment. */
export function byStrength(a: Finding, b: Finding): number {
  if (!a.basis || !b.basis) return Number(!a.basis) - Number(!b.basis);
  const outranked = ({ inComment, basis }: Finding): number => Number(inComment || basis === "name");
  return outranked(a) - outranked(b) || BASES.indexOf(b.basis) - BASES.indexOf(a.basis);
}

export function strongest<T extends Finding>(findings: T[]): T | undefined {
  return findings.toSorted((a, b) => byStrength(a, b) || b.score - a.score)[0];
}
