// Cuts values into the pieces that the page highlights.
import { diffWordsWithSpace } from "diff";
import type { Segment, Side } from "./model";

/** Values up to this length read better marked whole than by the character. */
const SHORT_VALUE = 8;
const LONGEST_ALIGNED = 20_000;
const MOST_EDITS = 200;
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu;
const PICTURES: Record<string, string> = { "\n": "↵", "\t": "⇥", "\r": "␍" };

/** Both values, with the characters that the other lacks marked. */
export function contrast(a: string, b: string): Record<Side, Segment[]> {
  const { start, middleA, middleB, end } = sharedEnds(a, b);
  const isUnseen = !(middleA + middleB).replace(INVISIBLE, "").trim();
  if (Math.max(a.length, b.length) <= SHORT_VALUE && !isUnseen) return { a: [changed(a)], b: [changed(b)] };
  const fits = middleA.length + middleB.length <= LONGEST_ALIGNED;
  const parts = fits ? diffWordsWithSpace(middleA, middleB, { maxEditLength: MOST_EDITS }) : undefined;
  const side = (middle: string, other: "added" | "removed"): Segment[] => {
    const own = parts?.filter((part) => !part[other]);
    const inner = own?.map(({ value, added, removed }) => (added || removed ? changed(value) : { text: value }));
    return [{ text: start }, ...(inner ?? [changed(middle)]), { text: end }].filter(({ text }) => text);
  };
  return { a: side(middleA, "added"), b: side(middleB, "removed") };
}

const changed = (text: string): Segment => ({ text, mark: "changed" });

function sharedEnds(a: string, b: string): { start: string; middleA: string; middleB: string; end: string } {
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  while (start < shortest && a[start] === b[start]) start++;
  if (/[\ud800-\udbff]/.test(a[start - 1] ?? "")) start--;
  let end = 0;
  while (end < shortest - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  if (end > 0 && /[\udc00-\udfff]/.test(a[a.length - end] ?? "")) end--;
  const middle = (text: string): string => text.slice(start, text.length - end);
  return { start: a.slice(0, start), middleA: middle(a), middleB: middle(b), end: a.slice(a.length - end) };
}

export function markMatches(segments: Segment[], query: string): Segment[] {
  if (!query) return segments;
  const pattern = new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return segments.flatMap((segment) =>
    segment.text
      .split(pattern)
      .map((text, place): Segment => (place % 2 === 1 ? { text, mark: "match" } : { ...segment, text }))
      .filter(({ text }) => text),
  );
}

/** At most `limit` characters, of which at most `lead` come before the first mark. */
export function aroundFirstMark(segments: Segment[], lead: number, limit: number): Segment[] {
  const [first, ...rest] = segments;
  if (!first) return [];
  const cutsLead = !first.mark && rest.length > 0 && first.text.length > lead;
  const kept: Segment[] = [];
  let room = limit;
  for (const segment of [cutsLead ? { text: `…${first.text.slice(-lead)}` } : first, ...rest]) {
    if (segment.text.length > room) return [...kept, { ...segment, text: `${segment.text.slice(0, room)}…` }];
    kept.push(segment);
    room -= segment.text.length;
  }
  return kept;
}

/** Draws control characters, direction overrides and changed blanks, all of which would otherwise mislead. */
export function makeVisible(segments: Segment[], keepLines: boolean): Segment[] {
  return segments.map((segment) => {
    const differs = segment.mark === "changed";
    const drawn = segment.text.replace(INVISIBLE, (character) => {
      if (keepLines && character === "\n") return differs ? "↵\n" : "\n";
      if (keepLines && character === "\t" && !differs) return "\t";
      return PICTURES[character] ?? `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;
    });
    return { ...segment, text: differs ? drawn.replace(/ (?= |$)|(?<=^| ) /g, "·") : drawn };
  });
}
