import { matchBrackets } from "./brackets";
import { unquote } from "./quotes";

// What may stand before the first bracket: `&pool.Pool`, `[]string`, `map`, `(*pool.Pool)`, `(pool.Pool) `.
const LEAD =
  /(?:\([*[\]\w. {}]+\)(?:\(0x[\da-f]+\))?(?: \([a-z=\d ]+\))?[ (]?|&)?(?:(?:\[\d*\]|\*|map\[[\w.]+\])*[\w.]+(?: \{\})?)?$/;
const LONGEST_LEAD = 200;
const SHORTEST_DUMP = 24;

/** The printed object inside a log line: its longest part in brackets that holds several values. */
export function dumpIn(text: string): string | undefined {
  if (text.length < SHORTEST_DUMP || !/[{[]/.test(text)) return undefined;
  const ends = matchBrackets(text);
  let start = 0;
  let end = 0;
  for (let at = 0; at < text.length; at = Math.max(at + 1, ends[at] ?? 0)) {
    const after = ends[at] ?? 0;
    if (after - at > end - start && isObject(text, at, after)) [start, end] = [at, after];
  }
  const inside = text.slice(start, end);
  if (inside.length < SHORTEST_DUMP || !/[ ,:]/.test(inside)) return undefined;
  // Structured klog quotes what it formats with %+v.
  if (inside[0] === '"' || inside[0] === "`") return unquote(inside);
  const lead = LEAD.exec(text.slice(Math.max(0, start - LONGEST_LEAD), start))?.[0] ?? "";
  if (inside[0] === "[" && lead !== "map" && lead[0] !== "(") return inside;
  return lead + inside + (lead.endsWith("(") && text[end] === ")" ? ")" : "");
}

function isObject(text: string, start: number, end: number): boolean {
  if (text[start] === "{") return true;
  // Square brackets alone are more often a tag or an aside than a list.
  if (text[start] === "[")
    return /map$|\)$/.test(text.slice(Math.max(0, start - 3), start)) || /[{["]/.test(text.slice(start + 1, end));
  return /^.(?:&?[\w.]*\{|\[|map\[)/.test(text.slice(start, start + 80)) && "}]".includes(text.charAt(end - 2));
}
