import { endOfLine } from "../../../values/brackets";
import type { Range } from "./skeleton";

/** A word that names the value after it, with its colon if it has one. */
export interface Label extends Range {
  word: string;
  role: "want" | "got";
  /** A word that seldom means anything else. */
  strong: boolean;
  /** Followed by a colon, an equals sign or the end of its line. */
  formal: boolean;
  startsLine: boolean;
}

const WANT = "want(?:ed|s)?|expect(?:ed|ing|s)?|exp(?= ?[:=])|should (?:be|equal|have(?: been)?|return)|instead of";
const GOT = "got(?:ten)?|actual(?:ly)?|obtained|received|recieved|observed";
const WEAK_GOT = "(?<!to )have|has|had|found|saw|read|get|returned|was|is|were|(?:result|given|output|real)(?= ?[:=])";
const MARK = [
  String.raw`[ \t]{0,12}(?::=?|=>|==?|->)`,
  // `expected value:`, `Actual output was:`
  String.raw`(?: (?!got|want|actual|expected|error\b)[A-Za-z]{2,20}){1,2}?(?::(?=\s)| ?=(?!=))`,
  String.raw`[ \t]{0,12}(?:-{3,}[ \t]{0,12})?(?=\n)`,
].join("|");
const LABEL = new RegExp(
  String.raw`(?<![\w.+/]|(?:^|[^-])-)(?:(${WANT})|(${GOT})|(${WEAK_GOT})(?!\())(?![\w/-]|\.\w|\([A-Za-z)])(${MARK})?`,
  "gi",
);
const BEGINS_OUTCOME = /(?:[,;:]|\bbut(?: (?:it|there|we|the \w+))?|\bonly)\s*$/i;
const MOST_LABELS = 400;

export function labelsIn(text: string): Label[] {
  const labels: Label[] = [];
  for (const match of text.matchAll(LABEL)) {
    const [whole, want, got, weak, mark] = match;
    const range = { start: match.index, end: match.index + whole.length };
    const before = text.slice(Math.max(0, range.start - 60), range.start);
    const startsLine = /\n[\s*=-]*$/.test(range.start < 60 ? `\n${before}` : before);
    const counts = /^(?:found|saw|have) [\d\ue000]/.test(text.slice(range.start, range.start + 7));
    const formal = mark !== undefined || text[range.end] === "\n";
    if (weak && !formal && !startsLine && !counts && !BEGINS_OUTCOME.test(before)) continue;
    if (want && /\b(?:as|than|not|the)\s$/i.test(before) && !/[:=]/.test(mark ?? "")) continue;
    const word = want ?? got ?? weak ?? "";
    labels.push({ ...range, word, role: want ? "want" : "got", strong: !weak, formal, startsLine });
  }
  return (headingsAmong(labels, text) ?? labels).slice(0, MOST_LABELS);
}

/** In `read from 7: want 3, got 2`, the first label has a worse claim to the second than the third has. */
export function isOutranked(labels: readonly Label[], index: number): boolean {
  const [label, next, rival, fourth] = labels.slice(index, index + 4);
  if (!label || !next || rival?.role !== label.role || next.role === label.role || fourth?.role === next.role)
    return false;
  return (rival.strong && !label.strong) || (rival.formal && next.formal && !label.formal);
}

/** Where both sides have a heading of their own, the same words between those belong to the values. */
function headingsAmong(labels: readonly Label[], text: string): Label[] | undefined {
  const headings = labels.filter((label) => label.formal && label.startsLine && label.strong);
  const [first] = headings;
  if (!first || headings.every((label) => label.role === first.role)) return undefined;
  const lineEnd = endOfLine(text, first.start);
  return labels.some(({ formal, start }) => formal && start > first.start && start < lineEnd) ? undefined : headings;
}
