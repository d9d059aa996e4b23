// The words beside a label: `3`, `status code 200`, `pod "a" to be Running`, `at least 3`.
import { TIME } from "../../values/time";
import { GROUP, QUOTED } from "./skeleton";

export type TermKind = "number" | "duration" | "time" | "boolean" | "nil" | "string" | "composite" | "word";

/** A range of a phrase that may be a value. */
export interface Term {
  kind: TermKind;
  start: number;
  end: number;
}

const CHUNK = String.raw`[^\s,;()]`;
const PARENTHESES = String.raw`\([^()\n]{0,200}\)`;
// `(*pool.Pool)(0xc000010000)({…})`, `(pool.Pool) {…}`, `([]int) (len=1) {…}`, `(string) (len=1) "a"`, `(int) 3`
const SPEW = String.raw`\((?:[*\w.${GROUP}]|(?<=interface) )+\)(?: \(len=[\w= ]+\))? (?:[${GROUP}${QUOTED}]|<nil>|-?\d[\d.]*|true|false)`;
const TYPED = `(?:${CHUNK}{0,200}(?:interface|struct) ${GROUP})`;
const TERM = new RegExp(
  `${TIME.source}|${SPEW}|${TYPED}?(?:${CHUNK}|(?<=${CHUNK}|\\))${PARENTHESES}|${PARENTHESES}(?=[(${GROUP}]))+|${TYPED}`,
  "g",
);
const KINDS: [TermKind, RegExp][] = [
  ["number", /^<?[+-]?(?:0x[\da-f]+|\d[\d.]*(?:e[+-]?\d+)?%?)>?$|^(?:u?int|float)\d*\(-?[\d.]+\)$|^\(\w+\) -?\d/i],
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
    const named = /^[A-Za-z_][\w.]*(?:=|:(?=[\d\ue000\ue001][^:]*$))/.exec(match[0]);
    const whole = match[0].replace(/(?<![.:])[.:!]$/, "");
    const inner = named ? whole.slice(named[0].length) : whole;
    const kind = KINDS.find(([, pattern]) => pattern.test(inner))?.[0] ?? "word";
    const start = match.index + (kind === "word" ? 0 : whole.length - inner.length);
    return whole === "" ? [] : { kind, start, end: match.index + whole.length };
  });
}

/** Words after which a value is a bound, a part or a pattern, and not the value that was wanted. */
export const NOT_EQUALITY =
  /(?:^|[\s(])(?:[<>]=?|!=|~|[≤≥≈±])(?=[\s\d])|\b(?:at (?:least|most)|up to|(?:more|less|fewer|greater|larger|smaller|higher|lower|longer|shorter|later|earlier|other) than|or|not|non|no|never|within|between|around|about|roughly|approx\w*|contain\w*|includ\w*|match\w*|mention\w*|regexp?|pattern|substring|prefix|suffix|(?:start|end|begin)\w* with|(?:one|any|some|multiple|subset) of|close to|above|below|under|over|minimum|maximum|differ\w*)\b/i;

/** The same, where a text that is otherwise taken whole begins with them. */
export const BEGINS_MATCHER =
  /^(?:[<>]=? ?\d|!= |at (?:least|most) |(?:more|less|fewer|greater) than |not |non-|between |one of |(?:is )?anything|(?:something |to )?(?:contain|match|start|end|includ)(?:s|es|ing|e)? |(?:prefix|suffix|substring|regexp?) )/i;

/** Single words that describe an outcome. */
export const VAGUE =
  /^(?:an?|the|it|one|none|nothing|something|anything|some|any|more|less|fewer|errors?|err|panic|failure|success|timeout|result|value|values|output|response|data|to|this|that|instead|here|stuck|called|non-\w+|different|same|both|neither|empty|zero|unexpected|object|diff|vs\.?|and|but|is|was|[-+]\w+|[^\w\ue000\ue001]+)$/;
