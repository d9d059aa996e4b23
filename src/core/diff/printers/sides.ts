// Where the two values lie in a hand-written message. All offsets are those of its skeleton.
import { endOfLine } from "../../values/brackets";
import type { ObjectDiff } from "../model";
import { BEGINS_MATCHER, NOT_EQUALITY, type Term, termsIn, VAGUE } from "./phrases";

export interface Range {
  start: number;
  end: number;
}

export interface Label extends Range {
  word: string;
  role: "want" | "got";
  /** A word that seldom means anything else. */
  strong: boolean;
  /** Followed by a colon, an equals sign or the end of its line. */
  formal: boolean;
  startsLine: boolean;
}

export interface Sides {
  /** Several where a function has several results. */
  a: Range[];
  b: Range[];
  labels: ObjectDiff["labels"];
}

const WANT = "want(?:ed|s)?|expect(?:ed|ing|s)?|exp(?= ?[:=])|should (?:be|equal|have been|return)|instead of";
const GOT = "got(?:ten)?|actual(?:ly)?|obtained|received|recieved|observed";
const WEAK_GOT = "(?<!to )have|has|had|found|saw|get|returned|result(?= ?[:=])|was|is|were";
// `expected value:`, `Actual output was:`
const NOUN = String.raw`(?: (?!got|want|actual|expected|error\b)[A-Za-z]{2,20}){0,2}?`;
const LABEL = new RegExp(
  String.raw`(?<![\w.+/]|(?:^|[^-])-)(?:(${WANT})|(${GOT})|(${WEAK_GOT}))(?![\w/-]|\.\w|\([A-Za-z)])([ \t]{0,12}(?::=?|=>|==?|->)|${NOUN}(?::(?=\s)| ?=(?!=))|[ \t]{0,12}(?:-{3,}[ \t]{0,12})?(?=\n))?`,
  "gi",
);
const JOINT = /(?:[\s,;.(|/-]|!=|\b(?:but|and|yet|however|while|whereas|vs|versus|instead|we|I|it|only)\b){0,40}$/i;
const LONGEST_PHRASE = 400;
const MOST_LABELS = 400;

export function labelsIn(text: string): Label[] {
  const labels: Label[] = [];
  for (const match of text.matchAll(LABEL)) {
    const [whole, want, got, weak, mark] = match;
    const before = text.slice(Math.max(0, match.index - 60), match.index);
    const startsLine = /\n[\s*=-]*$/.test(before) || (match.index < 60 && before.trim() === "");
    // These verbs count only where a clause about the outcome begins.
    if (weak && mark === undefined && !/(?:^|[,;:]|\bbut|\bbut (?:it|there|we)|\bonly)\s*$/i.test(before)) continue;
    if (want && /\b(?:as|than|not|the)\s$/i.test(before) && !/[:=]/.test(mark ?? "")) continue;
    const range = { start: match.index, end: match.index + whole.length };
    const word = want ?? got ?? weak ?? "";
    labels.push({ ...range, word, role: want ? "want" : "got", strong: !weak, formal: mark !== undefined, startsLine });
  }
  // Between two labels that head lines, these words belong to the values.
  const heads = labels.filter((label) => label.formal && label.startsLine && label.strong);
  const firstHead = heads[0]?.start ?? 0;
  const isBlock = heads.some((label) => label.role !== heads[0]?.role);
  const sameLine = (label: Label): boolean =>
    label.formal && label.start < endOfLine(text, firstHead) && label.start > firstHead;
  const areHeads = isBlock && !labels.slice(0, MOST_LABELS).some(sameLine);
  return (areHeads ? heads : labels).slice(0, MOST_LABELS);
}

/** `got X, want Y`, in either order. */
export function sidesOfPair(text: string, first: Label, second: Label, later: readonly Label[]): Sides | undefined {
  const between = text.slice(first.end, second.start);
  const isBlock = first.formal && second.formal && second.startsLine;
  const joint = (isBlock ? /[\s*=-]{0,80}$/ : JOINT).exec(between.slice(-200))?.[0].length ?? 0;
  const firstRange = trimmed(
    text,
    first.end,
    second.start - (isBlock && !/\n/.test(between.slice(-joint)) ? 0 : joint),
  );
  const multiline =
    text.slice(firstRange.start, firstRange.end).includes("\n") || /^[ \t]*\n/.test(between.slice(0, 80));
  const next = later.find((label) => (isBlock ? label.startsLine && label.formal : label.strong));
  const secondRange = rangeAfter(text, second, next?.start ?? text.length, multiline && second.formal);

  const [want, got] = first.role === "want" ? [first, second] : [second, first];
  const [wanted, actual] = first.role === "want" ? [firstRange, secondRange] : [secondRange, firstRange];
  const labels = { a: want.word, b: got.word };
  const formal = first.formal && second.formal;
  if (areWholeTexts(text, wanted, actual)) return { a: [wanted], b: [actual], labels };
  if (isBlock) {
    const values = multiline ? undefined : valuesIn(text, wanted, actual, true);
    if (values) return { ...values, labels };
    const isMatcher = BEGINS_MATCHER.test(text.slice(wanted.start, wanted.start + 20)) && !multiline;
    return isMatcher || wanted.start + actual.start === wanted.end + actual.end
      ? undefined
      : { a: [wanted], b: [actual], labels };
  }
  if (between.length > LONGEST_PHRASE && !formal) return undefined;
  const values = valuesIn(text, wanted, actual, false);
  if (values) return { ...values, labels };
  const error = /^err(?:or)?:? /.exec(text.slice(actual.start, actual.start + 8))?.[0].length ?? 0;
  const outcome = { start: actual.start + error, end: actual.end };
  const stated = formal || (error > 0 && first === got);
  return isComparableProse(text, wanted, outcome, stated) ? { a: [wanted], b: [outcome], labels } : undefined;
}

/** `Sum(1, 2) = 2, want 3`, `wrong status 500 (expected 200)` */
export function sidesOfWantAlone(text: string, from: number, want: Label, limit: number): Sides | undefined {
  const lead = text.slice(Math.max(from, want.start - LONGEST_PHRASE), want.start);
  const joint = JOINT.exec(lead)?.[0] ?? "";
  const clause = lead.slice(0, lead.length - joint.length);
  const end = want.start - joint.length;
  const wanted = rangeAfter(text, want, limit, false);
  const labels = undefined;

  const outsideCalls = clause.replace(/\([^()]*\)/g, (call) => `(${"_".repeat(call.length - 2)})`);
  const verb = Array.from(
    outsideCalls.matchAll(/ ==?\s|\)=|\s(?:=>|->)\s|\b(?:returned|returns|is|was|gave|gives|yielded|produced):?\s/g),
  );
  const equals = verb.find((match) => match[0].includes("=")) ?? verb.at(-1);
  if (equals) {
    const actual = trimmed(text, end - clause.length + equals.index + equals[0].length, end);
    const values = valuesIn(text, wanted, actual, false);
    if (values) return { ...values, labels };
    const stated = equals[0].includes("=") && !text.slice(actual.start, actual.end).includes("\n");
    if (stated && isComparableProse(text, wanted, actual, true)) return { a: [wanted], b: [actual], labels };
  }
  const terms = termsIn(clause).slice(-3);
  const last = terms.findLast((term) => term.kind !== "word") ?? terms.at(-1);
  const isLast = last === terms.at(-1);
  if (
    !last ||
    (!/[,;(\n]|but/.test(joint) && !want.formal && want.word !== "instead of") ||
    (!isLast && last.kind !== "number")
  )
    return undefined;
  const actual = { start: end - clause.length + last.start, end };
  if (last.kind === "word" && !/[:=]\s*$/.test(clause.slice(0, last.start))) return undefined;
  // `has 2 items, want 3` counts one thing, and `after 2 tries, want 3 items` two.
  const counted = /^\d+(?: (\w+)|\W*$)/.exec(text.slice(wanted.start, Math.min(wanted.end, wanted.start + 40)));
  if (!isLast && (!counted || !clause.slice(last.end).includes(counted[1]?.replace(/s$/, "") ?? ""))) return undefined;
  const values = valuesIn(text, wanted, actual, false);
  return values && { ...values, labels };
}

/** `2 != 3`, `2 (actual) != 3 (expected)`: `a` is the first, whatever its label. */
export function sidesOfUnequal(text: string): Sides | undefined {
  const operator = text.lastIndexOf(" != ");
  if (operator < 0) return undefined;
  const start = Math.max(text.lastIndexOf("\n", operator) + 1, operator - LONGEST_PHRASE);
  const end = Math.min(endOfLine(text, operator), operator + LONGEST_PHRASE);
  const [left, right] = [text.slice(start, operator), text.slice(operator + 4, end)];
  const leftName = / \((\w+)\)$/.exec(left);
  const first = termsIn(left.slice(0, leftName?.index)).at(-1);
  const [second] = termsIn(right);
  if (!first || !second || first.kind === "word" || !areAlike(first, second)) return undefined;
  const rightName = /^ \((\w+)\)/.exec(right.slice(second.end))?.[1];
  return {
    a: [shifted(first, start)],
    b: [shifted(second, operator + 4)],
    labels: leftName?.[1] && rightName ? { a: leftName[1], b: rightName } : undefined,
  };
}

function rangeAfter(text: string, label: Label, limit: number, multiline: boolean): Range {
  const rest = trimmed(text, label.end, limit);
  if (multiline) {
    const messages = text.slice(rest.start, rest.end).search(/\nMessages: /);
    return messages < 0 ? rest : trimmed(text, label.end, rest.start + messages);
  }
  // A label with nothing after it on its line has an empty value, unless a value begins the next.
  const end = Math.min(rest.end, endOfLine(text, Math.max(rest.start, label.end) + Number(text[rest.start] === "\n")));
  const line = trimmed(text, rest.start, end);
  const phrase = text.slice(line.start, line.end);
  return phrase.endsWith(")") && !phrase.includes("(") ? { start: line.start, end: line.end - 1 } : line;
}

/** Keeps the indentation of a value that begins on a line of its own. */
function trimmed(text: string, from: number, to: number): Range {
  const part = text.slice(from, Math.max(from, to));
  const content = part.length - part.trimStart().length;
  if (content === part.length) return { start: from, end: from };
  const keepsIndent = part.trim().includes("\n") && part.slice(0, content).includes("\n");
  return {
    start: from + (keepsIndent ? part.lastIndexOf("\n", content) + 1 : content),
    end: from + part.trimEnd().length,
  };
}

function shifted({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

function areAlike(a: Term, b: Term): boolean {
  return a.kind === b.kind || (a.kind === "nil" && b.kind !== "word") || (b.kind === "nil" && a.kind !== "word");
}

/** The values in two phrases. With `whole`, each must be nearly all of its phrase. */
function valuesIn(text: string, wanted: Range, actual: Range, whole: boolean): Pick<Sides, "a" | "b"> | undefined {
  const phraseOf = ({ start, end }: Range): string => text.slice(start, Math.min(end, start + LONGEST_PHRASE));
  const [want, got] = [phraseOf(wanted), phraseOf(actual)];
  const [termsA, termsB] = [termsIn(want), termsIn(got)];
  const sides = (a: Term[], b: Term[]): Pick<Sides, "a" | "b"> => ({
    a: a.map((term) => shifted(withType(want, term), wanted.start)),
    b: b.map((term) => shifted(withType(got, term), actual.start)),
  });
  const isTuple = (phrase: string, terms: Term[]): boolean =>
    terms.length > 1 &&
    terms.slice(1).every((term, index) => phrase.slice(terms[index]?.end, term.start).trim() === ",");
  if (termsA.length === termsB.length && isTuple(want, termsA) && isTuple(got, termsB)) {
    if (termsA.some((term) => term.kind !== "word")) return sides(termsA, termsB);
  }

  const afterVerb = /\b(?:to (?:be|equal|return|have|become|get)(?: equal to)?|is equal to|of)\s/.exec(want);
  const preferred = termsA.filter((term) => afterVerb && term.start > afterVerb.index);
  const clauseA = [...preferred, ...termsA];
  const clauseEnd = got.search(/[,;]\s|\s\(|\n/);
  const clauseB = termsB.filter((term) => clauseEnd < 0 || term.start < clauseEnd);
  for (const b of clauseB) {
    const a = b.kind === "word" ? undefined : clauseA.find((term) => areAlike(term, b));
    if (!a) continue;
    const bound = /^ (?:or|to|and|\+\/-|±) /.test(want.slice(a.end)) && !/^ to [a-z]/.test(want.slice(a.end));
    if (bound || NOT_EQUALITY.test(want.slice(0, a.start + 1).replace(/.*\bto be\b/, ""))) return undefined;
    // In `pod "a" to be running`, the string is what the sentence is about, and not the value.
    if (afterVerb && a.end <= afterVerb.index && a.kind !== "number") return undefined;
    const isWhole = (phrase: string, term: Term): boolean =>
      /^(?:is equal to )?$/.test(phrase.slice(0, term.start)) && withType(phrase, term).end >= phrase.length - 1;
    return !whole || (isWhole(want, a) && isWhole(got, b)) ? sides([a], [b]) : undefined;
  }
  if (whole) return undefined;

  // Bare words: `want Running, got Pending`, `expected phase to be Running, got Pending instead`.
  const wantEnd = want.search(/[,;]\s|\s\(|\s(?:for|in|on|at|after|when|from|with)\s/);
  const wordsA = termsA.filter(
    (term) => wantEnd < 0 || term.start < wantEnd || (afterVerb && afterVerb.index > wantEnd),
  );
  const gotEnd = got.search(/\s(?:instead|for|in|on|at|after|when|from|with)\b/);
  const wordsB = clauseB.filter((term) => gotEnd < 0 || term.start < gotEnd);
  const [a, b] = [wordsA.at(-1), wordsB.at(-1)];
  if (!a || !b || NOT_EQUALITY.test(want.slice(0, a.end).replace(/(?<=\w)-\w+/g, ""))) return undefined;
  const [wordA, wordB] = [want.slice(a.start, a.end), got.slice(b.start, b.end)];
  if (VAGUE.test(wordA) || VAGUE.test(wordB)) return undefined;
  const isName = (word: string): boolean => /[A-Z\d_./:-]/.test(word);
  const [leadA, leadB] = [want.slice(0, a.start), got.slice(0, b.start)];
  if (wordsB.length > 1 && !(isName(wordA) && isName(wordB) && wordsB.length <= 3 && /^[a-z ]*$/.test(leadB)))
    return undefined;
  if (a.kind === "word" && b.kind !== "word" && (!isName(wordA) || /^\d+(?:-|\.\.)\d+$/.test(wordA))) return undefined;
  const introduced =
    /(?:\bto (?:be|equal)|[:=])\s*$/.test(leadA) && a.kind === b.kind && isName(wordA) === isName(wordB);
  const named =
    wordsA.length <= 4 &&
    !/\bto\b/.test(leadA) &&
    isName(wordA) === isName(wordB) &&
    (isName(wordA) || wordsA.length === 2) &&
    !/^(?:an?|the) /.test(leadA);
  return wordsA.length === 1 || introduced || named ? sides([a], [b]) : undefined;
}

/** `200 OK`, and the fields of a protocol buffer, hold values but are one value. */
function areWholeTexts(text: string, wanted: Range, actual: Range): boolean {
  const [want, got] = [text.slice(wanted.start, wanted.end), text.slice(actual.start, actual.end)];
  return [/^\d{3}(?: [A-Z][A-Za-z]*){1,4}$/, /^[a-z_]\w*:\S+ +[a-z_]\w*:\S/].some(
    (shape) => shape.test(want) && shape.test(got),
  );
}

/** Takes in a type that follows the value: `3 (int64)`. */
function withType(phrase: string, term: Term): Range {
  const type = /^ \(\*?(?:\[\])*(?:u?int\d*|float\d+|string|bool|\w+\.[A-Za-z]\w*)\)/.exec(phrase.slice(term.end));
  return { start: term.start, end: term.end + (type?.[0].length ?? 0) };
}

/** Two texts without quotes: an error against nil, texts behind `label:`, or two that are much alike. */
function isComparableProse(text: string, wanted: Range, actual: Range, formal: boolean): boolean {
  const [want, got] = [text.slice(wanted.start, wanted.end), text.slice(actual.start, actual.end)];
  if (/^(?:<nil>|nil)$/.test(want)) return got !== "";
  if (VAGUE.test(want) || BEGINS_MATCHER.test(want) || /^(?:an?|the|to|it|some|no) /.test(want)) return false;
  if (/^[&\w.*]{0,100}[{[]/.test(want) || /^[&\w.*]{0,100}[{[]/.test(got)) return true;
  if (formal) return want !== "" || got !== "";
  const [wordsA, wordsB] = [want.split(/\s+/), got.split(/\s+/)];
  const inB = new Set(wordsB);
  return (
    want !== "" &&
    !/\bto\b/.test(want) &&
    2 * wordsA.filter((word) => inB.has(word)).length >= Math.max(wordsA.length, wordsB.length)
  );
}
