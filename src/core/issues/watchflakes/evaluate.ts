// A local log has no builder and no date, so a rule is true, false, or rests on what cannot be known.
import { RE2JS } from "re2js";
import type { Expression } from "./parse";

export type Fields = Record<string, string | undefined>;

export interface Outcome {
  holds: boolean | "unknown";
  /** The fields that were seen to fit. */
  fitting: string[];
}

type Test = Extract<Expression, { field: string }>;

const MAX_PATTERN = 1000;
const FALSE: Outcome = { holds: false, fitting: [] };
const UNKNOWN: Outcome = { holds: "unknown", fitting: [] };
const compiled = new WeakMap<Test, RE2JS | undefined>();

export function evaluate(expression: Expression, fields: Fields): Outcome {
  if ("field" in expression) return compare(expression, fields);
  if (expression.op === "!") {
    const { holds } = evaluate(expression.operand, fields);
    return holds === "unknown" ? UNKNOWN : { holds: !holds, fitting: [] };
  }
  const outcomes: Outcome[] = [];
  for (const operand of expression.operands) {
    const outcome = evaluate(operand, fields);
    if (outcome.holds === (expression.op === "||")) return outcome;
    if (outcome.holds) outcomes.push(outcome);
  }
  if (expression.op === "||") return outcomes[0] ?? FALSE;
  const holds = outcomes.every((outcome) => outcome.holds === true) || "unknown";
  return { holds, fitting: outcomes.flatMap(({ fitting }) => fitting) };
}

/** The one name that a test must have for the expression to hold, if there is one. */
export function requiredTest(expression: Expression): string | undefined {
  if (expression.op === "&&") return expression.operands.map(requiredTest).find((test) => test !== undefined);
  return expression.op === "==" && expression.field === "test" ? expression.literal : undefined;
}

function compare(test: Test, fields: Fields): Outcome {
  const value = Object.hasOwn(fields, test.field) ? fields[test.field] : undefined;
  if (value === undefined) return UNKNOWN;
  if (!holdsFor(test, value)) return mayBeRelative(test, value) ? UNKNOWN : FALSE;
  return { holds: true, fitting: (test.op === "==" || test.op === "~") && test.literal !== "" ? [test.field] : [] };
}

/** gotestsum prints a package without its module's path. */
function mayBeRelative({ field, op, literal }: Test, value: string): boolean {
  if (field !== "pkg" || value.includes(".")) return false;
  return op === "=="
    ? literal.includes(".") && literal.endsWith(`/${value}`)
    : op === "~" && literal.includes(value) && !literal.startsWith(`^${value}`);
}

function holdsFor(test: Test, value: string): boolean {
  const { op, literal } = test;
  if (op === "~" || op === "!~") return patternOf(test)?.test(value) === (op === "~");
  if (value === literal) return op === "==" || op === "<=" || op === ">=";
  return op === "!=" || op.startsWith(value < literal ? "<" : ">");
}

/** RE2, as in Go: a stranger's pattern must not be able to backtrack. One that does not compile matches nothing. */
function patternOf(test: Test): RE2JS | undefined {
  if (!compiled.has(test)) {
    try {
      compiled.set(test, test.literal.length > MAX_PATTERN ? undefined : RE2JS.compile(test.literal, RE2JS.MULTILINE));
    } catch {
      compiled.set(test, undefined);
    }
  }
  return compiled.get(test);
}
