// Where the two sides lie in a hand-written message. All offsets are those of its skeleton.
import { endOfLine } from "../../values/brackets";
import type { ObjectDiff } from "../model";
import type { Label } from "./labels";
import {
  areComparableTexts,
  areWholeTexts,
  isName,
  LONGEST_PHRASE,
  type Values,
  valueAgainstEmpty,
  valuesIn,
} from "./phrases";
import type { Range } from "./skeleton";
import { isTuple, type Term, termsIn } from "./terms";
import { BEGINS_MATCHER, isErrorText } from "./words";

export interface Sides extends Values {
  labels?: ObjectDiff["labels"];
}

/** What stands between a value and the next label. */
const JOINT = /(?:[\s,;.(|/-]|!=|\b(?:but|and|yet|however|while|whereas|vs|versus|instead|we|I|it|only|was)\b){0,40}$/i;
const RULE_BEFORE_HEADING = /\n[\s*=-]{0,80}$/;
const RESULT = /\) ?(?:=>|==?|->)\s?/g;
const SPACED_EQUALS = / =\s/g;
const VERB = /(?<![!<>=]) ?==?(?!>)\s?|\s(?:=>|->)\s|\b(?:returned|returns|is|was|gave|gives|yielded|produced):?\s/g;

const textAt = (text: string, { start, end }: Range): string => text.slice(start, end);

/** `got X, want Y`, in either order. */
export function sidesOfPair(text: string, first: Label, second: Label, later: readonly Label[]): Sides | undefined {
  const between = text.slice(first.end, second.start);
  const formal = first.formal && second.formal;
  const isBlock = formal && second.startsLine;
  if (between.length > LONGEST_PHRASE && !formal) return undefined;
  const joint = (isBlock ? RULE_BEFORE_HEADING : JOINT).exec(between.slice(-200))?.[0].length ?? 0;
  const firstRange = trimmed(text, first.end, second.start - joint);
  const multiline = mayHaveSeveralLines(textAt(text, firstRange), between);
  const next = later.find((label) => (isBlock ? label.startsLine && label.formal : label.strong));
  const secondRange = rangeAfter(text, second, next?.start ?? text.length, multiline && second.formal);

  const wantsFirst = first.role === "want";
  const [wanted, actual] = wantsFirst ? [firstRange, secondRange] : [secondRange, firstRange];
  const labels = wantsFirst ? { a: first.word, b: second.word } : { a: second.word, b: first.word };
  const [want, got] = [textAt(text, wanted), textAt(text, actual)];
  const whole = { a: [wanted], b: [actual], labels };
  if (areWholeTexts(want, got)) return whole;
  if (isBlock) {
    const values = multiline ? undefined : valuesIn(text, wanted, actual, true);
    if (values) return { ...values, labels };
    return (BEGINS_MATCHER.test(want) && !multiline) || want + got === "" ? undefined : whole;
  }

  const lone = wantsFirst && got === "" && !formal && second.strong ? valueAgainstEmpty(text, wanted) : undefined;
  if (lone && text.slice(second.end).trim() === "" && !second.formal) return { ...whole, a: [lone] };

  // `got header "a" = "b"`, `got error: …`
  const result = wantsFirst ? actual : (resultIn(text, actual, SPACED_EQUALS) ?? actual);
  const values = valuesIn(text, wanted, result) ?? valuesIn(text, wanted, actual);
  if (values) return { ...values, labels };
  const texts = textsIn(text, wanted, result, formal);
  return texts && { ...texts, labels };
}

/** Two texts without quotes, which are most often errors. */
function textsIn(text: string, wanted: Range, actual: Range, formal: boolean): Values | undefined {
  const [a, b] = [withoutErrorWord(text, wanted), withoutErrorWord(text, actual)];
  const [want, got] = [textAt(text, a), textAt(text, b)];
  if (a.start > wanted.start) {
    // `expected error about ports` describes an error, and `expected error: no ports` quotes one.
    const isQuoted = text.slice(wanted.start, a.start).includes(":") || isErrorText(want);
    return isQuoted && want !== "" && got !== "" ? { a: [a], b: [b] } : undefined;
  }
  const gotError = b.start > actual.start && got !== "" && actual.start < wanted.start;
  return areComparableTexts(want, got, formal || gotError) ? { a: [a], b: [b] } : undefined;
}

/** `error: no leader` */
function withoutErrorWord(text: string, range: Range): Range {
  const word = /^(?:(?:an|the|unexpected) )?err(?:or)?(?: ?:\s*|\s+)/.exec(
    text.slice(range.start, Math.min(range.end, range.start + 80)),
  );
  return { start: range.start + (word?.[0].length ?? 0), end: range.end };
}

/** Text that begins below its label may have several lines. A value in brackets is one line of the skeleton. */
function mayHaveSeveralLines(value: string, afterLabel: string): boolean {
  if (value.includes("\n")) return true;
  const [only, more] = termsIn(value.slice(0, LONGEST_PHRASE));
  return /^[ \t]*\n/.test(afterLabel.slice(0, 80)) && (more !== undefined || only?.kind !== "composite");
}

/** What follows the last call's `=`, or else the last other verb. */
function resultIn(text: string, clause: Range, verbs: RegExp): Range | undefined {
  const own = text.slice(clause.start, Math.min(clause.end, clause.start + LONGEST_PHRASE));
  const outsideCalls = own.replace(/\([^()]*\)/g, (call) => `(${"_".repeat(call.length - 2)})`);
  const last = (pattern: RegExp): RegExpExecArray | undefined =>
    Array.from(outsideCalls.matchAll(pattern)).findLast(
      ({ index }, order) => order === 0 || !/, (?:err|ok)$/.test(own.slice(0, index)),
    );
  const verb = last(RESULT) ?? last(verbs);
  return verb && trimmed(text, clause.start + verb.index + verb[0].length, clause.end);
}

/** `Sum(1, 2) = 2, want 3`, `wrong status 500 (expected 200)` */
export function sidesOfWantAlone(text: string, from: number, want: Label, limit: number): Sides | undefined {
  const start = Math.max(from, want.start - LONGEST_PHRASE);
  const joint = JOINT.exec(text.slice(start, want.start))?.[0] ?? "";
  const end = want.start - joint.length;
  const wanted = withoutIgnoredResults(text, rangeAfter(text, want, limit, false));
  const lineStart = Math.max(start, text.lastIndexOf("\n", end - 1) + 1);
  const line = { start: /=\s*$/.test(text.slice(start, lineStart)) ? start : lineStart, end };

  // An error's text may hold an equals sign itself, so split at the first one.
  const equals = / =\s/.exec(textAt(text, line).replace(/\([^()]*\)/g, (call) => "_".repeat(call.length)));
  const stated =
    equals && withoutIgnoredResults(text, trimmed(text, line.start + equals.index + equals[0].length, end));
  const error = / err(?:or)?: /.exec(textAt(text, line));
  if (error && !stated && isErrorText(textAt(text, wanted))) {
    return { a: [wanted], b: [{ start: line.start + error.index + error[0].length, end }] };
  }
  const wantsNil = /^<?nil>?$/.test(textAt(text, wanted));
  const isError = stated !== null && isErrorText(textAt(text, stated)) && !/\) ?= /.test(textAt(text, stated));
  const result = stated && (wantsNil || isError) ? stated : resultIn(text, line, VERB);
  const values = result && valuesIn(text, wanted, result, (wantsNil && stated !== null) || isError);
  if (values) return values;
  if (stated && areComparableTexts(textAt(text, wanted), textAt(text, stated), true)) {
    return { a: [wanted], b: [stated] };
  }

  const setOff = /[,;(\n]|but|!=/.test(joint) || want.formal || want.word === "instead of";
  const last = lastValueIn(textAt(text, line), text.slice(wanted.start, Math.min(wanted.end, wanted.start + 200)));
  if (
    !last ||
    !(setOff || (last.kind === "number" && last.end === end - line.start && /^(?:want|must be)$/.test(want.word)))
  ) {
    return undefined;
  }
  return valuesIn(text, wanted, { start: line.start + last.start, end });
}

/** `_, <nil>` */
function withoutIgnoredResults(text: string, range: Range): Range {
  const ignored = /^(?:_, )*/.exec(text.slice(range.start, Math.min(range.end, range.start + 30)));
  return { start: range.start + (ignored?.[0].length ?? 0), end: range.end };
}

/** Where the value that was got begins, in a clause that has no word such as `got` or `=`. */
function lastValueIn(clause: string, want: string): Term | undefined {
  const [terms, wanted] = [termsIn(clause), termsIn(want)];
  const tuple = terms.slice(-wanted.length);
  if (isTuple(want, wanted) && tuple.length === wanted.length && isTuple(clause, tuple)) return tuple[0];

  const last = terms.at(-1);
  if (last?.kind !== "word") return last;
  const number = [...terms.slice(0, 1), ...terms.slice(-5)].findLast((term) => term.kind === "number");
  // `has 2 items, want 3` compares two counts. In `after 2 tries, want 3 items` the numbers count different things.
  const counted = /^(?:exactly )?\d+(?: (\w+)|\W*$)/.exec(want);
  if (number && counted) return clause.includes(counted[1]?.replace(/s$/, "") ?? "", number.end) ? number : undefined;
  const areNames = wanted.length === 1 && wanted[0]?.kind === "word" && isName(want) && isName(textAt(clause, last));
  return /:\s*$/.test(clause.slice(0, last.start)) || (areNames && terms.length > 1) ? last : undefined;
}

function rangeAfter(text: string, label: Label, limit: number, multiline: boolean): Range {
  const rest = trimmed(text, label.end, limit);
  if (multiline) {
    const sequel = textAt(text, rest).search(/\n(?:Messages: |[Dd]iff:)/);
    return sequel < 0 ? rest : trimmed(text, label.end, rest.start + sequel);
  }
  const line = trimmed(text, rest.start, Math.min(rest.end, endOfLine(text, rest.start)));
  const phrase = textAt(text, line);
  return phrase.endsWith(")") && !phrase.includes("(") ? { start: line.start, end: line.end - 1 } : line;
}

/** Keeps the indentation of several lines that begin on a line of their own. */
function trimmed(text: string, from: number, to: number): Range {
  const part = text.slice(from, Math.max(from, to));
  const content = part.length - part.trimStart().length;
  if (content === part.length) return { start: from, end: from };
  const keepsIndent = part.trim().includes("\n") && part.slice(0, content).includes("\n");
  const start = keepsIndent ? part.lastIndexOf("\n", content) + 1 : content;
  return { start: from + start, end: from + part.trimEnd().length };
}
