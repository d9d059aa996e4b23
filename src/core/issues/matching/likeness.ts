import { type Clause, isWait, proseWords, type Wording } from "../reading/wording";
import { isFiller, isReversing, isStock } from "../words";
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
  /** One denies or reverses a sentence of the other. */
  opposed: boolean;
}

/** Three rare words in one clause do not meet by chance, even if other issues have some of them. */
export const DISTINCTIVE = 2.4;
const VALUE_WEIGHT = 0.25;
/** A sentence of this many words that differs in one was printed with a name in it. */
const SHORTEST_TEMPLATE = 6;
/** A clause lighter than this is a label, such as "unexpected error". */
const SUBSTANTIAL = 0.7;

export function likenessOf(first: Wording, second: Wording, weigh: Weigh): Likeness {
  const [a, b] = [withoutNames(first, second), withoutNames(second, first)];
  const [ours, theirs] = [weightsOf(a, weigh), weightsOf(b, weigh)];
  const shared = sum([...ours].map(([word, weight]) => Math.min(weight, theirs.get(word) ?? 0)));
  const total = sum(ours.values()) + sum(theirs.values());
  const covered = ({ words }: Clause, other: Map<string, number>): number =>
    sum(words.filter((word) => other.has(word)).map(weigh)) / sum(words.map(weigh));
  const isSubstantial = ({ words, final }: Clause): boolean =>
    sum(words.map(weigh)) >= SUBSTANTIAL || (final && !words.every(isFiller));
  const foreign = ({ clauses }: Wording, other: Map<string, number>): Clause[] =>
    clauses.filter((clause) => isSubstantial(clause) && covered(clause, other) < 0.5);
  const distinctionIn = ({ clauses }: Wording, other: Map<string, number>): number =>
    distinctionOf(
      clauses.flatMap((clause) => (covered(clause, other) > 0.85 ? clause.words : [])),
      weigh,
    );
  const reverses = ({ clauses }: Wording, other: Map<string, number>): boolean =>
    clauses.some(
      (clause) => covered(clause, other) >= 0.5 && clause.words.some((word) => isReversing(word) && !other.has(word)),
    );

  const [onlyOurs, onlyTheirs] = [foreign(a, theirs), foreign(b, ours)];
  return {
    share: total === 0 ? 1 : (2 * shared) / total,
    distinction: Math.min(distinctionIn(a, theirs), distinctionIn(b, ours)),
    otherError: onlyOurs.some(({ final }) => final) && onlyTheirs.some(({ final }) => final),
    otherWrapping: onlyOurs.length > 0 && onlyTheirs.length > 0,
    opposed: reverses(a, theirs) || reverses(b, ours),
  };
}

/** Takes for a value the one word in which a long sentence differs from the other's, however it is spelled. */
function withoutNames(wording: Wording, other: Wording): Wording {
  const values = [...wording.values];
  const clauses = wording.clauses.map((clause, at) => {
    const [ours, theirs = []] = [clause.words, other.clauses[at]?.words];
    if (ours.length < SHORTEST_TEMPLATE || ours.length !== theirs.length) return clause;
    const [name, ...more] = ours.filter((word, place) => word !== theirs[place]);
    const kept = ours.filter((word) => word !== name);
    // What a wait was for is all that tells it from the next one.
    if (!name || more.length > 0 || isStock(name) || kept.every(isStock) || isWait(wording)) return clause;
    values.push(name);
    return { ...clause, words: kept };
  });
  return { ...wording, clauses, values };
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
