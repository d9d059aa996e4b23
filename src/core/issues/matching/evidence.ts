// The kinds of evidence for and against "this failure is that issue", and the one score that adds them up.
import WEIGHTS from "./weights.json";

const FOR = 1;
const AGAINST = -1;

/**
 * Six kinds of evidence, each with its signs for and against. A sign is an amount from 0 to 1.
 * `scripts/fitMatcher.ts` fits a weight to each, on the side of zero that is given here.
 */
export const SIGNS = {
  // 1. The test
  /** The issue shows a failure of this test, or of another row of its table. */
  sameTest: FOR,
  otherRow: AGAINST,
  otherTest: AGAINST,
  otherPackage: AGAINST,

  // 2. The message
  /** The words that both have are rare in this tracker. */
  rareWords: FOR,
  /** The share of their words that only one has. */
  otherWords: AGAINST,
  /** Two steps of one test met the same error. */
  sameError: FOR,
  /** The same fields changed, or the same values were wanted and got. */
  sameValues: FOR,
  /** Another value was wanted, on another line. */
  otherWant: AGAINST,
  /** Another error, field, frame or kind of failure, or a description of something else. */
  otherFailure: AGAINST,

  // 3. The place
  sameFile: FOR,
  /** The distance between two assertions that have no words of their own. */
  farApart: AGAINST,
  /** The frames that identify a race, a panic, a hang or a leak. */
  sameStack: FOR,

  // 4. One cause under several tests
  /** Both failed in a file of helpers, or on one line. */
  sameHelper: FOR,
  /** The issue shows or says that its failure strikes other tests too. */
  strikesAnyTest: FOR,
  /** A wait that ran out, or an error that was only passed on. Many causes give those. */
  commonSymptom: AGAINST,

  // 5. The prose
  /** It is a report about this test. */
  namesTest: FOR,
  /** Its title describes the failure in the failure's words. */
  described: FOR,
  /** One of its sentences holds the message. */
  quoted: FOR,
  /** A watchflakes rule claims the failure. */
  rule: FOR,

  // 6. The standing
  /** Other issues fit just as well. */
  rivals: AGAINST,
  /** It is closed and holds no log, so what was fixed may have been another failure. */
  closedUnseen: AGAINST,
  inComment: AGAINST,
  /** A list of many flakes, or a request. */
  noReport: AGAINST,
} as const;

export type Sign = keyof typeof SIGNS;
export type Weights = Record<Sign | "prior", number>;

/** What one paste, or an issue's prose, has to do with a failure. */
export class Evidence {
  readonly amounts: Partial<Record<Sign, number>> = {};
  readonly agreements: string[] = [];
  readonly objections: string[] = [];

  add(sign: Sign, amount: number | boolean | undefined, reason?: string): this {
    if (!amount) return this;
    this.amounts[sign] = Math.max(this.amounts[sign] ?? 0, Math.min(1, Number(amount)));
    if (reason) (SIGNS[sign] === AGAINST ? this.objections : this.agreements).push(reason);
    return this;
  }

  has(sign: Sign): boolean {
    return sign in this.amounts;
  }

  /** Adds a reason to show to the user, without changing the score. */
  note(reason: string): this {
    this.agreements.push(reason);
    return this;
  }

  /** The log of the odds that the issue is this failure, and not that the failure is new. Above 0 it is the same. */
  score(weights: Weights = WEIGHTS): number {
    const amounts = Object.entries(this.amounts) as [Sign, number][];
    return amounts.reduce((sum, [sign, amount]) => sum + weights[sign] * amount, weights.prior);
  }
}
