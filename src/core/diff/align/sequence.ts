import { diffArrays } from "diff";

// Myers' algorithm is quadratic in the number of edits; past this many, unique items anchor the alignment.
const MOST_EDITS = 200;

/** Index pairs of equal items, rising on both sides: a longest common subsequence, or close to one. */
export function matchSequences(a: readonly number[], b: readonly number[]): [number, number][] {
  let head = 0;
  while (head < a.length && head < b.length && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;

  const matches: [number, number][] = [];
  for (let index = 0; index < head; index++) matches.push([index, index]);
  if (head + tail < a.length && head + tail < b.length) {
    const middleA = itemsAlsoIn(a, b, head, tail);
    const middleB = itemsAlsoIn(b, a, head, tail);
    for (const match of shortestEdit(middleA, middleB) ?? uniqueAnchors(middleA, middleB)) matches.push(match);
  }
  for (let left = tail; left > 0; left--) matches.push([a.length - left, b.length - left]);
  return matches;
}

interface Item {
  token: number;
  index: number;
}

function itemsAlsoIn(own: readonly number[], other: readonly number[], head: number, tail: number): Item[] {
  const others = new Set(other.slice(head, other.length - tail));
  return own
    .slice(head, own.length - tail)
    .map((token, offset) => ({ token, index: head + offset }))
    .filter(({ token }) => others.has(token));
}

function shortestEdit(a: Item[], b: Item[]): [number, number][] | undefined {
  const tokens = (items: Item[]): number[] => items.map(({ token }) => token);
  const runs = diffArrays(tokens(a), tokens(b), { maxEditLength: MOST_EDITS });
  if (!runs) return undefined;
  const matches: [number, number][] = [];
  let atA = 0;
  let atB = 0;
  for (const { added, removed, count } of runs) {
    for (let step = 0; step < count && !added && !removed; step++) {
      matches.push([(a[atA + step] as Item).index, (b[atB + step] as Item).index]);
    }
    if (!added) atA += count;
    if (!removed) atB += count;
  }
  return matches;
}

interface Chain {
  match: [number, number];
  previous: Chain | undefined;
}

/** The longest rising chain of the items that each side has once. */
function uniqueAnchors(a: Item[], b: Item[]): [number, number][] {
  const [onlyA, onlyB] = [uniqueIndexes(a), uniqueIndexes(b)];
  const chains: Chain[] = [];
  for (const [token, indexA] of onlyA) {
    const indexB = onlyB.get(token) ?? -1;
    if (indexA < 0 || indexB < 0) continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle] as Chain).match[1] < indexB) low = middle + 1;
      else high = middle;
    }
    chains[low] = { match: [indexA, indexB], previous: chains[low - 1] };
  }
  const matches: [number, number][] = [];
  for (let link = chains.at(-1); link; link = link.previous) matches.push(link.match);
  return matches.reverse();
}

function uniqueIndexes(items: Item[]): Map<number, number> {
  const indexes = new Map<number, number>();
  for (const { token, index } of items) indexes.set(token, indexes.has(token) ? -1 : index);
  return indexes;
}
