// The calls that print a test's messages, and whether each fails the test.
import type { Call } from "./goFile";
import { importPathOf } from "./helpers";
import { textOf } from "./syntax";

export type Effect = "fails" | "logs";

const TEST_TYPE = /(?:^|[*.])(?:T|TB|B|F|TestingT|TestingTB|TContext|FullGinkgoTInterface)$/;
const TEST_NAME = /^(?:t|tb|tt|tCtx|[\w.]+\.(?:t|tb|T|TB|T\(\)))$/;
const ASSERTION_LIBRARY =
  /^(?:github\.com\/(?:stretchr\/testify|shoenig\/test|frankban\/quicktest|go-quicktest\/qt|alecthomas\/assert)|gotest\.tools)\b/;
const FAILS_SILENTLY = /^Fail(?:Now)?$/;

/** Whether an expression in a call is the test's `*testing.T`, by its declared type or else by its usual name. */
export function isTestValue(expression: string, { holder }: Call): boolean {
  for (let scope = holder; scope; scope = scope.outer) {
    const parameter = scope.parameters.find(({ name }) => name === expression);
    if (parameter) return TEST_TYPE.test(parameter.type) || TEST_NAME.test(expression);
  }
  return TEST_NAME.test(expression);
}

export function passesTest(call: Call): boolean {
  return call.arguments.some((node) => node.end - node.start < 80 && isTestValue(textOf(call.file, node), call));
}

export function isMethodOfTest(call: Call): boolean {
  return call.operand !== undefined && isTestValue(textOf(call.file, call.operand), call);
}

export function isAssertion(call: Call): boolean {
  return ASSERTION_LIBRARY.test(importPathOf(call) ?? "");
}

/** What a call does to the test when it prints. Undefined where the source does not show. */
export function effectOf(call: Call): Effect | undefined {
  if (isAssertion(call)) return "fails";
  if (!isMethodOfTest(call)) return undefined;
  if (/^(?:Error|Fatal)f?$/.test(call.name)) return "fails";
  if (/^(?:Log|Skip)f?$/.test(call.name)) return leadsToSilentFailure(call) ? "fails" : "logs";
  return undefined;
}

/** `t.Log(why)` followed by `t.Fail()` is `t.Error(why)` written out. */
function leadsToSilentFailure({ node, holder }: Call): boolean {
  const statements = node.parent?.parent?.children ?? [];
  for (const statement of statements.filter(({ start }) => start > node.start)) {
    const next = holder?.calls.find((call) => call.node.parent === statement);
    if (!next || !isMethodOfTest(next)) return false;
    if (!next.name.startsWith("Log")) return FAILS_SILENTLY.test(next.name);
  }
  return false;
}
