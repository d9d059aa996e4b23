import { has, isContainer, leaf, Trait, type Value } from "./model";
import { parseGoLiteral } from "./syntaxes/goLiteral";
import { parseLooseFormat } from "./syntaxes/looseFormat";
import { parseNamedValues } from "./syntaxes/namedValues";
import { parseProtoText } from "./syntaxes/protoText";
import { parseSpewDump } from "./syntaxes/spewDump";
import { parseYaml } from "./syntaxes/yaml";

interface Syntax {
  /** Undefined unless the whole text is one value of this syntax. */
  parse(text: string): Value | undefined;
  name(text: string, value: Value): string;
}

/** The strictest first: `%v` accepts nearly anything in brackets. */
const SYNTAXES: Syntax[] = [
  { parse: parseSpewDump, name: () => "spew" },
  { parse: parseGoLiteral, name: nameOfLiteral },
  { parse: parseLooseFormat, name: nameOfLoose },
  { parse: parseProtoText, name: () => "protobuf" },
  { parse: parseNamedValues, name: () => "name=value" },
  { parse: parseYaml, name: () => "YAML" },
];

const CUT_MARKS = ["<... truncated>", "[truncated]", "(truncated)", "...", "…"];

export interface ValuePair {
  a: Value;
  b: Value;
  syntax: string;
}

export function parseValue(text: string): Value | undefined {
  const printed = withoutCutMark(text);
  for (const { parse } of SYNTAXES) {
    const value = parse(printed);
    if (value) return value;
  }
  return undefined;
}

/** Reads both sides in one syntax where one fits both, since `{Next:0xc0001000}` alone could be of two. */
export function parsePair(textA: string, textB: string): ValuePair {
  const [printedA, printedB] = [withoutCutMark(textA), withoutCutMark(textB)];
  let a: Value | undefined;
  let b: Value | undefined;
  for (const { parse, name } of SYNTAXES) {
    const [readA, readB] = [parse(printedA), parse(printedB)];
    if (readA && readB) {
      return { a: readA, b: readB, syntax: isContainer(readA) ? name(printedA, readA) : name(printedB, readB) };
    }
    a ??= readA;
    b ??= readB;
  }
  // Where only one side can be parsed, both are compared as text.
  const unclear =
    (!a && /[{[]/.test(textA) && b?.kind !== "scalar") || (!b && /[{[]/.test(textB) && a?.kind !== "scalar");
  if (unclear) return { a: leaf("text", textA), b: leaf("text", textB), syntax: "text" };
  return { a: a ?? leaf("string", textA, Trait.loose), b: b ?? leaf("string", textB, Trait.loose), syntax: "%v" };
}

function withoutCutMark(text: string): string {
  const trimmed = text.trim();
  const mark = /[{["]/.test(trimmed) && CUT_MARKS.find((candidate) => trimmed.endsWith(candidate));
  return mark && !trimmed.endsWith('"...') ? trimmed.slice(0, -mark.length) : trimmed;
}

function nameOfLiteral(text: string, value: Value): string {
  if (value.type !== undefined) return "%#v";
  if (!isContainer(value)) return "%v";
  return /^[\s[{]*"/.test(text) || value.kind === "list" ? "JSON" : "%+v";
}

function nameOfLoose(text: string, value: Value): string {
  if (text[0] === "(") return "spew";
  if (value.type !== undefined) return "String()";
  const first = value.kind === "struct" ? value : value.children[0];
  return first?.kind === "struct" && !has(first, Trait.positional) ? "%+v" : "%v";
}
