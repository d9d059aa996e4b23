// Whether the line that a log names is still the line that it meant.
import { packageOfFunction } from "../failures/stacks/frames";
import type { Clue } from "./clue";
import { type Call, type Declaration, declarationAt, type GoFile, nodesOnLine } from "./goFile";
import { isHelper } from "./helpers";
import { holdsWords, type Likeness, likenessJudge } from "./likeness";
import { nodesIn, textOf } from "./syntax";
import { isTest } from "./tests";

export type Fit =
  /** `certain` where the line holds the message's own words, or lies in the stack frame's function. */
  | { verdict: "fits"; line: number; certain: boolean }
  /** The line does not fit, and exactly one other does. */
  | { verdict: "moved"; line: number }
  /** The line does not fit. `line` is the nearest that is worth showing. `ambiguous` where several others do. */
  | { verdict: "changed"; line: number; ambiguous: boolean };

export function fitLine(file: GoFile, clue: Clue): Fit {
  if (clue.func) return fitFrame(file, clue.line, clue.func);
  if (clue.message !== undefined) return fitMessage(file, clue, clue.message);
  if (clue.line > file.lineStarts.length) return changed(file, clue.line);
  return { verdict: "fits", line: clue.line, certain: false };
}

function fitFrame(file: GoFile, line: number, func: string): Fit {
  // A closure is `Outer.func1`, and one that was inlined has its callers' names in front.
  const names: string[] = func.slice(packageOfFunction(func).length).match(/[\p{L}\p{N}_]+/gu) ?? [];
  const isNamed = ({ name, receiver }: Declaration): boolean =>
    names.includes(name) && (!receiver || names.includes(receiver));
  const holder = declarationAt(file, line);
  const inPlace = holder ? isNamed(holder) : names[0] === "init" || names[0] === "glob";
  if (inPlace && (nodesOnLine(file, line).length > 0 || endsFunction(file, line)))
    return { verdict: "fits", line, certain: true };
  return changed(file, line, file.declarations.find(isNamed));
}

function fitMessage(file: GoFile, { line, test, logged }: Clue, message: string): Fit {
  const likeness = likenessJudge(file, message, logged);
  const testNames = test?.split("/") ?? [];
  const ownTest = file.declarations.findLast(({ name, receiver }) => name === testNames[receiver ? 1 : 0]);
  const canRun = (at: number): boolean => !isAnotherTest(file, declarationAt(file, at), testNames);

  const here = canRun(line) ? file.calls.filter((call) => call.line === line).map(likeness) : [];
  if (here.some(holdsWords)) return { verdict: "fits", line, certain: true };

  const elsewhere = file.calls.filter(
    (call) => holdsWords(likeness(call)) && canRun(call.line) && (logged || !isHelper(call.holder)),
  );
  const inTest = callsInside(elsewhere, ownTest);
  if (here.includes("delegates") && !inTest.some((call) => likeness(call) === "quotes")) {
    return { verdict: "fits", line, certain: false };
  }
  const [destination, ...others] = linesOf(inTest.length > 0 ? callsRunBy(file, elsewhere, ownTest) : elsewhere);
  if (destination === undefined) {
    const mayFit = (here.includes("may") && !reportsOtherwise(file, line, likeness)) || runsDeferredCheck(file, line);
    if (mayFit && canRun(line)) return { verdict: "fits", line, certain: false };
  } else if (others.length === 0) return { verdict: "moved", line: destination };
  return changed(file, line, canRun(line) ? undefined : ownTest, destination !== undefined);
}

function callsInside(calls: Call[], holder: Declaration | undefined): Call[] {
  return holder ? calls.filter(({ start }) => holder.start < start && start < holder.end) : [];
}

/** Those in a test, and in the functions that it calls. */
function callsRunBy(file: GoFile, calls: Call[], test: Declaration | undefined): Call[] {
  const called = new Set(callsInside(file.calls, test).map(({ name }) => name));
  const holders = file.declarations.filter((each) => each === test || called.has(each.name));
  return holders.flatMap((holder) => callsInside(calls, holder));
}

/** `t.Errorf("other words: %v", describe(x))` holds a call that may fit, but only as an argument of one that cannot. */
function reportsOtherwise(file: GoFile, line: number, likeness: (call: Call) => Likeness): boolean {
  const calls = file.calls.filter((call) => call.line === line);
  const outermost = calls.filter((call) => !calls.some((other) => other.start < call.start && call.start < other.end));
  const last = outermost.at(-1);
  return last !== undefined && likeness(last) === "cannot";
}

function isAnotherTest(file: GoFile, holder: Declaration | undefined, testNames: string[]): boolean {
  if (!holder?.name.startsWith("Test") || holder.name === "TestMain") return false;
  if (testNames.length === 0 || testNames.includes(holder.name)) return false;
  // A package that exports a suite of checks names them so too, with more parameters.
  if (!isTest(holder)) return false;
  // Another test may call it, or hand it to `t.Run`.
  return ![...nodesIn(file.root)].some(
    (node) => node.type === "identifier" && node.parent !== holder.node && textOf(file, node) === holder.name,
  );
}

/** A deferred helper is reported at the line on which its function ends. */
function runsDeferredCheck(file: GoFile, line: number): boolean {
  const holder = declarationAt(file, line);
  const returns = endsFunction(file, line) || nodesOnLine(file, line).some(({ type }) => type === "return_statement");
  if (!holder || !returns) return false;
  return /\bdefer [\w.]{1,80}(?:\(t\b|\.Finish\(|\.Assert)/.test(file.text.slice(holder.start, file.lineStarts[line]));
}

function endsFunction(file: GoFile, line: number): boolean {
  return file.functions.some(({ endLine }) => endLine === line);
}

function linesOf(calls: Call[]): number[] {
  return [...new Set(calls.map((call) => call.line))];
}

function changed(file: GoFile, line: number, expected?: Declaration, ambiguous = false): Fit {
  const outside = expected && (line < expected.line || line > expected.endLine);
  return { verdict: "changed", line: outside ? expected.line : Math.min(line, file.lineStarts.length), ambiguous };
}
