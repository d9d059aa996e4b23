// The tests that a Go file declares, and the one that a line belongs to.
import { type Call, type Declaration, declarationAt, type GoFile, lineAt } from "./goFile";
import { fieldOf, type GoNode, nodesIn, stringOf, textOf } from "./syntax";

export interface DeclaredTest {
  /** With its subtests, as `go test` prints it; for a suite's method, without the test that runs the suite. */
  name: string;
  /** The receiver of a testify suite's method. */
  suite?: string;
  line: number;
}

const TEST_NAME = /^Test(?!\p{Ll})/u;
const GINKGO_SPEC = /^F?(?:It|Specify|Entry)$/;

export function testsIn(file: GoFile): DeclaredTest[] {
  return file.declarations.filter(isTest).map(({ name, receiver, line }) => ({ name, suite: receiver, line }));
}

/** The innermost test or subtest around an offset whose name the source spells out. */
export function testAt(file: GoFile, line: number, offset: number): DeclaredTest | undefined {
  const holder = declarationAt(file, line);
  if (!holder || !isTest(holder)) return undefined;
  const runs = file.calls.filter((call) => call.name === "Run" && holder.start < call.start && call.start < holder.end);
  const names: string[] = [];
  for (const run of runs.filter((call) => surrounds(call, line, offset))) {
    const name = stringOf(file, run.arguments[0]);
    if (name === undefined) break;
    names.push(name);
  }
  const row = tableRowAt(file, holder, runs, line);
  const subtests = [...names, ...(row === undefined ? [] : [row])].map(asPrinted);
  return { name: [holder.name, ...subtests].join("/"), suite: holder.receiver, line: holder.line };
}

/** The text of the Ginkgo spec around an offset. */
export function specAt(file: GoFile, line: number, offset: number): string | undefined {
  const spec = file.calls.findLast((call) => GINKGO_SPEC.test(call.name) && surrounds(call, line, offset));
  return spec && file.text.includes("onsi/ginkgo") ? stringOf(file, spec.arguments[0]) : undefined;
}

/** The tests in which testify's `suite.Run` is called, and whether each names this suite. */
export function suiteHostsIn(file: GoFile, suite: string): { name: string; namesSuite: boolean }[] {
  return file.calls
    .filter((call) => call.name === "Run" && call.arguments[0]?.type === "identifier")
    .filter((call) => call.arguments.length === 2 && call.arguments[1]?.type !== "func_literal")
    .flatMap((call) => {
      const test = testAt(file, call.line, call.start);
      const holder = declarationAt(file, call.line);
      if (!test || !holder || test.suite) return [];
      const scope = call.arguments[1]?.type === "identifier" ? holder : call;
      const isSuite = (node: GoNode): boolean => node.type.endsWith("identifier") && textOf(file, node) === suite;
      return [{ name: test.name, namesSuite: [...nodesIn(scope.node)].some(isSuite) }];
    });
}

/** Whether `go test`, or testify for a suite, would run it. */
export function isTest({ name, receiver, parameters, node }: Declaration): boolean {
  if (!TEST_NAME.test(name) || fieldOf(node, "result")) return false;
  const types = parameters.map(({ type }) => type).join();
  return receiver ? types === "" : /^\*(?:\w+\.)?T$/.test(types);
}

function surrounds(call: Call, line: number, offset: number): boolean {
  return call.line === line || (call.start < offset && offset <= call.end);
}

/** In a table test, the row's `name: "…"` that `t.Run(row.name, …)` uses, or the row's key in a map. */
function tableRowAt(file: GoFile, holder: Declaration, runs: Call[], line: number): string | undefined {
  const name = runs
    .filter((run) => run.arguments[1]?.type === "func_literal")
    .map((run) => run.arguments[0])
    .find((node) => node?.type === "selector_expression" || node?.type === "identifier");
  if (!name) return undefined;
  const field = textOf(file, fieldOf(name, "field"));
  const isOnLine = ({ start, end }: GoNode): boolean => lineAt(file, start) <= line && line <= lineAt(file, end);
  const nameOf = (row: GoNode): string | undefined => {
    if (!field) return stringOf(file, fieldOf(row.parent?.parent, "key"));
    const named = row.children.find((element) => textOf(file, fieldOf(element, "key")) === field);
    return stringOf(file, fieldOf(named, "value"));
  };
  // The outermost row comes first: the objects in a row have names too.
  return [...nodesIn(holder.node, isOnLine)]
    .filter((node) => node.type === "literal_value" && isOnLine(node))
    .map(nameOf)
    .find((found) => found !== undefined);
}

/** As `rewrite` in Go's `testing/match.go`. */
function asPrinted(name: string): string {
  return name.replace(/\s/g, "_").replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
