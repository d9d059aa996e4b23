// The tests that a Go file declares, and the one that a line belongs to.
import { type Call, type Declaration, declarationAt, type GoFile } from "./goFile";
import { type Subtest, subtestsOf } from "./subtests";
import { fieldOf, type GoNode, nodesIn, stringOf, textOf } from "./syntax";

export interface DeclaredTest {
  /** With its subtests, as `go test` prints it; for a suite's method, without the test that runs the suite. */
  name: string;
  /** The receiver of a testify suite's method. */
  suite?: string;
  line: number;
  /** Set for a subtest of `name` whose own name only a run can tell. */
  unnamed?: Pick<Subtest, "place">;
}

const TEST_NAME = /^Test(?!\p{Ll})/u;
const GINKGO_SPEC = /^F?(?:It|Specify|Entry)$/;

export function testsIn(file: GoFile): DeclaredTest[] {
  return file.declarations.filter(isTest).map(({ name, receiver, line }) => ({ name, suite: receiver, line }));
}

/** The innermost test, subtest or table row around an offset. */
export function testAt(file: GoFile, line: number, offset: number): DeclaredTest | undefined {
  const holder = declarationAt(file, line);
  const all = (holder && isTest(holder) ? [holder] : file.declarations.filter(isTest)).flatMap((test) =>
    subtestsOf(file, test).map((subtest) => ({ test, subtest })),
  );
  // The body of a `t.Run` that has many names stands for them all.
  const onLine = all.filter(
    ({ subtest }) => subtest.line <= line && line <= subtest.endLine && (subtest.name || subtest.isRow),
  );
  const around = onLine.findLast(({ subtest }) => subtest.start <= offset && offset <= subtest.end);
  // From the margin, or with several rows on one line, the first that starts on the line is meant.
  const starting = onLine.find(({ subtest }) => subtest.line === line);
  const found = around?.subtest.line === line ? around : (starting ?? onLine.at(-1));
  if (found) return asTest(found.test, found.subtest);
  return holder && isTest(holder) ? { name: holder.name, suite: holder.receiver, line: holder.line } : undefined;
}

/** Every subtest and table row of a file. */
export function subtestsIn(file: GoFile): DeclaredTest[] {
  return file.declarations.filter(isTest).flatMap((test) => subtestsOf(file, test).map((each) => asTest(test, each)));
}

function asTest({ receiver }: Declaration, { name, parent, place, line }: Subtest): DeclaredTest {
  return name ? { name, suite: receiver, line } : { name: parent, suite: receiver, line, unnamed: { place } };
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
