import type { GoFile } from "./goFile";

/**
 * A statement as a replay anchors it: by its function (`(*Pool).Submit`) and its text, with white space folded,
 * and `…` for the body of a function literal or the end of a long statement.
 */
export interface Anchor {
  func: string;
  statement: string;
  line: number;
}

/** The nearest line that starts the statement. Where there is none, the function's first line. */
export function findStatement(file: GoFile, { func, statement, line }: Anchor): { line: number; gone: boolean } {
  const names = func.split(/[^\p{L}\p{N}_]+/u);
  const holder = file.declarations.find(
    ({ name, receiver }) => names.includes(name) && (receiver ? names.includes(receiver) : !func.includes(".")),
  );
  const [first, last] = [holder?.line ?? 1, holder?.endLine ?? file.lineStarts.length];
  const lines = file.text
    .slice(file.lineStarts[first - 1], file.lineStarts[last])
    .split("\n")
    .map(withoutSpace);
  const code = lines.join("");
  const [start = "", ...later] = withoutSpace(statement).split("…");
  let nearest: number | undefined;
  let offset = 0;
  for (const [index, text] of lines.entries()) {
    const column = text ? code.slice(offset, offset + text.length - 1 + start.length).indexOf(start) : -1;
    const isCloser = nearest === undefined || Math.abs(first + index - line) < Math.abs(nearest - line);
    if (isCloser && column >= 0 && followInOrder(code, offset + column + start.length, later)) nearest = first + index;
    offset += text.length;
  }
  return nearest
    ? { line: nearest, gone: false }
    : { line: holder?.line ?? Math.min(line, file.lineStarts.length), gone: true };
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, "");

function followInOrder(code: string, from: number, pieces: string[]): boolean {
  let at = from;
  for (const piece of pieces) {
    const found = code.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return true;
}
