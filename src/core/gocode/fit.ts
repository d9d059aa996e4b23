// Whether the line that a log names is still the line that it meant.
import { packageOfFunction } from "../failures/stacks/frames";
import type { Clue } from "./clue";
import { type Call, type Declaration, declarationAt, type GoFile, nodesOnLine } from "./goFile";
import { isHelper } from "./helpers";
import { Judge, Likeness } from "./likeness";
import { passesTest } from "./reporters";
import { nodesIn, textOf } from "./syntax";
import { isTest } from "./tests";

export type Fit =
  /** `matches` where the line holds the message's own words, or lies in the stack frame's function. */
  | { verdict: "fits"; line: number; matches: boolean }
  /** The line does not fit, and exactly one other does. */
  | { verdict: "moved"; line: number }
  /** The line does not fit. `line` is the nearest that is worth showing. `ambiguous` where several others do. */
  | { verdict: "changed"; line: number; ambiguous: boolean };

export function fitLine(file: GoFile, clue: Clue): Fit {
  if (clue.func) return fitFrame(file, clue, clue.func);
  if (clue.message !== undefined) return fitMessage(file, clue, new Judge({ ...clue, message: clue.message }));
  if (clue.line > file.lineStarts.length) return changed(file, clue.line);
  return { verdict: "fits", line: clue.line, matches: false };
}

function fitFrame(file: GoFile, { line, callee }: Clue, func: string): Fit {
  // A closure is `Outer.func1`, and one that was inlined has its callers' names in front.
  const names: string[] = func.slice(packageOfFunction(func).length).match(/[\p{L}\p{N}_]+/gu) ?? [];
  const isNamed = ({ name, receiver }: Declaration): boolean =>
    names.includes(name) && (!receiver || names.includes(receiver));
  const holder = declarationAt(file, line);
  const inPlace = holder ? isNamed(holder) : names[0] === "init" || names[0] === "glob";
  const hasCode = nodesOnLine(file, line).length > 0 || endsFunction(file, line);
  // Any call may be the one, through a variable or an interface; and deferred calls run where a function returns.
  const mayCall = returnsAt(file, line) || file.calls.some((call) => call.line === line);
  const expected = inPlace ? holder : file.declarations.find(isNamed);
  const [destination, ...others] = linesOf(callsInside(file.calls, expected).filter(({ name }) => name === callee));
  if (inPlace && hasCode && (mayCall || destination === undefined)) return { verdict: "fits", line, matches: true };
  if (destination !== undefined && others.length === 0) return { verdict: "moved", line: destination };
  return changed(file, line, expected);
}

function fitMessage(file: GoFile, clue: Clue, judge: Judge): Fit {
  const { line } = clue;
  const ownTest = testOf(file, clue);
  const canRun = !isAnotherTest(file, declarationAt(file, line), clue);
  const onLine = canRun ? file.calls.filter((call) => call.line === line) : [];
  const here = judge.best(onLine).likeness;
  if (here >= Likeness.Asserts) return { verdict: "fits", line, matches: true };

  // A function whose source is not at hand can say anything, and wrap any assertion.
  const mayFit = here === Likeness.Delegates || (here === Likeness.May && !isOnlyArgument(onLine, judge));
  const least = !mayFit ? Likeness.Asserts : here === Likeness.Delegates ? Likeness.Quotes : Likeness.Says;
  const elsewhere = reportableCalls(file, clue).filter((call) => judge.likenessOf(call) >= least);
  const inTest = callsInside(elsewhere, ownTest);
  if (here === Likeness.Delegates && inTest.length === 0) return { verdict: "fits", line, matches: false };
  const [destination, ...others] = linesOf(inTest.length > 0 ? callsRunBy(file, elsewhere, ownTest) : elsewhere);
  if (destination === undefined) {
    if (mayFit || (canRun && runsDeferredCheck(file, line))) return { verdict: "fits", line, matches: false };
  } else if (others.length === 0) return { verdict: "moved", line: destination };
  return changed(file, line, canRun ? undefined : ownTest, destination !== undefined);
}

/** The declaration of the clue's test, or of its method in a suite. */
export function testOf(file: GoFile, { test }: Pick<Clue, "test">): Declaration | undefined {
  const names = test?.split("/") ?? [];
  return file.declarations.findLast(({ name, receiver }) => name === names[receiver ? 1 : 0]);
}

/** The calls at whose line Go can report a message of the clue's test: those in no other test, and in no helper. */
export function reportableCalls(file: GoFile, clue: Clue): Call[] {
  const otherTests = new Set(file.declarations.filter((each) => isAnotherTest(file, each, clue)));
  const helpers = new Set(clue.logged ? [] : file.functions.filter(isHelper));
  return file.calls.filter(({ holder }) => {
    let outermost = holder;
    while (outermost?.outer) outermost = outermost.outer;
    return !holder || !(helpers.has(holder) || otherTests.has(outermost as Declaration));
  });
}

export function callsInside(calls: Call[], holder: Declaration | undefined): Call[] {
  return holder ? calls.filter(({ start }) => holder.start < start && start < holder.end) : [];
}

/** Those in a test, and in the functions that it calls. */
export function callsRunBy(file: GoFile, calls: Call[], test: Declaration | undefined): Call[] {
  const called = new Set(callsInside(file.calls, test).map(({ name }) => name));
  const holders = file.declarations.filter((each) => each === test || called.has(each.name));
  return holders.flatMap((holder) => callsInside(calls, holder));
}

/** In `t.Errorf("other words: %v", describe(x))` the inner call may fit, but the outer one rules the line out. */
function isOnlyArgument(calls: Call[], judge: Judge): boolean {
  const last = calls.findLast((call) => !calls.some((other) => other.start < call.start && call.start < other.end));
  return last !== undefined && judge.likenessOf(last) === Likeness.Cannot;
}

const testsInUse = new WeakMap<GoFile, Set<string>>();

function isAnotherTest(file: GoFile, holder: Declaration | undefined, { test }: Clue): boolean {
  if (!holder || !test || !isTest(holder) || test.split("/").includes(holder.name)) return false;
  // One test may call another, or hand it to `t.Run`.
  let used = testsInUse.get(file);
  if (!used) {
    const uses = [...nodesIn(file.root)].filter(({ type, field }) => type === "identifier" && field !== "name");
    used = new Set(uses.map((node) => textOf(file, node)));
    testsInUse.set(file, used);
  }
  return !used.has(holder.name);
}

/** A deferred helper is reported at the line on which its function returns. */
function runsDeferredCheck(file: GoFile, line: number): boolean {
  const isCheck = (call: Call): boolean => passesTest(call) || /^(?:Finish|Assert)/.test(call.name);
  const earlier = callsInside(file.calls, declarationAt(file, line)).filter((call) => call.line < line);
  return returnsAt(file, line) && earlier.some((call) => call.node.parent?.type === "defer_statement" && isCheck(call));
}

function returnsAt(file: GoFile, line: number): boolean {
  return endsFunction(file, line) || nodesOnLine(file, line).some(({ type }) => type === "return_statement");
}

function endsFunction(file: GoFile, line: number): boolean {
  return file.functions.some(({ endLine }) => endLine === line);
}

export function linesOf(calls: Call[]): number[] {
  return [...new Set(calls.map((call) => call.line))];
}

function changed(file: GoFile, line: number, expected?: Declaration, ambiguous = false): Fit {
  const outside = expected && (line < expected.line || line > expected.endLine);
  return { verdict: "changed", line: outside ? expected.line : Math.min(line, file.lineStarts.length), ambiguous };
}
