// The words beside a label: `3`, `status code 200`, `pod "a" to be Running`, `at least 3`.
import { TIME } from "../../values/time";
import { GROUP, QUOTED, type Range } from "./skeleton";

type TermKind = "number" | "duration" | "time" | "boolean" | "nil" | "string" | "composite" | "word";

/** A range of a phrase that may be a value. */
export interface Term extends Range {
  kind: TermKind;
}

const CHUNK = String.raw`(?:[^\s,;()]|(?<=\d),(?=\d{3}\b))`;
const PARENTHESES = String.raw`\([^()\n]{0,200}\)`;
// `(*pool.Pool)(0xc000010000)({…})`, `(pool.Pool) {…}`, `([]int) (len=1) {…}`, `(string) (len=1) "a"`, `(int) 3`
const SPEW = String.raw`\((?:[*\w.${GROUP}]|(?<=interface) )+\)(?: \(len=[\w= ]+\))? (?:[${GROUP}${QUOTED}]|<nil>|-?\d[\d.]*|true|false)`;
const TYPED = `(?:${CHUNK}{0,200}(?:interface|struct) ${GROUP})`;
const TERM = new RegExp(
  `${TIME.source}|${SPEW}|${TYPED}?(?:${CHUNK}|(?<=${CHUNK}|\\))${PARENTHESES}|${PARENTHESES}(?=[(${GROUP}]))+|${TYPED}`,
  "g",
);
const KINDS: [TermKind, RegExp][] = [
  ["number", /^<?[+-]?(?:0x[\da-f]+|\d[\d.,]*(?:e[+-]?\d+)?%?)>?$|^(?:u?int|float)\d*\(-?[\d.]+\)$|^\(\w+\) -?\d/i],
  ["duration", /^-?(?:[\d.]+(?:[nµum]s|[smh]))+$/],
  ["time", new RegExp(`^${TIME.source}$|^time\\.Date\\(`)],
  ["boolean", /^<?(?:true|false)>?$/],
  ["nil", /^(?:<nil>|nil|null)$|\(<?nil>?\)$/],
  ["string", new RegExp(`^[se<]?${QUOTED}(?:>|\\.\\.\\.)?$|[( ]${QUOTED}\\)?$`)],
  ["composite", new RegExp(`${GROUP}[)>]?$`)],
];

export function termsIn(phrase: string): Term[] {
  return Array.from(phrase.matchAll(TERM)).flatMap((match) => {
    // `len=3` and `count:3` name their value, and a sentence may end after it.
    const named = /^[A-Za-z_][\w.-]*(?:\([\w.]*\))?(?:==?|:(?=[\d\ue000\ue001][^:]*$))/.exec(match[0]);
    const whole = match[0].replace(/(?<![.:])[.:!]$/, "");
    const inner = named ? whole.slice(named[0].length) : whole;
    const kind = KINDS.find(([, pattern]) => pattern.test(inner))?.[0] ?? "word";
    const start = match.index + (kind === "word" ? 0 : whole.length - inner.length);
    return whole === "" ? [] : { kind, start, end: match.index + whole.length };
  });
}

export function areAlike(a: Term, b: Term): boolean {
  return a.kind === b.kind || (a.kind === "nil" && b.kind !== "word") || (b.kind === "nil" && a.kind !== "word");
}

/** Whether nothing but commas, or for values nothing but spaces, lies between several terms. */
export function isTuple(phrase: string, terms: readonly Term[]): boolean {
  const gaps = terms
    .slice(1)
    .map((term, index) => phrase.slice(terms[index]?.end, term.start).replace(/\w+=$/, "").trim());
  const separators = terms.some((term) => term.kind === "word") ? [","] : [",", ""];
  return gaps.length > 0 && gaps.every((gap) => separators.includes(gap));
}

/** ` (int64)` after a value. */
export const TYPE_AFTER = / \((?:type )?(\*?(?:\[\])*(?:u?int\d*|float\d+|string|bool|\w+\.[A-Za-z]\w*))\)/;
