// Where `%v` or unclear text gives no names and no bounds, words are aligned, and a run of them is one change.
import { has, isContainer, leaf, Trait, type Value } from "../../values/model";
import { previewOf } from "../../values/preview";
import { looseWord } from "../../values/words";
import type { DiffNode } from "../model";
import { hashOf } from "./likeness";
import { bothSides, onlyOn, replacement, stepsOf, unknownAgainst } from "./nodes";
import { isBestInPlace, matchesInPlace } from "./pairing";
import { matchSequences } from "./sequence";

export type Align = (key: string, a: Value, b: Value) => DiffNode;

/** A stretch of each side: either the same on both, or different throughout. */
interface Run {
  a: Value[];
  b: Value[];
  startA: number;
  startB: number;
  same: boolean;
}

function runsOf(a: readonly Value[], b: readonly Value[]): Run[] {
  const [tokensA, tokensB] = [a.map(hashOf), b.map(hashOf)];
  const best = matchSequences(tokensA, tokensB);
  const matches = isBestInPlace(tokensA, tokensB, best.length) ? matchesInPlace(tokensA, tokensB) : best;
  const runs: Run[] = [];
  let [startA, startB] = [0, 0];
  for (const [toA, toB] of [...matches, [a.length, b.length] as const]) {
    if (startA < toA || startB < toB) {
      runs.push({ a: a.slice(startA, toA), b: b.slice(startB, toB), startA, startB, same: false });
    }
    const [itemA, itemB, last] = [a[toA], b[toB], runs.at(-1)];
    if (!itemA || !itemB) break;
    if (last?.same) {
      last.a.push(itemA);
      last.b.push(itemB);
    } else runs.push({ a: [itemA], b: [itemB], startA: toA, startB: toB, same: true });
    [startA, startB] = [toA + 1, toB + 1];
  }
  return runs;
}

/** The fields of a struct that `%v` printed. A string with spaces in it shifts the positions after it. */
export function alignPositions(a: Value, b: Value, align: Align): DiffNode[] {
  const [stepsA, stepsB] = [stepsOf(a), stepsOf(b)];
  const nodes: DiffNode[] = [];
  for (const run of runsOf(a.children, b.children)) {
    const add = (offsetA: number, offsetB: number, itemA: Value | undefined, itemB: Value | undefined): void => {
      const [key, keyB] = [stepsA[run.startA + offsetA] ?? "", stepsB[run.startB + offsetB] ?? ""];
      if (itemA && itemB) nodes.push({ ...align(key, itemA, itemB), ...(key !== keyB && { keyB }) });
      else if (itemA) nodes.push(onlyOn("a", key, itemA));
      else if (itemB) nodes.push(onlyOn("b", keyB, itemB));
    };
    const cut = [run.a.at(-1), run.b.at(-1)].find((item) => item?.kind === "elided");
    if (cut && !run.same) {
      const [shownA, shownB] = [run.a, run.b].map((items) => items.filter((item) => item.kind !== "elided"));
      for (let offset = 0; offset < Math.max(shownA?.length ?? 0, shownB?.length ?? 0, 1); offset++) {
        const [itemA, itemB] = [shownA?.[offset], shownB?.[offset]];
        if (itemA && itemB) add(offset, offset, itemA, itemB);
        else if (itemA) nodes.push(unknownAgainst("a", stepsA[run.startA + offset] ?? "", itemA, cut));
        else nodes.push(unknownAgainst("b", stepsB[run.startB + offset] ?? "", itemB ?? cut, cut));
      }
      continue;
    }
    const shorter = Math.min(run.a.length, run.b.length);
    let head = run.a.length === run.b.length ? shorter : 0;
    while (head < shorter && areCounterparts(run.a[head], run.b[head])) head++;
    let tail = 0;
    while (tail < shorter - head && areCounterparts(run.a.at(-1 - tail), run.b.at(-1 - tail))) tail++;
    for (let offset = 0; offset < head; offset++) add(offset, offset, run.a[offset], run.b[offset]);
    add(head, head, joined(run.a.slice(head, run.a.length - tail)), joined(run.b.slice(head, run.b.length - tail)));
    for (let left = tail; left > 0; left--)
      add(run.a.length - left, run.b.length - left, run.a.at(-left), run.b.at(-left));
  }
  return nodes;
}

function areCounterparts(a: Value | undefined, b: Value | undefined): boolean {
  return a !== undefined && a.kind === b?.kind && a.kind !== "string";
}

function joined(items: readonly Value[]): Value | undefined {
  if (items.length <= 1) return items[0];
  const words = items.map((item) => (isContainer(item) ? previewOf(item, 200) : item.text));
  return leaf("string", words.join(" "), Trait.loose);
}

/** Text that could not be read as structure. Each step is the position of a run's first word. */
export function alignWords(a: string, b: string): DiffNode[] {
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  const slice = (text: string, words: Word[], start: number, count: number): Value | undefined => {
    const [first, last] = [words[start], words[start + count - 1]];
    if (count === 0 || !first || !last) return undefined;
    const traits = count === 1 && has(first.value, Trait.address) ? Trait.address : 0;
    return leaf("text", text.slice(first.start, last.start + last.value.text.length), traits);
  };
  const values = (words: Word[]): Value[] => words.map(({ value }) => value);
  return runsOf(values(wordsA), values(wordsB)).flatMap((run) => {
    const key = String(run.startA);
    const [textA, textB] = [slice(a, wordsA, run.startA, run.a.length), slice(b, wordsB, run.startB, run.b.length)];
    if (textA && textB) return run.same ? bothSides(key, textA, textB) : replacement(key, textA, textB);
    return textA ? onlyOn("a", key, textA) : textB ? onlyOn("b", String(run.startB), textB) : [];
  });
}

interface Word {
  value: Value;
  start: number;
}

function wordsOf(text: string): Word[] {
  return Array.from(text.matchAll(/[^\s{}[\](),:="]+|\S/g), (match) => ({
    value: { ...looseWord(match[0]), text: match[0] },
    start: match.index,
  }));
}
