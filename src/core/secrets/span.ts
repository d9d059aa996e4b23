/** Where a secret stands in a text. The end is excluded. */
export interface Span {
  start: number;
  end: number;
}

export const HIDDEN = "***";

/** Spans may overlap, and come in any order. */
export function hideSpans(text: string, spans: Span[]): string {
  let shown = "";
  let end = -1;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start > end) shown += text.slice(Math.max(end, 0), span.start) + HIDDEN;
    end = Math.max(end, span.end);
  }
  return shown + text.slice(Math.max(end, 0));
}

/** Each match's first group, or the whole match. The pattern needs the flags `d` and `g`. */
export function spansOf(pattern: RegExp, text: string, offset = 0): Span[] {
  return Array.from(text.matchAll(pattern), ({ indices }) => {
    const [start, end] = indices?.[1] ?? indices?.[0] ?? [0, 0];
    return { start: start + offset, end: end + offset };
  });
}

/** A span for each line, without its indentation or a diff's sign, so that the text keeps its shape. */
export function lineByLine(text: string, { start, end }: Span): Span[] {
  return spansOf(/(?:^|\n[-+]?)[^\S\n]*(\S(?:[^\n]*\S)?)/dg, text.slice(start, end), start);
}
