import { endOfQuoted } from "./quotes";

const BEFORE_QUOTE = /[\s{[(,:=&<]/;
const AFTER_QUOTE = /[\s}\]),:;.>!?]/;

const IS_MARK = Uint8Array.from({ length: 128 }, (_, code) => Number('{}[]"`'.includes(String.fromCharCode(code))));

/** Marks an opening bracket that the text never closes. */
export const UNCLOSED = -1;

/**
 * For each `{`, `[` and quote that opens something, the offset after its end; 0 elsewhere.
 * `%v` prints strings bare, so a bracket or quote without a partner is taken for text.
 */
export function matchBrackets(text: string): Int32Array {
  const ends = new Int32Array(text.length + 1);
  const open: number[] = [];
  const openCount = { "{": 0, "[": 0 };
  const noQuoteBefore = { '"': 0, "`": 0 };
  for (let at = 0; at < text.length; at++) {
    if (IS_MARK[text.charCodeAt(at)] !== 1) continue;
    // A character in single quotes, as %q prints a number.
    if (text[at - 1] === "'" && text[at + 1] === "'") continue;
    const mark = text.charAt(at);
    if (mark === "{" || mark === "[") {
      open.push(at);
      openCount[mark]++;
    } else if (mark === '"' || mark === "`") {
      if (at < noQuoteBefore[mark] || !mayOpenString(text, at)) continue;
      const end = endOfQuoted(text, at);
      if (end < 0) noQuoteBefore[mark] = endOfLine(text, at);
      else if (end === text.length || AFTER_QUOTE.test(text.charAt(end))) {
        ends[at] = end;
        at = end - 1;
      }
    } else {
      const opener = mark === "}" ? "{" : "[";
      // A stray `]` is commoner in a string than a stray `{`, so it never closes across a brace.
      if (openCount[opener] === 0 || (mark === "]" && text[open.at(-1) ?? 0] !== "[")) continue;
      for (let start = open.pop(); start !== undefined; start = open.pop()) {
        openCount[text[start] as "{" | "["]--;
        if (text[start] !== opener) continue;
        ends[start] = at + 1;
        break;
      }
    }
  }
  for (const start of open) ends[start] = UNCLOSED;
  return ends;
}

function mayOpenString(text: string, at: number): boolean {
  const before = text[at - 1] === "s" || text[at - 1] === "e" ? at - 2 : at - 1;
  return before < 0 || BEFORE_QUOTE.test(text.charAt(before));
}

export function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}
