// Which parts of two phrases are the values: `3 pods for pool 9` and `2` hold 3 and 2.
import { parseNamedValues } from "../../values/syntaxes/namedValues";
import { type Range, shifted } from "./skeleton";
import { areAlike, isTuple, type Term, TYPE_AFTER, termsIn } from "./terms";
import { BEGINS_MATCHER, CONTAINED, isErrorText, NOT_EQUALITY, VAGUE } from "./words";

export const LONGEST_PHRASE = 400;

/** Several on each side where a function has several results. */
export interface Values {
  a: Range[];
  b: Range[];
}

interface Phrase {
  text: string;
  terms: Term[];
}

type Picked = [Term[], Term[]] | undefined;

const VERB = /\b(?:to (?:be|equal|return|have|become|get)(?: equal to)?|is equal to|of)\s/;
const DESCRIBES =
  /\w or \w| [+*] |\bto (?:be|\w+ to)\b|\bnon-\w|!= |^(?:[≤≥]|other |success|at least|m(?:in|ax) )|\berr(?:or)?$|\b[Cc]ontain/;
const TYPE_NEXT = new RegExp(`^${TYPE_AFTER.source}`);

/** With `whole`, each value must be all of its phrase. */
export function valuesIn(text: string, wanted: Range, actual: Range, whole = false): Values | undefined {
  const [want, got] = [phraseAt(text, wanted), phraseAt(text, actual)];
  if (want.terms.some(({ kind, end }) => kind === "string" && CONTAINED.test(want.text.slice(end)))) return undefined;
  const picked = tuplesIn(want, got) ?? literalsIn(want, got, whole) ?? (whole ? undefined : wordsIn(want, got));
  if (!picked) return undefined;
  return {
    a: picked[0].map((term) => shifted(withType(want, term), wanted.start)),
    b: picked[1].map((term) => shifted(withType(got, term), actual.start)),
  };
}

function phraseAt(text: string, { start, end }: Range): Phrase {
  const own = text.slice(start, Math.min(end, start + LONGEST_PHRASE));
  // `_` stands for a result that the test ignores.
  return { text: own, terms: termsIn(own).filter((term) => own.slice(term.start, term.end) !== "_") };
}

function withType({ text }: Phrase, term: Term): Range {
  return { start: term.start, end: term.end + (TYPE_NEXT.exec(text.slice(term.end))?.[0].length ?? 0) };
}

function tuplesIn(want: Phrase, got: Phrase): Picked {
  if (want.terms.length !== got.terms.length || NOT_EQUALITY.test(want.text)) return undefined;
  const plain = want.text[0] === "(" || want.terms.some((term) => term.kind !== "word");
  return plain && isTuple(want.text, want.terms) && isTuple(got.text, got.terms) ? [want.terms, got.terms] : undefined;
}

function firstClauseOf({ text, terms }: Phrase, alsoEndsAt?: RegExp): Term[] {
  const ends = [text.search(/[,;]\s|\s\(|\n/), alsoEndsAt ? text.search(alsoEndsAt) : -1];
  return terms.filter((term) => ends.every((end) => end < (terms[0]?.end ?? 0) || term.start < end));
}

/** The first value that was got, and one of its kind that was wanted. */
function literalsIn(want: Phrase, got: Phrase, whole: boolean): Picked {
  const verb = want.text.search(VERB);
  // The value is 3 both in `3 copies of 7` and in `a length of 3`.
  const counts = want.terms[0]?.kind === "number" && want.text.startsWith("of", verb);
  const candidates = [...want.terms.filter((term) => verb >= 0 && !counts && term.start > verb), ...want.terms];
  for (const b of firstClauseOf(got)) {
    const a = b.kind === "word" ? undefined : candidates.find((term) => areAlike(term, b));
    if (!a) continue;
    const isInFormula = / [-+*/] $/.test(want.text.slice(0, a.start));
    const isBound = /^ (?:or |to \d|and \d|\+\/-|±)/.test(want.text.slice(a.end));
    if (isBound || isInFormula || NOT_EQUALITY.test(want.text.slice(0, a.start + 1).replace(/.*\bto be\b/, "")))
      return undefined;
    // `want an error with status 3, got nil` is no comparison of 3 with nil.
    if (/\berr(?:or)? (?:with|of|for|from|about)\b/.test(want.text.slice(0, a.start)) && /^<?nil/.test(got.text))
      return undefined;
    // In `pod "a" to be running`, the string is what the sentence is about, and not the value.
    if (a.end <= verb && a.kind !== "number") return undefined;
    return !whole || (fills(want, a) && fills(got, b)) ? [[a], [b]] : undefined;
  }
  return undefined;
}

function fills(phrase: Phrase, term: Term): boolean {
  // gomock describes its matcher.
  const lead = phrase.text.slice(0, term.start).replace("is equal to ", "");
  return lead === "" && withType(phrase, term).end >= phrase.text.length - 1;
}

const PREPOSITION = /\s(?:instead|for|in|on|at|after|when|from|with)\b(?!.*\bto (?:be|equal) )/;

export function isName(word: string): boolean {
  return /[A-Z\d_./:-]/.test(word);
}

/** `want Running, got Pending`, `expected phase to be Running, got Pending instead` */
function wordsIn(want: Phrase, got: Phrase): Picked {
  const [wordsA, wordsB] = [firstClauseOf(want, PREPOSITION), firstClauseOf(got, PREPOSITION)];
  if (beginsWithMeasure(want, wordsA) && beginsWithMeasure(got, wordsB))
    return [wordsA.slice(0, 1), wordsB.slice(0, 1)];
  const [a, b] = [wordsA.at(-1), wordsB.at(-1)];
  if (!a || !b || NOT_EQUALITY.test(want.text.slice(0, a.end).replace(/(?<=\w)-\w+/g, ""))) return undefined;
  const [wordA, wordB] = [want.text.slice(a.start, a.end), got.text.slice(b.start, b.end)];
  if (VAGUE.test(wordA) || VAGUE.test(wordB)) return undefined;
  if (a.kind === "word" && b.kind !== "word" && (!isName(wordA) || /^\d+(?:-|\.\.)\d+$/.test(wordA))) return undefined;

  const [leadA, leadB] = [want.text.slice(0, a.start), got.text.slice(0, b.start)];
  const isNoun = (lead: string): boolean => /^(?!an? |the )(?:(?!to )[A-Za-z.]+ ){1,3}$/.test(lead);
  const areNames = isName(wordA) && isName(wordB);
  if (wordsB.length > 1 && !(isNoun(leadB) && (areNames || leadA === leadB))) return undefined;
  if (wordsA.length === 1) return [[a], [b]];
  if (isName(wordA) !== isName(wordB)) return undefined;
  const introduced = /(?:\bto (?:be|equal)|[:=])\s*$/.test(leadA) && a.kind === b.kind;
  return introduced || (isNoun(leadA) && (areNames || wordsA.length === 2)) ? [[a], [b]] : undefined;
}

/** `2/3 ready`, `512Mi of memory` */
function beginsWithMeasure({ text }: Phrase, words: readonly Term[]): boolean {
  return words[0]?.kind === "word" && /^\d+[/a-z]\w*(?: [a-z]+){0,3}$/i.test(text) && !NOT_EQUALITY.test(text);
}

/** `expected phase to be Running, got `: an empty string was printed without quotes. */
export function valueAgainstEmpty(text: string, wanted: Range): Range | undefined {
  const want = phraseAt(text, wanted);
  const last = want.terms.at(-1);
  if (!last || NOT_EQUALITY.test(want.text) || VAGUE.test(want.text.slice(last.start, last.end))) return undefined;
  const isStated = last.start === 0 || /\b(?:is|be) $/.test(want.text.slice(0, last.start));
  return isStated && last.kind !== "composite" ? shifted(last, wanted.start) : undefined;
}

/** `200 OK`, `size=3 ready=2` and the fields of a protocol buffer hold values but are one value. */
export function areWholeTexts(want: string, got: string): boolean {
  if (parseNamedValues(want) && parseNamedValues(got)) return true;
  const shapes = [/^\d{3}(?: [A-Z][A-Za-z]*){1,4}$/, /^[a-z_]\w*:\S+ +[a-z_]\w*:\S/];
  return shapes.some((shape) => shape.test(want) && shape.test(got));
}

/** Two texts without quotes: an error against nil, texts that are `stated` to be values, or two much alike. */
export function areComparableTexts(want: string, got: string, stated: boolean): boolean {
  if (/^(?:<nil>|nil)$/.test(want)) return got !== "";
  if (VAGUE.test(want) || BEGINS_MATCHER.test(want) || /^(?:an?|the|to|it|some|no|error) /.test(want)) return false;
  if ([want, got].every((text) => /^[&\w.*]{0,100}[{[\ue001]/.test(text))) return true;
  if (isErrorText(want) && (isErrorText(got) || /^<?nil>?$/.test(got))) return true;
  if (stated) return (want !== "" || got !== "") && !DESCRIBES.test(want.slice(0, LONGEST_PHRASE));
  const [wordsA, wordsB] = [want.split(/\s+/), got.split(/\s+/)];
  const inB = new Set(wordsB);
  const shared = wordsA.filter((word) => inB.has(word)).length;
  return want !== "" && !/\bto\b/.test(want) && 2 * shared > Math.max(wordsA.length, wordsB.length);
}
