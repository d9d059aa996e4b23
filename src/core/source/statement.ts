import type { GoFile } from "./goFile";

/** A statement as a replay anchors it: by its function (`(*Pool).Submit`) and its text, with white space folded. */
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
  const wanted = statement.replace(/\s+/g, "");
  let nearest: number | undefined;
  for (let at = holder?.line ?? 1; at <= (holder?.endLine ?? file.lineStarts.length); at++) {
    const text = file.text.slice(file.lineStarts[at - 1], file.lineStarts[at]).replace(/\s+/g, "");
    const continues = /[({,.]$/.test(text) && text.length > 2 && wanted.startsWith(text);
    const isCloser = nearest === undefined || Math.abs(at - line) < Math.abs(nearest - line);
    if ((text.includes(wanted) || continues) && isCloser) nearest = at;
  }
  return nearest
    ? { line: nearest, gone: false }
    : { line: holder?.line ?? Math.min(line, file.lineStarts.length), gone: true };
}
