// A unified diff: Kubernetes' diff.Diff, gotest.tools' Equal, testify's `Diff:`, the diff command.
//   --- want
//   +++ got
//   @@ -19,3 +19,3 @@
//      "attempt": 1,
//   -  "result": "Complete"
//   +  "result": "Failed"
import type { Comparison } from "../comparison";
import { legendIn } from "../legend";
import { alignHunks, type Hunk } from "../parts/hunks";
import { oriented, rawOf, type SignedLine, sideOf, signLines } from "../parts/signedLines";
import { fileHeaderIn } from "./signedDiff";

const RANGE = /@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const DRAWN_SPACE: Record<string, string> = { "·": " ", "▷": "\t", "↵": "\r", "▽": "\v", "↓": "\f" };

export function readUnified(message: string): Comparison[] | undefined {
  const start = message.search(RANGE);
  if (start < 0) return undefined;
  const header = message.slice(0, start);
  const named = fileHeaderIn(header.split("\n"))?.legend;
  const said = legendIn(header.replace(/^\s{0,40}(?:---|\+\+\+) .*$/gm, ""));
  const legend = said.labels && !named?.swapped ? said : (named ?? said);
  const hunks = hunksIn(message.slice(start)).map(({ lines, starts, isShort }) => ({
    isShort,
    lines: oriented(header.includes("assertion failed") ? withRealSpaces(lines) : lines, legend),
    starts: legend.swapped && starts ? { a: starts.b, b: starts.a } : starts,
  }));
  if (hunks.length === 0) return undefined;
  const raw = rawOf(hunks.flatMap(({ lines }, index) => (index === 0 ? lines : [{ sign: " ", text: " …" }, ...lines])));
  return [{ format: "unified", labels: legend.labels, root: alignHunks(hunks), raw }];
}

export function hunksIn(text: string): Hunk[] {
  const hunks: { range: RegExpExecArray; lines: string[] }[] = [];
  for (const line of text.split("\n")) {
    const range = /^\s*@@ /.test(line) ? RANGE.exec(line) : null;
    if (range) hunks.push({ range, lines: [] });
    else if (!line.trimStart().startsWith("\\ No newline")) hunks.at(-1)?.lines.push(line);
  }
  return hunks
    .map(({ range: [, startA, countA = "1", startB, countB = "1"], lines }) => ({
      isShort: sideOf(signLines(lines), "+").length < Number(countB),
      lines: counted(signLines(lines), Number(countA), Number(countB)),
      starts: { a: Math.max(Number(startA), 1), b: Math.max(Number(startB), 1) },
    }))
    .filter(({ lines }) => lines.some((line) => line.sign !== " "));
}

/** Takes as many lines as the `@@` header says. What follows them is the test's own text. */
function counted(lines: SignedLine[], countA: number, countB: number): SignedLine[] {
  const isEmpty = (line: SignedLine): boolean => line.sign === " " && line.text.trim() === "";
  const doubled = lines.length > 3 && lines.every((line, index) => index % 2 === 1 || isEmpty(line));
  const own = doubled ? lines.filter((_, index) => index % 2 === 1) : lines;
  let [leftA, leftB] = [countA, countB];
  const end = own.findIndex(({ sign }) => {
    // A pasted hunk may have been edited, so a signed line counts even past the range.
    if (leftA <= 0 && leftB <= 0 && sign === " ") return true;
    leftA -= Number(sign !== "+");
    leftB -= Number(sign !== "-");
    return false;
  });
  return end < 0 ? own : own.slice(0, end);
}

/** gotest.tools draws all white space where only white space differs. */
function withRealSpaces(lines: SignedLine[]): SignedLine[] {
  if (lines.some(({ text }) => /[ \t]/.test(text.trim()))) return lines;
  return lines.map(({ sign, text }) => ({ sign, text: text.replace(/[·▷↵▽↓]/g, (mark) => DRAWN_SPACE[mark] ?? mark) }));
}
