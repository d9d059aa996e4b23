// Evidence that a line which fits is the one that the log means. After a file has shifted, a neighbour may fit too.
import type { Clue } from "./clue";
import { callsInside, callsRunBy, fitLine, linesOf, reportableCalls, testOf } from "./fit";
import { declarationAt, type GoFile, lineAt } from "./goFile";
import { Judge, Likeness } from "./likeness";
import { fieldOf } from "./syntax";

/** `witnesses` are the failure's other places in the same file. */
export function isConfirmed(file: GoFile, clue: Clue, witnesses: Clue[] = []): boolean {
  if (isOnlyFit(file, clue)) return true;
  // Lines added above this one would have moved a witness below it too.
  const holder = declarationAt(file, clue.line);
  const near = witnesses.filter(({ line }) => line > clue.line || (holder && line >= holder.line));
  return (
    near.some((witness) => isOnlyFit(file, witness)) &&
    [clue, ...near].every((each) => fitLine(file, each).verdict === "fits")
  );
}

/** Whether no other line could have left this clue. */
function isOnlyFit(file: GoFile, clue: Clue): boolean {
  const { line, func, message } = clue;
  if (fitLine(file, clue).verdict !== "fits") return false;
  const lines = func ? linesOfFrame(file, clue) : message === undefined ? [] : linesOfMessage(file, clue, message);
  return lines.length === 1 && lines[0] === line;
}

function linesOfFrame(file: GoFile, { line, callee }: Clue): number[] {
  const holder = declarationAt(file, line);
  if (!holder) return [];
  const calling = linesOf(callsInside(file.calls, holder).filter(({ name }) => name === callee));
  if (calling.length > 0) return calling;
  // A function of one statement leaves no choice.
  const statements = fieldOf(holder.node, "body")?.children[0]?.children ?? [];
  return statements
    .flatMap(({ start, end }) => [lineAt(file, start), lineAt(file, end - 1)])
    .filter((at, index, all) => at !== all[index - 1]);
}

function linesOfMessage(file: GoFile, clue: Clue, message: string): number[] {
  const judge = new Judge({ ...clue, message });
  const here = judge.best(file.calls.filter((call) => call.line === clue.line)).likeness;
  const least = here >= Likeness.Asserts ? Math.min(here, Likeness.Says) : Likeness.May;
  const test = testOf(file, clue);
  const calls = reportableCalls(file, clue);
  const inTest = test && test === declarationAt(file, clue.line);
  const rivals = (inTest ? callsRunBy(file, calls, test) : calls).filter((call) => judge.likenessOf(call) >= least);
  // Outside the test itself, a call without any of the message's words may belong to any other test.
  return here >= Likeness.Asserts || (inTest && here > Likeness.Cannot) ? linesOf(rivals) : [];
}
