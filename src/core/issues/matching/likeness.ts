import { type Clause, proseWords, type Wording } from "../reading/wording";
import { isStock } from "../words";
import type { Weigh } from "./finding";

export interface Likeness {
  /** The weight of the words that both have, as a share of all: 1 for equal messages. */
  share: number;
  /** The weight of the uncommon words in the clauses that both have. About 1 for each word that no other issue has. */
  distinction: number;
  /** Each names an error that the other does not. */
  otherError: boolean;
  /** Each wraps its error in words that the other does not. */
  otherWrapping: boolean;
}

/** Three rare words in one clause do not meet by chance, even if other issues have some of them. */
export const DISTINCTIVE = 2.4;
const VALUE_WEIGHT = 0.25;
/** A clause lighter than this is a label, such as "unexpected error". */
const SUBSTANTIAL = 0.7;

export function likenessOf(a: Wording, b: Wording, weigh: Weigh): Likeness {
  const [ours, theirs] = [weightsOf(a, weigh), weightsOf(b, weigh)];
  const shared = sum([...ours].map(([word, weight]) => Math.min(weight, theirs.get(word) ?? 0)));
  const total = sum(ours.values()) + sum(theirs.values());
  const covered = ({ words }: Clause, other: Map<string, number>): number =>
    sum(words.filter((word) => other.has(word)).map(weigh)) / sum(words.map(weigh));
  const foreign = ({ clauses }: Wording, other: Map<string, number>): Clause[] =>
    clauses.filter((clause) => sum(clause.words.map(weigh)) >= SUBSTANTIAL && covered(clause, other) < 0.5);
  const distinctionIn = ({ clauses }: Wording, other: Map<string, number>): number =>
    distinctionOf(
      clauses.flatMap((clause) => (covered(clause, other) > 0.85 ? clause.words : [])),
      weigh,
    );

  const [onlyOurs, onlyTheirs] = [foreign(a, theirs), foreign(b, ours)];
  return {
    share: total === 0 ? 1 : (2 * shared) / total,
    distinction: Math.min(distinctionIn(a, theirs), distinctionIn(b, ours)),
    otherError: onlyOurs.some(({ final }) => final) && onlyTheirs.some(({ final }) => final),
    otherWrapping: onlyOurs.length > 0 && onlyTheirs.length > 0,
  };
}

export function distinctionOf(words: string[], weigh: Weigh): number {
  return sum([...new Set(words)].filter((word) => !isStock(word)).map(weigh));
}

function weightsOf(wording: Wording, weigh: Weigh): Map<string, number> {
  return new Map([
    ...wording.values.map((word): [string, number] => [word, weigh(word) * VALUE_WEIGHT]),
    ...proseWords(wording).map((word): [string, number] => [word, weigh(word)]),
  ]);
}

function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}
