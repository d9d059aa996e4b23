import { endOfLine } from "../../values/brackets";
import type { Range } from "./skeleton";
import { NOT_EQUALITY } from "./words";

/** A word that names the value after it, with its colon if it has one. */
export interface Label extends Range {
  word: string;
  role: "want" | "got";
  /** Set for a word such as `got`, which is rarely just prose. */
  strong: boolean;
  /** Followed by a colon, an equals sign or the end of its line. */
  formal: boolean;
  startsLine: boolean;
}

const LITERAL = String.raw`[-\d\ue000\ue001]`;
const WANT = [
  "want(?:ed|s)?|expect(?:ed|ing|s)?|exp(?= ?[:=]| \\d)",
  "should (?:still )?(?:be|equal|remain|return)",
  `(?:should (?:still |only )?have(?: been| gotten| received| returned| seen| only)?|must be|(?<=[,;] |= \\d{1,20} )not)(?= ${LITERAL})`,
  `instead of(?= (?:${LITERAL}|\\S+(?:\\n|$)))`,
].join("|");
// `wantPods: 3`, `gotPods=2`. A table's `wantErr` says whether an error was wanted, and not which.
const NAMED = /(?<![\w.])(?:(want|expected)(?!Err)|got|actual)[A-Z]\w{0,30}(?: ?=(?!=)|:(?= ))/g;
const GOT = "got(?:ten)?|actual(?:ly)?|obtained|received|recieved|observed|encountered";
const WEAK_GOT =
  "(?<!to )have|has|had|found|saw|read|get|returned|was|is|were|vs(?= \\d)|(?:result|given|output|real)(?= ?[:=])";
// In `got size=3 ready=2`, `size=` is part of the value.
const NAMED_VALUES = String.raw` \w{1,60}=[^\s,]{0,200},? (?!got|want|exp|act)\w{1,60}=`;
const MARK = [
  String.raw`[ \t]{0,12}(?::=?|=>|==?|->)`,
  String.raw` error:(?=[ \t]{0,12}\n)`,
  // `expected value:`, `Actual output was:`
  String.raw`(?!${NAMED_VALUES})(?: (?!got|want|actual|expected|(?:error|true|false|nil)\b)[A-Za-z]{2,20}){1,2}?(?::(?=\s)| ?=(?!=))`,
  String.raw`[ \t]{0,12}(?:-{3,}[ \t]{0,12})?(?=\n)`,
].join("|");
const LABEL = new RegExp(
  String.raw`(?<![\w.+/]|(?:^|[^-])-)(?:(${WANT})|(${GOT})|(${WEAK_GOT})(?!\())(?![\w/-]|\.\w|\([A-Za-z)])(${MARK})?`,
  "gi",
);
const BEGINS_OUTCOME = /(?:[,;:]|\.(?= )|\bbut(?: (?:it|there|we|the \w+))?|\bonly)\s*$/i;
const VALUE_NOUN =
  /(?:value|output|result|message|body|text|string|response|status|reason|name|content|line|error|err|was|is|be)s?:$/;
const LOOKED_BACK = 60;
const MOST_LABELS = 400;

export function labelsIn(text: string): Label[] {
  const labels: Label[] = [];
  for (const match of text.matchAll(LABEL)) {
    const label = labelOf(text, match);
    const previous = labels.at(-1);
    // `got != want` is a legend.
    if (previous && label.strong && /^ (?:!=|vs\.?) $/.test(text.slice(previous.end, label.start))) labels.pop();
    else if (namesValue(text, label, previous)) labels.push(label);
  }
  const all = [...labels, ...namedLabelsIn(text)].sort((one, other) => one.start - other.start);
  return (headingsAmong(all, text) ?? all).slice(0, MOST_LABELS);
}

function labelOf(text: string, match: RegExpExecArray): Label {
  const [whole, want, got, weak, tail] = match;
  const word = want ?? got ?? weak ?? "";
  const mark = beginsError(text, tail, match.index + whole.length) ? undefined : tail;
  const [start, end] = [match.index, match.index + word.length + (mark?.length ?? 0)];
  return {
    start,
    end,
    word,
    role: want ? "want" : "got",
    strong: !weak,
    formal: mark !== undefined || text[end] === "\n",
    startsLine: /\n[\s*=-]*$/.test(`${start < LOOKED_BACK ? "\n" : ""}${textBefore(text, start)}`),
  };
}

function textBefore(text: string, start: number): string {
  return text.slice(Math.max(0, start - LOOKED_BACK), start);
}

/** Whether the word is a label here, and not part of a sentence. */
function namesValue(text: string, label: Label, previous: Label | undefined): boolean {
  const before = textBefore(text, label.start);
  const mark = text.slice(label.start + label.word.length, label.end);
  if (label.role === "want") {
    // `want substring: "a"`, `not as expected`
    return !NOT_EQUALITY.test(mark) && (/[:=]/.test(mark) || !/\b(?:as|than|not|the)\s$/i.test(before));
  }
  // `expected received size 3`, `got got 2`
  if (label.strong) return label.formal || !previous || previous.formal || previous.end + 1 !== label.start;
  // `expected size 3 vs 2`
  if (label.word === "vs") return previous?.role === "want";
  const counts = /^(?:found|saw|have) [\d\ue000]/.test(text.slice(label.start, label.start + 7));
  return label.formal || label.startsLine || counts || BEGINS_OUTCOME.test(before);
}

/** In `got open config: no such file`, the words before the colon are no name of the value. */
function beginsError(text: string, mark: string | undefined, end: number): boolean {
  if (mark === undefined || !/^ [a-z ]+:$/.test(mark) || VALUE_NOUN.test(mark)) return false;
  const isRepeated =
    text.slice(Math.max(0, end - 400), end - 1).includes(mark) || text.slice(end, end + 400).includes(mark);
  return !isRepeated && /^ [a-z]+ (?!but|got|want|exp|act)[a-z]/.test(text.slice(end, end + 60));
}

function namedLabelsIn(text: string): Label[] {
  return Array.from(text.matchAll(NAMED), ({ 0: whole, 1: want, index }) => ({
    start: index,
    end: index + whole.length,
    word: whole.replace(/ ?[=:]$/, ""),
    role: want ? "want" : "got",
    strong: true,
    formal: true,
    startsLine: index === 0 || text[index - 1] === "\n",
  }));
}

/** In `read from 7: want 3, got 2`, `want` pairs with `got`, and not with `read`. */
export function isOutranked(labels: readonly Label[], index: number): boolean {
  const [label, next, rival, fourth] = labels.slice(index, index + 4);
  if (!label || !next || rival?.role !== label.role || next.role === label.role || fourth?.role === next.role)
    return false;
  return (rival.strong && !label.strong) || (rival.formal && next.formal && !label.formal);
}

function hasBothRoles(labels: readonly Label[]): boolean {
  return labels.some((label) => label.role !== labels[0]?.role);
}

function indentAt(text: string, { start }: Range): number {
  return start - text.lastIndexOf("\n", start) - 1;
}

/** Where `got:` and `want:` each have a line of their own, the same words further down are part of the values. */
function headingsAmong(labels: readonly Label[], text: string): Label[] | undefined {
  const candidates = labels.filter((label) => label.formal && label.startsLine && label.strong);
  const [first] = candidates;
  if (!first || !hasBothRoles(candidates)) return undefined;
  // A YAML key inside a value may be called `want` too, but rarely has the heading's case and indentation.
  const isLikeFirst = (label: Label): boolean =>
    /^[A-Z]/.test(label.word) === /^[A-Z]/.test(first.word) && indentAt(text, label) <= indentAt(text, first) + 1;
  const alike = candidates.filter(isLikeFirst);
  const headings = hasBothRoles(alike) ? alike : candidates;
  const lineEnd = endOfLine(text, first.start);
  return labels.some(({ formal, start }) => formal && start > first.start && start < lineEnd) ? undefined : headings;
}
