// What copying a log from a web page, or writing it as HTML, does to it.

/** A line of an issue as its log had it, and where it stands in the text, from 0. */
export interface PastedLine {
  text: string;
  at: number;
}

const HTML_BLOCK = /<(?:pre|code)>/;
const BLOCK_TAG = /<\/?(?:pre|code|details)>/g;
const ENTITY = /&(?:lt|gt|quot|amp|#34|#39);/g;
const CHARACTERS: Record<string, string> = {
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&amp;": "&",
  "&#34;": '"',
  "&#39;": "'",
};
/** Backticks on the log's own first or last line, which Markdown does not take for a fence. */
const TIGHT_FENCE = /^```(?![\w+-]*\s*$)|(?<=[^\s`>])```$/g;
const ROW_NUMBER = /^[\s>]{0,20}(\d{1,7})\s*$/;

export function pastedLines(text: string): PastedLine[] {
  const lines = withoutHtml(text).split("\n");
  // GitHub Actions' page puts each row's number on a line of its own, between the rows.
  const numbers = lines.map((line) => Number(ROW_NUMBER.exec(line)?.[1]));
  const isRowNumber = (at: number): boolean => {
    const number = numbers[at] ?? Number.NaN;
    return numbers[at - 2] === number - 1 || numbers[at + 2] === number + 1;
  };
  return lines.flatMap((line, at) => (isRowNumber(at) ? [] : { text: line.replace(TIGHT_FENCE, ""), at }));
}

function withoutHtml(text: string): string {
  if (!HTML_BLOCK.test(text)) return text;
  return text.replace(BLOCK_TAG, "").replace(ENTITY, (entity) => CHARACTERS[entity] ?? entity);
}
