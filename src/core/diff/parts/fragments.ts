// A hunk of bracketed text becomes a value once it has an opener for each container that it only closes.

import { indentOf, isBlank } from "../../values/lines";
import { MAX_DEPTH, type Value } from "../../values/model";
import { parseGoLiteral } from "../../values/syntaxes/goLiteral";
import { HEX_ROW, parseSpewDump, UNKNOWN_ENTRIES, UNKNOWN_OPENER } from "../../values/syntaxes/spewDump";
import { hasLostIndentation, type Sign, type SignedLine, sideOf, textOf } from "./signedLines";

export interface Fragment {
  a: Value;
  b: Value;
  /** How many steps below the root they lie, if the text is indented by one space a level. */
  depth: number;
}

const SPEW_LINE = /^(?:\w+: )?\([^\n]{1,300}?\)[ (]/;
const LOOKS_BRACKETED = /[,{[]$|^[}\]]|^"[^"]*": /;

export function readFragment(hunk: readonly SignedLine[], atStart: boolean): Fragment | undefined {
  const lines = withWholeElements(hunk.filter(({ text }) => !isBlank(text)));
  const texts = lines.map(({ text }) => text.trim());
  const isSpew = texts.some((text) => SPEW_LINE.test(text) || HEX_ROW.test(text));
  if (!isSpew && !texts.some((text) => LOOKS_BRACKETED.test(text))) return undefined;

  const [closedA, closedB] = [unopened(sideOf(lines, "-")), unopened(sideOf(lines, "+"))];
  const closers = closedA.length >= closedB.length ? closedA : closedB;
  if (closers.length > MAX_DEPTH) return undefined;
  const outermost = lines.findLast((line) => stepOf(line) < 0);
  // Only the closer of the whole value is not indented, and has no comma.
  const closesRoot =
    closers.length > 0 && /^[}\])]+$/.test(outermost?.text ?? "") && depthOf(lines, closers.length) <= 0;
  const brackets = atStart ? [] : [...(closesRoot ? [] : ["}"]), ...closers.toReversed()];
  const openers = brackets.map(
    (closer) => `${isSpew ? UNKNOWN_OPENER : closer === "]" ? "[" : "{"}\n${UNKNOWN_ENTRIES}\n`,
  );
  const parse = (sign: Sign): Value | undefined =>
    (isSpew ? parseSpewDump : parseGoLiteral)(`${openers.join("")}${textOf(sideOf(lines, sign)).trimStart()}\n`);
  const a = parse("-");
  const b = a && parse("+");
  if (a && b) agreeOnKinds(a, b, brackets.length);
  const leastDepth = hasLostIndentation(lines) && !closesRoot ? 1 : 0;
  return a && b && { a, b, depth: atStart ? 0 : Math.max(leastDepth, depthOf(lines, brackets.length)) };
}

/** A brace that we added to balance the hunk stands for a list, unless either side shows a key inside it. */
function agreeOnKinds(a: Value | undefined, b: Value | undefined, levels: number): void {
  if (!a || !b || levels === 0) return;
  if (a.kind === "list" && b.kind !== "list") a.kind = b.kind;
  else if (b.kind === "list") b.kind = a.kind;
  agreeOnKinds(a.children[1], b.children[1], levels - 1);
}

/** +1 for a line that opens a container, -1 for one that closes it. */
function stepOf({ text }: SignedLine): number {
  const line = text.trim();
  return Number(/[{[]$/.test(line)) - Number(/^[}\]]/.test(line));
}

/** The closing brackets whose openers lie before the hunk, innermost first. */
function unopened(lines: readonly SignedLine[]): string[] {
  const closers: string[] = [];
  let depth = 0;
  for (const line of lines) {
    depth += stepOf(line);
    if (depth < -closers.length) closers.push(line.text.trim().charAt(0));
  }
  return closers;
}

/** By the first signed line, since the sign protects its indentation where other lines have lost theirs. */
function depthOf(lines: readonly SignedLine[], openers: number): number {
  let nesting = openers;
  for (const line of lines) {
    const step = stepOf(line);
    if (line.sign !== " ") return indentOf(line.text.replaceAll("\t", "    ")) - nesting - Math.min(step, 0);
    nesting += step;
  }
  return 0;
}

/**
 * A diff of lines may remove the end of one element and the start of the next, where their lines are alike.
 * Turning such a run round gives the element that was really removed or added.
 */
function withWholeElements(lines: readonly SignedLine[]): SignedLine[] {
  const result: SignedLine[] = [];
  for (let at = 0; at < lines.length; ) {
    let end = at;
    while (end < lines.length && lines[end]?.sign !== " ") end++;
    if (end === at) {
      result.push(lines[at++] as SignedLine);
      continue;
    }
    const run = lines.slice(at, end);
    const turn = run.every(({ sign }) => sign === run[0]?.sign) ? turningPoint(run) : 0;
    const [tail, head] = [run.slice(0, turn), run.slice(turn)];
    const asContext = (part: SignedLine[]): SignedLine[] => part.map(({ text }) => ({ sign: " ", text }));
    const [before, after] = [result.slice(-head.length), lines.slice(end, end + tail.length)];
    let replacement = run;
    if (turn > 0 && before.length > 0 && repeats(before, head.slice(-before.length))) {
      result.length -= before.length;
      replacement = [...head, ...tail, ...asContext(head)];
    } else if (turn > 0 && after.length > 0 && repeats(after, tail)) {
      end += after.length;
      replacement = [...asContext(tail), ...head, ...tail];
    }
    for (const line of replacement) result.push(line);
    at = end;
  }
  return result;
}

/** After how many lines a run that closes before it opens is shallowest; 0 for any other run. */
function turningPoint(run: readonly SignedLine[]): number {
  let [depth, lowest, point] = [0, 0, 0];
  run.forEach((line, index) => {
    depth += stepOf(line);
    if (depth < lowest) [lowest, point] = [depth, index + 1];
  });
  return depth === 0 ? point : 0;
}

function repeats(context: readonly SignedLine[], run: readonly SignedLine[]): boolean {
  const content = (line: SignedLine | undefined): string | undefined => line?.text.trim().replace(/,$/, "");
  return context.every((line, index) => line.sign === " " && content(line) === content(run[index]));
}
