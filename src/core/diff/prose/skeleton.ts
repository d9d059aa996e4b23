import { matchBrackets, UNCLOSED } from "../../values/brackets";

/** Stand for a whole quoted string, and for a whole part in braces or square brackets. */
export const QUOTED = "\ue000";
export const GROUP = "\ue001";

export interface Range {
  start: number;
  end: number;
}

export function shifted({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

const LABEL_BEFORE = /\b(?:got|want|expected|actual|have):?\s{1,40}(?:[&\w.*]{0,100}|\(\S{1,100}\)[ (])$/i;

/** Whether a value opens here, and the message ends before it does. */
function isCutValue(text: string, at: number, end: number): boolean {
  if (end !== UNCLOSED && text[at] !== '"') return false;
  return (
    LABEL_BEFORE.test(text.slice(Math.max(0, at - 120), at)) && (text[at + 1] === "\n" || !text.includes("\n", at))
  );
}

/** A message with its strings and brackets folded to one character each, so that words inside values are not seen. */
export class Skeleton {
  readonly text: string;
  private readonly offsets: number[] = [];

  constructor(private readonly original: string) {
    const ends = matchBrackets(original);
    const parts: string[] = [];
    let copied = 0;
    let singleQuoteEnd = 0;
    for (let at = 0; at < original.length; ) {
      this.offsets.push(at);
      let end = ends[at] ?? 0;
      if (original[at] === "'" && at >= singleQuoteEnd && !/\w/.test(original.charAt(at - 1))) {
        const quoted = /'[^\n]{0,2000}?'(?![\w'])/y;
        quoted.lastIndex = at;
        end = quoted.test(original) ? quoted.lastIndex : 0;
        if (end === 0) singleQuoteEnd = at + 2000;
      }
      if (end <= 0 && parts.length > 0 && isCutValue(original, at, end)) end = original.length;
      if (end <= 0) {
        at++;
        continue;
      }
      parts.push(original.slice(copied, at), "{[".includes(original.charAt(at)) ? GROUP : QUOTED);
      at = copied = end;
    }
    this.offsets.push(original.length);
    this.text = parts.join("") + original.slice(copied);
  }

  /** The message's own text for a range of the skeleton. */
  slice(start: number, end: number): string {
    return this.original.slice(this.offsets[start], this.offsets[end]);
  }
}
