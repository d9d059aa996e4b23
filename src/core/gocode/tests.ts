// The tests that a Go file declares, and the one that a line belongs to.
import { argumentsOf, type Call, type Declaration, declarationAt, type GoFile, lineAt } from "./goFile";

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
  return file.declarations
    .filter((declaration) => isTest(file, declaration))
    .map(({ name, receiver, line }) => ({ name, suite: receiver, line }));
}

/** The innermost test or subtest around an offset whose name the source spells out. */
export function testAt(file: GoFile, line: number, offset: number): DeclaredTest | undefined {
  const holder = declarationAt(file, line);
  if (!holder || !isTest(file, holder)) return undefined;
  const runs = file.calls.filter((call) => call.name === "Run" && holder.start < call.start && call.start < holder.end);
  const names: string[] = [];
  for (const run of runs.filter((call) => surrounds(call, line, offset))) {
    const name = literalArgument(file, run);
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
  return spec && file.text.includes("onsi/ginkgo") ? literalArgument(file, spec) : undefined;
}

/** The tests in which testify's `suite.Run` is called, and whether each names this suite. */
export function suiteHostsIn(file: GoFile, suite: string): { name: string; namesSuite: boolean }[] {
  return file.calls
    .filter((call) => call.name === "Run" && /^\(\s*\w+\s*,(?!\s*func\b)/.test(argumentsOf(file, call)))
    .flatMap((call) => {
      const test = testAt(file, call.line, call.start);
      const holder = declarationAt(file, call.line);
      if (!test || !holder || test.suite) return [];
      const scope = /^\(\s*\w+\s*,\s*\w+\s*\)$/.test(argumentsOf(file, call)) ? holder : call;
      return [
        {
          name: test.name,
          namesSuite: file.code
            .slice(scope.start, scope.end)
            .split(/[^\p{L}\p{N}_]+/u)
            .includes(suite),
        },
      ];
    });
}

/** Whether `go test`, or testify for a suite, would run it. */
export function isTest(file: GoFile, { name, receiver, start }: Declaration): boolean {
  if (!TEST_NAME.test(name)) return false;
  const head = file.code.slice(start, start + 500);
  const parameters = head.slice(head.indexOf(`${name}(`) + name.length);
  return receiver ? /^\(\s*\)\s*\{/.test(parameters) : /^\(\s*(?:\w+\s+)?\*(?:\w+\.)?T\s*,?\s*\)/.test(parameters);
}

function surrounds(call: Call, line: number, offset: number): boolean {
  return call.line === line || (call.start < offset && offset <= call.end);
}

function literalArgument(file: GoFile, call: Call): string | undefined {
  return /^\(\s*"\s*,/.test(argumentsOf(file, call)) ? call.literals[0]?.text : undefined;
}

/** In a table test, the row's `name: "…"` that `t.Run(row.name, …)` uses, or the row's key in a map. */
function tableRowAt(file: GoFile, holder: Declaration, runs: Call[], line: number): string | undefined {
  const [, qualified, field] =
    runs.map((run) => /^\(\s*(\w+\.)?(\w+)\s*,\s*func\b/.exec(argumentsOf(file, run))).find(Boolean) ?? [];
  if (!field) return undefined;

  const key = new RegExp(qualified ? `[{}]|\\b${field}:\\s*"(?=\\s*[,}])` : `"\\s*:\\s*\\{|[{}]`, "g");
  const open: { start: number; name?: string }[] = [];
  const isOnLinesOf = (start: number, end: number): boolean =>
    lineAt(file.lineStarts, start) <= line && line <= lineAt(file.lineStarts, end);
  let found: string | undefined;
  for (const { 0: token, index } of file.code.slice(holder.start, holder.end).matchAll(key)) {
    const at = holder.start + index;
    const innermost = open.at(-1);
    if (token.endsWith("{")) open.push({ start: at, name: file.literals.get(at) });
    else if (token !== "}" && innermost) innermost.name = file.literals.get(at + token.length - 1);
    // The outermost row wins: the objects in a row have names too.
    else if (open.pop() && innermost?.name !== undefined && isOnLinesOf(innermost.start, at)) {
      found = innermost.name;
    }
  }
  return found;
}

/** As `rewrite` in Go's `testing/match.go`. */
function asPrinted(name: string): string {
  return name.replace(/\s/g, "_").replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
