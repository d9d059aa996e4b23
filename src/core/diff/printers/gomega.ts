//   Expected
//       <int>: 2
//   to equal
//       <int>: 3
// The value after `Expected` is the actual one.

import { indentOf, isBlank } from "../../values/lines";
import { isContainer, leaf, Trait, type Value } from "../../values/model";
import { parseValue } from "../../values/parse";
import { undoEscapes } from "../../values/quotes";
import { parseGoLiteral, readGoLiteral } from "../../values/syntaxes/goLiteral";
import { parseLooseFormat } from "../../values/syntaxes/looseFormat";
import { align, alignUnordered } from "../align/align";
import { type Comparison, compareTexts } from "../comparison";
import { readSignedDiff } from "./signedDiff";

const OBJECT = /^\s*<([^|]{1,600}?)(?: \| ([^<>]{1,80}))?>:(?: (.*))?$/;
const EQUALITY =
  /^to (?:equal|be (?:equivalent to|identical to|comparable to|==|true|false|nil)|match (?:JSON|YAML|XML) of|consist of|have exact elements with|match exit code)(?=:? *\|?$)/;
const ENDS_OBJECT =
  /^(?:(?:not )?to [a-z]|the (?:missing|extra|mismatch) |first mismatched key|Gomega truncated this|Messages: |In \[\w+\] at: )/;
const FOLDED = /(?<=Expected) (?=<)| (to (?:equal|be ==))(?: \|)? (?=<)/g;
const COMPARABLE = /Expected object to be comparable, diff: ?/;
const TRUNCATED = "Gomega truncated this";

interface Printed {
  type: string;
  length?: string | undefined;
  lines: string[];
  /** The index of the first line after the value. */
  end: number;
}

export function readGomega(message: string): Comparison[] | undefined {
  if (COMPARABLE.test(message)) {
    // BeComparableTo passes the actual value first, and prints no legend.
    const diffs = readSignedDiff(`(-actual +expected):\n${message.split(COMPARABLE, 2)[1]}`);
    return diffs?.map((diff) => ({ ...diff, format: "Gomega" }));
  }
  if (!message.includes(">:")) return undefined;
  // Summaries and JUnit attributes fold the message into one line.
  const lines = (message.trim().includes("\n") ? message : message.replace(FOLDED, "\n$1\n")).split("\n");
  const nextFilled = (from: number): number => {
    let index = from;
    while (index < lines.length && isBlank(lines[index] ?? "")) index++;
    return index;
  };
  const found: Comparison[] = [];
  let isGomega = false;
  for (let at = 0; at < lines.length; at++) {
    const introduces = /(?:Expected|Unexpected error:|an error:|Expected error:)$/.test(
      lines[at]?.trimEnd().slice(-20) ?? "",
    );
    const actual = introduces ? objectAt(lines, nextFilled(at + 1)) : undefined;
    if (!actual) continue;
    isGomega = true;
    at = actual.end;
    if (lines[at]?.includes(TRUNCATED)) while (at < lines.length && !/^\s*(?:not )?to /.test(lines[at] ?? "")) at++;
    const matcher = lines[at]?.trim() ?? "";
    found.push(...compareLength(actual, matcher));
    // `Expect(cmp.Diff(want, got)).To(BeEmpty())`
    if (matcher === "to be empty" && actual.type === "string")
      found.push(...(readSignedDiff(actual.lines.join("\n")) ?? []));
    const words = EQUALITY.exec(matcher)?.[0];
    if (words === undefined) continue;
    const constant = /true|false|nil/.exec(words)?.[0];
    const wanted = constant ? { type: "", lines: [constant], end: at + 1 } : objectAt(lines, nextFilled(at + 1));
    if (!wanted) continue;
    found.push(compare(wanted, actual, words, matcher.endsWith("|")));
    at = wanted.end - 1;
  }
  return isGomega ? found : undefined;
}

function compareLength({ length }: Printed, matcher: string): Comparison[] {
  const wanted = /^to have length (\d+)$/.exec(matcher)?.[1];
  return wanted && length ? [compareTexts(wanted, length, { a: "to have length", b: "len" }, "Gomega")] : [];
}

function objectAt(lines: readonly string[], start: number): Printed | undefined {
  const first = lines[start] ?? "";
  const [, type, details = "", text = ""] = OBJECT.exec(first) ?? [];
  if (type === undefined) return undefined;
  const indent = indentOf(first);
  const own = [text];
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? "";
    const outside = !isBlank(line) && indentOf(line) < indent;
    if (outside || (ENDS_OBJECT.test(line.trimStart()) && (indent === 0 || line.includes(TRUNCATED)))) break;
    own.push(line.slice(indent));
  }
  const filled = own.slice(0, Math.max(1, own.findLastIndex((line) => !isBlank(line)) + 1));
  return { type, length: /^len:(\d+)/.exec(details)?.[1], lines: filled, end };
}

function compare(wanted: Printed, actual: Printed, words: string, excerpt: boolean): Comparison {
  const escaped = words === "to equal" && wanted.type === "string" && actual.type === "string";
  const quoted = excerpt || (escaped && [wanted, actual].every(({ lines }) => /^"[^"]*"$/.test(lines.join("\n"))));
  const read = (printed: Printed): Value =>
    (words === "to match JSON of" ? jsonIn(printed) : undefined) ?? readObject(printed, escaped, quoted);
  const [a, b] = [read(wanted), read(actual)];
  if (words !== "to equal" && words !== "to be identical to") a.type = b.type;
  return {
    format: "Gomega",
    labels: { a: words, b: "actual" },
    root: words === "to consist of" ? alignUnordered(a, b) : align("", a, b),
    raw: { a: wanted.lines.join("\n"), b: actual.lines.join("\n") },
    notes: excerpt ? ["Gomega shows only a few characters around the first difference of two long strings."] : [],
  };
}

/** MatchJSON checked that both sides are JSON, so one that Gomega then cut is JSON too. */
function jsonIn({ lines }: Printed): Value | undefined {
  return /^[{[]/.test(lines[0] ?? "") ? parseValue(lines.join("\n")) : undefined;
}

function readObject({ type, lines }: Printed, escaped: boolean, quoted: boolean): Value {
  const text = lines.join("\n");
  let value: Value | undefined;
  if (quoted) value = leaf("string", text.replace(/^"|"$/g, ""));
  else if (type === "string") value = leaf("string", escaped ? undoEscapes(text) : text);
  else value = leadingValue(text.replace(/\.\.\.$/, "")) ?? structureOfError(lines) ?? parseLooseFormat(text);
  if (value && !isContainer(value) && value.kind !== "string" && text.endsWith("...")) value = undefined;
  return { ...(value ?? leaf("string", text, Trait.loose)), type: type === "" || type === "nil" ? undefined : type };
}

/** Other lines may follow: in older releases, an error's text. */
function leadingValue(text: string): Value | undefined {
  const read = text[0] === "\n" ? undefined : readGoLiteral(text);
  return read && (text[read.end] ?? "\n") === "\n" ? read.value : undefined;
}

/** An error's text stands before its structure. */
function structureOfError(lines: readonly string[]): Value | undefined {
  const start = lines.findIndex((line) => line.trimStart().startsWith("{"));
  const end = lines.findLastIndex((line) => line.trimEnd().endsWith("}"));
  return start < 0 ? undefined : parseGoLiteral(lines.slice(start, end + 1).join("\n"));
}
