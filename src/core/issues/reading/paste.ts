// Undoes what copying a log from a web page, or writing it as HTML, does to it.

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
/** GitHub turns what was a link on the copied page into Markdown, even inside a path or a line number. */
const LINK = /\[([^[\]\s]{1,300})\]\(https?:[^\s)]{1,500}\)/g;
const ROW_NUMBER = /^[\s>]{0,20}(\d{1,7})(?: |\s*$)/;
/** Prow's and Jenkins' tables, and mail, put a whole test on one line. */
const JOINED = /(?:=== RUN|--- FAIL:) .*\s[\w.-]{1,100}\.go:\d+: |\.go:\d+: .*\s--- FAIL: |Error Trace:.*\sError: /;
const LINE_START =
  /(?<=\S)\s+(?=(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS): |(?:Error Trace|Error|Test|Messages): ?\s|expected: |actual ? ?: ))|(?<=\S)\s{2,}(?=[\w.-]{1,100}\.go:\d+:\s)/;
const LONGEST_JOINED = 20_000;

export function pastedLines(text: string): PastedLine[] {
  const lines = withoutHtml(text).split("\n");
  const numbers = lines.map((line) => Number(ROW_NUMBER.exec(line)?.[1]));
  // An editor puts a row's number before it. GitHub Actions' page puts it on a line of its own, between the rows.
  const isNumbered = (at: number): boolean =>
    [-2, -1, 1, 2].some((step) => numbers[at + step] === (numbers[at] ?? Number.NaN) + Math.sign(step));
  return lines.flatMap((line, at) => {
    const row = isNumbered(at) ? line.replace(ROW_NUMBER, "") : line;
    if (row === "" && line !== "") return [];
    const plain = (row.includes(".go") ? row.replace(LINK, "$1") : row).replace(TIGHT_FENCE, "");
    return (plain.length < LONGEST_JOINED && JOINED.test(plain) ? splitJoined(plain) : [plain]).map((text) => ({
      text,
      at,
    }));
  });
}

function withoutHtml(text: string): string {
  if (!HTML_BLOCK.test(text)) return text;
  return text.replace(BLOCK_TAG, "").replace(ENTITY, (entity) => CHARACTERS[entity] ?? entity);
}

function splitJoined(line: string): string[] {
  const lines = line
    .replace(/^\{ ?Failed\b|\s\}$/g, "")
    .trim()
    .split(LINE_START);
  return lines.map((text) => {
    if (/^(?:===|---) /.test(text)) return text;
    if (/^\S+\.go:\d+:/.test(text)) return `    ${text}`;
    return /^(?:expected|actual)\b/.test(text) ? `        \t${" ".repeat(12)}\t${text}` : `        \t${text}`;
  });
}
