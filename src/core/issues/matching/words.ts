// How alike the words of two messages are.
import { isFiller, isReversing, isStock } from "../../identity/words";
import { type Clause, isWait, proseWords, type Wording } from "../traits/clauses";

/** A word's weight in this tracker: 1 where no other issue has it, and near 0 for one that any message has. */
export type Weigh = (word: string) => number;

export interface Likeness {
  /** The weight of the words that both have, as a share of all: 1 where only values differ. */
  share: number;
  /** The weight of the uncommon words in the clauses that both have. */
  rarity: number;
  /** Each ends in an error that the other lacks, or one denies the other. */
  otherError: boolean;
  /** They end in the same error, however each wraps it. */
  sameError: boolean;
}

export function likenessOf(first: Wording, second: Wording, weigh: Weigh): Likeness {
  const [one, two] = [awaited(first), awaited(second)];
  const [a, b] = one && two ? [one, two] : [first, second];
  const [ours, theirs] = [new Set(proseWords(a)), new Set(proseWords(b))];
  const weightOf = (words: Iterable<string>): number => [...words].reduce((sum, word) => sum + weigh(word), 0);
  const within = (words: Iterable<string>, other: Set<string>): string[] =>
    [...words].filter((word) => other.has(word));
  const isMostlyIn = ({ words }: Clause, other: Set<string>): boolean =>
    weightOf(within(words, other)) * 2 >= weightOf(words);
  const missingFrom = (other: Set<string>, { clauses }: Wording): Clause[] =>
    clauses.filter((clause) => !clause.words.every(isFiller) && !isMostlyIn(clause, other));
  const denies = (other: Set<string>, { clauses }: Wording): boolean =>
    clauses.some((clause) => isMostlyIn(clause, other) && clause.words.some((w) => isReversing(w) && !other.has(w)));
  const rarityIn = (other: Set<string>, { clauses }: Wording): number =>
    rarityOf(
      clauses.flatMap((clause) => (isMostlyIn(clause, other) ? within(clause.words, other) : [])),
      weigh,
    );

  const missing = [missingFrom(theirs, a), missingFrom(ours, b)];
  const total = weightOf(ours) + weightOf(theirs);
  return {
    share: total === 0 ? 1 : (2 * weightOf(within(ours, theirs))) / total,
    rarity: Math.min(rarityIn(theirs, a), rarityIn(ours, b)),
    otherError: missing.every((each) => each.some(({ final }) => final)) || denies(theirs, a) || denies(ours, b),
    sameError: errorOf(a) !== "" && errorOf(a) === errorOf(b),
  };
}

function errorOf({ clauses }: Wording): string {
  return clauses.findLast(({ words }) => !words.every(isFiller))?.words.join(" ") ?? "";
}

export function rarityOf(words: string[], weigh: Weigh): number {
  return [...new Set(words)].reduce((sum, word) => sum + (isStock(word) ? 0 : weigh(word)), 0);
}

/** A rarity as an amount of evidence. Six rare words are a long sentence, and more say no more. */
export function amountOfRarity(rarity: number): number {
  return rarity / 6;
}

/**
 * A timeout's message without its stock words for giving up, which differ between polling libraries. What is left says
 * what was waited for.
 */
function awaited(wording: Wording): Wording | undefined {
  const kept = wording.clauses.filter((clause) => !(isWait({ clauses: [clause] }) && clause.words.every(isStock)));
  if (kept.length === wording.clauses.length || proseWords({ clauses: kept }).every(isStock)) return undefined;
  return {
    ...wording,
    clauses: kept.map((clause, at) => ({ ...clause, final: clause.final || at === kept.length - 1 })),
  };
}
