// Which side is which. A printer knows only its first and second argument; the caller's words say more.
import type { ObjectDiff } from "./model";

export interface Legend {
  /** Whether the first value, or the `-` side, is the one that the test got. */
  swapped: boolean;
  labels?: ObjectDiff["labels"];
}

const WANT = /^(?:want(?:ed|s)?|expect(?:ed|s|ation)?|exp|golden|desired|wnt)$/;
const GOT =
  /^(?:got(?:ten)?|actual(?:ly)?|act|have|has|obtained|received|observed|found|result|returned|output|current)$/;

const WORD = String.raw`([A-Za-z]\w{0,30})`;
const MEANS = `(?:['")]? (?:is|means|for)(?: the)? |['")]?[ :=]{0,3})`;
const SIGNED = new RegExp(
  String.raw`(?<![\w-])([-+])${MEANS}${WORD}[^-+\n]{0,30}?[\s,;/('"]([-+])${MEANS}${WORD}`,
  "g",
);
const SIGN_AFTER = new RegExp(
  String.raw`\b${WORD}(?: ?[(:=] ?)?([-+])(?!\w)[^-+\n]{1,9}?\b${WORD}(?: ?[(:=] ?)?([-+])(?!\w)`,
  "g",
);
const PLACE = "(a|b|left|right|first|second|lhs|rhs)";
const PLACE_FIRST = new RegExp(String.raw`\b${PLACE}(?: is(?: the)? | ?[=:] ?| \()${WORD}`, "gi");
const PLACE_AFTER = new RegExp(String.raw`\b${WORD}(?: \(| is | ?[=:] ?| on the )${PLACE}\b`, "gi");
const IN_ORDER = new RegExp(String.raw`\b${WORD}(?=(?: ?(?:!=|<>|/|,|->|\|) ?| (?:vs\.?|versus|and) )${WORD}\b)`, "g");
const LONGEST_HEADER = 400;

/** Reads names such as `wantPods` and `tc.expected` too. */
export function roleOf(expression: string): "want" | "got" | undefined {
  const words = expression.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  if (words.some((word) => WANT.test(word))) return "want";
  return words.some((word) => GOT.test(word)) ? "got" : undefined;
}

export function legendOfNames(first: string, second: string): Legend {
  const [roleFirst, roleSecond] = [roleOf(first), roleOf(second)];
  const swapped = roleFirst !== roleSecond && (roleFirst === "got" || roleSecond === "want");
  return { swapped, labels: swapped ? { a: second, b: first } : { a: first, b: second } };
}

/** `(-want +got)` and its like, with the offset after it. */
export function signedLegendIn(header: string): (Legend & { end: number }) | undefined {
  const found = [
    ...Array.from(header.matchAll(SIGNED), (match) => ({
      match,
      signs: [match[1], match[3]],
      names: [match[2], match[4]],
    })),
    ...Array.from(header.matchAll(SIGN_AFTER), (match) => ({
      match,
      signs: [match[2], match[4]],
      names: [match[1], match[3]],
    })),
  ].filter(({ signs }) => signs[0] !== signs[1]);
  const named = found.filter(({ names }) => names.some((name) => roleOf(name ?? "")));
  const legend = named.at(-1) ?? found.at(-1);
  if (!legend) return undefined;
  const [minus = "", plus = ""] = legend.signs[0] === "-" ? legend.names : legend.names.toReversed();
  return { ...legendOfNames(minus, plus), end: legend.match.index + legend.match[0].length };
}

/** The legend in the words before a printer's output; no labels where they give none. */
export function legendIn(wordsBefore: string): Legend {
  const header = wordsBefore.slice(-LONGEST_HEADER);
  const { swapped, labels } = signedLegendIn(header) ??
    legendByPlace(header) ??
    legendByOrder(header) ?? { swapped: false };
  return labels ? { swapped, labels } : { swapped };
}

/** `A is want, B is got`, `got (left), want (right)` */
function legendByPlace(header: string): Legend | undefined {
  const readings = [
    Array.from(header.matchAll(PLACE_FIRST), ([, place = "", name = ""]) => ({ place, name })),
    Array.from(header.matchAll(PLACE_AFTER), ([, name = "", place = ""]) => ({ place, name })),
  ];
  for (const reading of readings) {
    const named = reading.filter(({ name }) => roleOf(name));
    const isFirst = ({ place }: { place: string }): boolean => /^(?:a|left|first|lhs)$/i.test(place);
    const [first, second] = [named.findLast(isFirst), named.findLast((side) => !isFirst(side))];
    if (first && second) return legendOfNames(first.name, second.name);
  }
  return undefined;
}

/** `got != want`, `expected vs. actual`, `diff(want, got)` */
function legendByOrder(header: string): Legend | undefined {
  const pair = Array.from(header.matchAll(IN_ORDER)).findLast(([, first = "", second = ""]) => {
    const roles = [roleOf(first), roleOf(second)];
    return roles.includes("want") && roles.includes("got");
  });
  return pair && legendOfNames(pair[1] ?? "", pair[2] ?? "");
}

/** The two sides as `a`, then `b`. */
export function inOrder<T>(legend: Legend, first: T, second: T): [T, T] {
  return legend.swapped ? [second, first] : [first, second];
}
