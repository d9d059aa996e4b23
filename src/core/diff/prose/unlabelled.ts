// Comparisons in which no word like `got` stands before a value. All offsets are those of the skeleton.
import { endOfLine } from "../../values/brackets";
import { inOrder, type Legend, legendIn, legendOfNames } from "../legend";
import { LONGEST_PHRASE } from "./phrases";
import type { Sides } from "./sides";
import { type Range, shifted } from "./skeleton";
import { areAlike, type Term, termsIn } from "./terms";

const OPERATOR = / (?:!=|vs\.?|(?:does not|doesn't) (?:equal|match)|is not equal to) /g;
const SAYS_UNEQUAL = /\b(?:mismatch|diff|unequal|not (?:the same|equal|match)|(?:don|doesn|didn)'t match)/i;
const TO_EQUAL = /^(.{0,200}?\b[Ee]xpected )(\S+)( to (?:equal|be equal to|be) )(\S+?)\.?$/;

export function sidesWithoutLabels(text: string): Sides | undefined {
  return sidesOfUnequal(text) ?? sidesOfTwoLines(text) ?? sidesOfToEqual(text);
}

function sidesIn(legend: Legend, first: Range, second: Range): Sides {
  const [a, b] = inOrder(legend, first, second);
  return { a: [a], b: [b], labels: legend.labels };
}

/** `2 != 3`, `2 (actual) != 3 (expected)`, `wrong size: 2 vs 3` */
function sidesOfUnequal(text: string): Sides | undefined {
  const operator = Array.from(text.matchAll(OPERATOR)).at(-1);
  if (!operator) return undefined;
  const start = Math.max(text.lastIndexOf("\n", operator.index) + 1, operator.index - LONGEST_PHRASE);
  const rightStart = operator.index + operator[0].length;
  const end = Math.min(endOfLine(text, rightStart), rightStart + LONGEST_PHRASE);
  const [left, right] = [text.slice(start, operator.index), text.slice(rightStart, end)];
  const leftName = / \((\w+)\)$/.exec(left);
  const first = termsIn(left.slice(0, leftName?.index)).at(-1);
  const [second] = termsIn(right);
  if (!first || !second || first.kind === "word" || !areAlike(first, second)) return undefined;
  // testify's Regexp and its like say that a text does not match a pattern.
  if (operator[0].includes("match") && first.kind === "string") return undefined;
  const before = left.slice(0, first.start);
  const [nameA, nameB] = [leftName ?? /(\w+):? $/.exec(before), /^ \(?(\w+)/.exec(right.slice(second.end))];
  const named = legendIn(`${nameA?.[1]} != ${nameB?.[1]}`);
  const legend = named.labels ? named : legendIn(before);
  return sidesIn(legend, shifted(first, start), shifted(second, rightStart));
}

/** Words that say that two values differ, or name them, and then a line for each. */
function sidesOfTwoLines(text: string): Sides | undefined {
  const lines = Array.from(text.trimEnd().matchAll(/\S.*/g));
  const [header, ...values] = lines.length === 3 ? lines : [];
  const [first, second] = values.map(valueOnLine);
  if (!header || !first || !second || first.kind === "word" || !areAlike(first, second)) return undefined;
  const legend = first.name && second.name ? legendOfNames(first.name, second.name) : legendIn(header[0]);
  const isAnnounced = SAYS_UNEQUAL.test(header[0]) || (legend.labels && !first.name);
  return isAnnounced ? sidesIn(legend, first, second) : undefined;
}

/** A line that holds one value, perhaps after a name: `before: {…}`. */
function valueOnLine({ 0: line, index }: RegExpExecArray): (Term & { name: string | undefined }) | undefined {
  const [lead = "", name] = /^([A-Za-z]\w{0,30}):\s+/.exec(line) ?? [];
  const [term] = line.length > LONGEST_PHRASE ? [] : termsIn(line.slice(lead.length));
  const fillsLine = term?.start === 0 && lead.length + term.end === line.trimEnd().length;
  return fillsLine ? { ...term, ...shifted(term, index + lead.length), name } : undefined;
}

/** `expected 2 to equal 3`: as in Gomega, the first is the actual value. */
function sidesOfToEqual(text: string): Sides | undefined {
  const [, lead = "", actual = "", verb = "", wanted = ""] =
    (text.length < LONGEST_PHRASE && TO_EQUAL.exec(text)) || [];
  const [[b], [a]] = [termsIn(actual), termsIn(wanted)];
  if (!a || !b || a.kind !== b.kind || a.kind === "word") return undefined;
  // In `expected "size" to be "3"`, the first string is what the sentence is about.
  if (a.kind === "string" && verb === " to be ") return undefined;
  return {
    a: [shifted(a, lead.length + actual.length + verb.length)],
    b: [shifted(b, lead.length)],
    labels: { a: verb.trim(), b: "actual" },
  };
}
