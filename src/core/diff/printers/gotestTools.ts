// assertion failed: 2 (got int) != 3 (tc.want int)
// Each value is followed by its expression, unless it is a literal, and its type.
import { leaf, Trait, type Value } from "../../values/model";
import { parsePair } from "../../values/parse";
import { align } from "../align/align";
import { type Comparison, compareTexts } from "../comparison";
import { inOrder, type Legend, legendOfNames } from "../legend";

const PREFIX = "assertion failed: ";
const LENGTH = / \(length (\d+)\) to have length (\d+)/;
const TYPE = /^(?:(.+) )?(<nil>|[\w.*[\]]+(?: \{\})?)$/;

interface Operand {
  text: string;
  expression: string | undefined;
  type: string;
}

export function readGotestToolsEqual(message: string): Comparison[] | undefined {
  const start = message.indexOf(PREFIX);
  const [, actual, wanted] = (start >= 0 && LENGTH.exec(message)) || [];
  if (actual && wanted) return [compareTexts(wanted, actual, { a: "to have length", b: "length" }, "gotest.tools")];
  const middle = start < 0 ? -1 : message.indexOf(") != ", start);
  if (middle < 0) return undefined;
  const rest = message.slice(middle + 5);
  const first = operandOf(message.slice(start + PREFIX.length, middle + 1));
  // The caller's own words follow a colon.
  const second = operandOf(rest.slice(0, rest.indexOf("): ") + 1)) ?? operandOf(rest.trimEnd());
  if (!first || !second) return undefined;

  const named = legendOfNames(first.expression ?? "", second.expression ?? "");
  const [a, b] = inOrder(named, first, second);
  const legend: Legend =
    a.expression || b.expression
      ? { ...named, labels: { a: a.expression ?? a.text, b: b.expression ?? b.text } }
      : { swapped: false };
  const pair = parsePair(a.text, b.text);
  const typedValue = (parsed: Value, { text, type }: Operand): Value => ({
    ...(type === "string" ? leaf("string", text, Trait.loose) : parsed),
    type: type === "<nil>" ? undefined : type,
  });
  const root = align("", typedValue(pair.a, a), typedValue(pair.b, b));
  return [{ format: "gotest.tools", labels: legend.labels, root, raw: { a: a.text, b: b.text } }];
}

function operandOf(text: string): Operand | undefined {
  if (!text.endsWith(")")) return undefined;
  let depth = 0;
  for (let at = text.length - 1; at > 0 && at > text.length - 400; at--) {
    depth += Number(text[at] === ")") - Number(text[at] === "(");
    if (depth > 0) continue;
    const [, expression, type] = TYPE.exec(text.slice(at + 1, -1)) ?? [];
    return type && text[at - 1] === " " ? { text: text.slice(0, at - 1), expression, type } : undefined;
  }
  return undefined;
}
