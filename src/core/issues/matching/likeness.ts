import { isFiller, isReversing, isStock } from "../../identity/words";
import { type Clause, isWait, proseWords, type Wording } from "../reading/wording";
import type { Weigh } from "./finding";

export interface Likeness {
  /** The weight of the words that both have, as a share of all: 1 where only values differ. */
  share: number;
  /** The weight of the uncommon words in the clauses that both have. About 1 for each word that no other issue has. */
  distinction: number;
  /** Each names an error that the other does not. */
  otherError: boolean;
  /** Each wraps its error in words that the other does not. */
  otherWrapping: boolean;
  /** One denies or reverses a sentence of the other. */
  opposed: boolean;
  /** Most of the names, paths and dumps that were printed into them differ. */
  otherValues: boolean;
}

/** Three rare words in one clause do not meet by chance, even if other issues have some of them. */
export const DISTINCTIVE = 2.4;
/** A sentence of this many words that differs in one was printed with a name in it. */
const SHORTEST_TEMPLATE = 6;
/** A clause lighter than this is a label, such as "unexpected error". */
const SUBSTANTIAL = 0.7;

export function likenessOf(first: Wording, second: Wording, weigh: Weigh): Likeness {
  const [one, two] = [awaited(first), awaited(second)];
  const [x, y] = one && two ? [one, two] : [first, second];
  const [a, b] = [withoutNames(x, y, isWait(first)), withoutNames(y, x, isWait(second))];
  const [ours, theirs] = [new Set(proseWords(a)), new Set(proseWords(b))];
  const weightOf = (words: Iterable<string>): number => [...words].reduce((sum, word) => sum + weigh(word), 0);
  const shared = weightOf([...ours].filter((word) => theirs.has(word)));
  const total = weightOf(ours) + weightOf(theirs);
  const covered = ({ words }: Clause, other: Set<string>): number =>
    weightOf(words.filter((word) => other.has(word))) / weightOf(words);
  const isSubstantial = ({ words, final }: Clause): boolean =>
    weightOf(words) >= SUBSTANTIAL || (final && !words.every(isFiller));
  const foreign = ({ clauses }: Wording, other: Set<string>): Clause[] =>
    clauses.filter((clause) => isSubstantial(clause) && covered(clause, other) < 0.5);
  const distinctionIn = ({ clauses }: Wording, other: Set<string>): number =>
    distinctionOf(
      clauses.flatMap((clause) => (covered(clause, other) > 0.85 ? clause.words : [])),
      weigh,
    );
  const reverses = ({ clauses }: Wording, other: Set<string>): boolean =>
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
    otherValues: a.values.filter((word) => b.values.includes(word)).length * 4 < a.values.length + b.values.length,
  };
}

/** What a wait was for, without the stock words for giving up, which change with the polling library. */
function awaited(wording: Wording): Wording | undefined {
  const clauses = wording.clauses.filter((clause) => !(isWait({ clauses: [clause] }) && clause.words.every(isStock)));
  const tells = clauses.length < wording.clauses.length && !proseWords({ clauses }).every(isStock);
  return tells ? { ...wording, clauses } : undefined;
}

/** Takes for a value the one word in which a long sentence differs from the other's, however it is spelled. */
function withoutNames(wording: Wording, other: Wording, isWaiting: boolean): Wording {
  const values = [...wording.values];
  const clauses = wording.clauses.map((clause, at) => {
    const [ours, theirs = []] = [clause.words, other.clauses[at]?.words];
    if (ours.length < SHORTEST_TEMPLATE || ours.length !== theirs.length) return clause;
    const [name, ...more] = ours.filter((word, place) => word !== theirs[place]);
    const kept = ours.filter((word) => word !== name);
    // What a wait was for is all that tells it from the next one.
    if (!name || more.length > 0 || isStock(name) || kept.every(isStock) || isWaiting) return clause;
    values.push(name);
    return { ...clause, words: kept };
  });
  return { ...wording, clauses, values };
}

export function distinctionOf(words: string[], weigh: Weigh): number {
  return [...new Set(words)].reduce((sum, word) => sum + (isStock(word) ? 0 : weigh(word)), 0);
}
