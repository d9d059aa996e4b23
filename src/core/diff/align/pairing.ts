// Pairs the elements of two lists.
import { CUT_SHORT, has, isContainer, Trait, type Value } from "../../values/model";
import { agreeUpToCut, hashOf, identitiesOf, overlapOf, sampleOf, textLikeness } from "./likeness";
import { matchSequences } from "./sequence";

/** Indexes into each list; `ABSENT` where that side has no such element. */
export interface Pair {
  a: number;
  b: number;
  /** The elements are unrelated: one replaced the other. */
  replaced?: true;
}

export const ABSENT = -1;

export interface Pairing {
  pairs: Pair[];
  reordered: boolean;
}

const LARGEST_COMPARED_GAP = 400;

export function pairElements(a: readonly Value[], b: readonly Value[], ordered: boolean): Pairing {
  const identities = identitiesOf(a, b);
  const [tokensA, tokensB] = identities ?? [a.map(hashOf), b.map(hashOf)];
  const matches = ordered ? matchBetweenElisions(a, b, tokensA, tokensB) : [];
  const moves = movesOf(tokensA, tokensB, matches);
  const onlyMoved = a.length === b.length && matches.length + moves.size === a.length;
  // In a list of scalars with other changes, an equal value at another index is a coincidence, not a move.
  if (ordered && !identities && !onlyMoved) moves.clear();

  // Two numbers may be equal by chance, which two strings or structs seldom are.
  const mayBeChance = matches.every(([atA, atB]) => atA === atB || a[atA]?.kind === "scalar");
  const inPlace =
    ordered && moves.size === 0 && !identities && mayBeChance && isBestInPlace(tokensA, tokensB, matches.length);
  const movedB = new Set(moves.values());
  const pairs: Pair[] = [];
  let [atA, atB] = [0, 0];
  for (const [toA, toB] of [...(inPlace ? matchesInPlace(tokensA, tokensB) : matches), [a.length, b.length] as const]) {
    if (atA < toA || atB < toB) {
      const gapA: number[] = [];
      const gapB: number[] = [];
      for (; atA < toA; atA++) {
        const movedTo = moves.get(atA);
        if (movedTo === undefined) gapA.push(atA);
        else pairs.push({ a: atA, b: movedTo });
      }
      for (; atB < toB; atB++) if (!movedB.has(atB)) gapB.push(atB);
      for (const pair of pairGap(a, b, gapA, gapB, { byIdentity: identities !== undefined, ordered })) pairs.push(pair);
    }
    if (toA < a.length) pairs.push({ a: atA++, b: atB++ });
  }
  return { pairs, reordered: ordered && moves.size > 0 };
}

/** A part that a printed diff left out is equal on both sides, so elements pair only within the stretches between. */
function matchBetweenElisions(
  a: readonly Value[],
  b: readonly Value[],
  tokensA: number[],
  tokensB: number[],
): [number, number][] {
  const elisions = (list: readonly Value[]): number[] =>
    [...list.keys()].filter((index) => list[index]?.kind === "elided");
  const [fencesA, fencesB] = [elisions(a), elisions(b)];
  if (fencesA.length === 0 || fencesA.length !== fencesB.length) return matchSequences(tokensA, tokensB);
  const matches: [number, number][] = [];
  let [fromA, fromB] = [0, 0];
  for (let fence = 0; fence <= fencesA.length; fence++) {
    const [toA, toB] = [fencesA[fence] ?? a.length, fencesB[fence] ?? b.length];
    for (const [indexA, indexB] of matchSequences(tokensA.slice(fromA, toA), tokensB.slice(fromB, toB))) {
      matches.push([fromA + indexA, fromB + indexB]);
    }
    if (toA < a.length) matches.push([toA, toB]);
    [fromA, fromB] = [toA + 1, toB + 1];
  }
  return matches;
}

/** Unmatched elements of `a` that `b` has elsewhere. */
function movesOf(tokensA: number[], tokensB: number[], matches: [number, number][]): Map<number, number> {
  const moves = new Map<number, number>();
  if (matches.length === tokensA.length || matches.length === tokensB.length) return moves;
  const [matchedA, matchedB] = [new Set(matches.map(([a]) => a)), new Set(matches.map(([, b]) => b))];
  const spare = new Map<number, number[]>();
  for (let index = tokensB.length - 1; index >= 0; index--) {
    const token = tokensB[index] as number;
    if (!matchedB.has(index) && !spare.get(token)?.push(index)) spare.set(token, [index]);
  }
  tokensA.forEach((token, index) => {
    const target = matchedA.has(index) ? undefined : spare.get(token)?.pop();
    if (target !== undefined) moves.set(index, target);
  });
  return moves;
}

/** Whether comparing index by index gives no more changes than insertions and removals would. */
export function isBestInPlace(tokensA: readonly number[], tokensB: readonly number[], matched: number): boolean {
  if (tokensA.length !== tokensB.length || matched === tokensA.length) return false;
  const changed = tokensA.filter((token, index) => token !== tokensB[index]).length;
  return changed <= tokensA.length - matched + 1;
}

export function matchesInPlace(tokensA: readonly number[], tokensB: readonly number[]): [number, number][] {
  return tokensA.flatMap((token, index) => (token === tokensB[index] ? [[index, index] as [number, number]] : []));
}

interface GapRules {
  byIdentity: boolean;
  ordered: boolean;
}

/** Pairs the elements between two matches: the alike ones first, then what is left by its place. */
function pairGap(a: readonly Value[], b: readonly Value[], gapA: number[], gapB: number[], rules: GapRules): Pair[] {
  const likeness = likenessOf(a, b, rules);
  const small = gapA.length * gapB.length <= LARGEST_COMPARED_GAP;
  const alike = rules.ordered && small ? bestAlignment(gapA, gapB, likeness) : [];
  const pairs: Pair[] = [];
  let [atA, atB] = [0, 0];
  for (const [toA, toB] of [...alike, [gapA.length, gapB.length] as const]) {
    for (; rules.ordered && atA < toA && atB < toB; atA++, atB++) {
      const pair = { a: gapA[atA] as number, b: gapB[atB] as number };
      pairs.push(!small && likeness(pair.a, pair.b) > 0 ? pair : { ...pair, replaced: true });
    }
    for (; atA < toA; atA++) pairs.push({ a: gapA[atA] as number, b: ABSENT });
    for (; atB < toB; atB++) pairs.push({ a: ABSENT, b: gapB[atB] as number });
    if (toA < gapA.length) pairs.push({ a: gapA[atA++] as number, b: gapB[atB++] as number });
  }
  return pairs;
}

/** Zero for two elements that are better shown as one replacing the other. */
function likenessOf(a: readonly Value[], b: readonly Value[], rules: GapRules): (a: number, b: number) => number {
  const samples = new Map<Value, number[]>();
  const sample = (value: Value): number[] => {
    const leaves = samples.get(value) ?? sampleOf(value);
    samples.set(value, leaves);
    return leaves;
  };
  return (indexA, indexB) => {
    const [elementA, elementB] = [a[indexA] as Value, b[indexB] as Value];
    if (!isContainer(elementA) || !isContainer(elementB)) {
      if (agreeUpToCut(elementA, elementB)) return 2;
      // Any two leaves score above zero, so that two equally long runs of them pair in order.
      return isContainer(elementA) || isContainer(elementB) ? 0 : 1 + textLikeness(elementA.text, elementB.text) / 2;
    }
    const [leavesA, leavesB] = [sample(elementA), sample(elementB)];
    const overlap = overlapOf(leavesA, leavesB);
    if (has(elementA, Trait.shared) && has(elementB, Trait.shared)) return 1 + overlap;
    if (Math.max(leavesA.length, leavesB.length) <= 1) return 0.01 + overlap;
    const ends = [missingEndOf(elementA), missingEndOf(elementB)];
    if (ends.some((end) => end?.text === CUT_SHORT)) {
      // An element that was cut short is compared only as far as it goes, which may be nowhere.
      const shown = Math.min(leavesA.length, leavesB.length);
      return 0.01 + overlapOf(leavesA.slice(0, shown), leavesB.slice(0, shown));
    }
    if (ends.some((end) => end && has(end, Trait.shared)))
      return leavesA.length * leavesB.length === 0 ? 0.01 : overlap;
    return rules.byIdentity && overlap < 0.5 ? 0 : overlap;
  };
}

function missingEndOf(value: Value): Value | undefined {
  const last = value.children.at(-1);
  return last?.kind === "elided" ? last : undefined;
}

/** Pairs the elements of two gaps, in order, so that the sum of their likeness is highest. */
function bestAlignment(gapA: number[], gapB: number[], likeness: (a: number, b: number) => number): [number, number][] {
  const width = gapB.length + 1;
  const best = new Float64Array((gapA.length + 1) * width);
  const together = new Float64Array(best.length);
  const from = (atA: number, atB: number): number => best[atA * width + atB] ?? 0;
  for (let atA = gapA.length - 1; atA >= 0; atA--) {
    for (let atB = gapB.length - 1; atB >= 0; atB--) {
      const own = likeness(gapA[atA] as number, gapB[atB] as number);
      const paired = own > 0 ? own + from(atA + 1, atB + 1) : -1;
      together[atA * width + atB] = paired;
      best[atA * width + atB] = Math.max(paired, from(atA + 1, atB), from(atA, atB + 1));
    }
  }
  const pairs: [number, number][] = [];
  for (let atA = 0, atB = 0; atA < gapA.length && atB < gapB.length; ) {
    if (together[atA * width + atB] === from(atA, atB)) pairs.push([atA++, atB++]);
    else if (from(atA + 1, atB) >= from(atA, atB + 1)) atA++;
    else atB++;
  }
  return pairs;
}
