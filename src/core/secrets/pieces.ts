// Printers cut a long value into pieces, also in the middle of a secret.
import { type Span, spansOf } from "./span";

const JOINED = /(?:strings|bytes)\.Join\(\{\n((?:[^\n]*,\n|[^\n]*\.\.\. \/\/[^\n]*\n){1,2000})[^\n]*\}, ""\)/dg;
const PIECE = /^([-+]?)\s*["`](.*)["`],$/dgm;

/** A row of bytes with its characters beside it, as spew and go-cmp print one. */
const BYTE_ROW =
  /(?:\b[\da-f]{8} (?: {1,2}[\da-f]{2}){1,16} +|(?:0x[\da-f]{2}, ){1,64} *\/\/ [-+ ]?)\|[^\n]{1,64}\|$/dgm;

/**
 * All rows of a hex dump, if they spell a secret or the text holds one. A diff may show too few bytes to recognise it.
 */
export function secretByteRows(text: string, besideSecret: boolean, find: (text: string) => Span[]): Span[] {
  const rows = text.includes("|") ? spansOf(BYTE_ROW, text) : [];
  const spelt = rows.map(({ start, end }) => text.slice(text.indexOf("|", start) + 1, end - 1)).join("");
  return besideSecret || find(spelt).length > 0 ? rows : [];
}

/** go-cmp cuts `strings.Join({…}, "")` wherever the sides differ. Joins each side again, has `find` search it, and returns what it found as parts of the pieces. */
export function secretsInPieces(text: string, find: (side: string) => Span[]): Span[] {
  if (!text.includes(".Join({")) return [];
  return [...text.matchAll(JOINED)].flatMap((block) => {
    const offset = block.indices?.[1]?.[0] ?? 0;
    const pieces = Array.from((block[1] ?? "").matchAll(PIECE), ({ 1: sign, 2: content = "", indices }) => ({
      sign,
      content,
      start: offset + (indices?.[2]?.[0] ?? 0),
    }));
    return ["+", "-"].flatMap((otherSign) => {
      const side = pieces.filter(({ sign }) => sign !== otherSign);
      const found = find(side.map(({ content }) => content).join(""));
      let from = 0;
      return side.flatMap(({ content, start }) => {
        const shift = start - from;
        from += content.length;
        return found
          .map((span) => ({
            start: Math.max(span.start + shift, start),
            end: Math.min(span.end + shift, start + content.length),
          }))
          .filter((span) => span.start < span.end);
      });
    });
  });
}
