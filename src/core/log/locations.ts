import type { SourceLocation } from "../model";

export interface PrintedLocation {
  location: SourceLocation;
  /** UTF-16 columns, the end excluded. */
  start: number;
  end: number;
}

const FILE_END = /\.go:(\d{1,7})(?!\d)/g;
const PATH_CHARACTER = /[\p{L}\p{N}\p{M}_./\\@+~!$%-]/u;
const LONGEST_PATH = 400;
const OPEN_COLOUR_CODE = /(?:\x1b|\\u001b)\[[\d;]*$/;

/** Each `file.go:N` in a line as saved, which may be coloured or lie inside a JSON string. */
export function locationsIn(line: string): PrintedLocation[] {
  const found: PrintedLocation[] = [];
  if (!line.includes(".go:")) return found;
  for (const match of line.matchAll(FILE_END)) {
    const start = startOfPath(line, match.index, Math.max(found.at(-1)?.end ?? 0, match.index - LONGEST_PATH));
    const file = `${line.slice(start, match.index)}.go`.replaceAll("\\\\", "\\");
    // `go test` generates this file and deletes it again.
    if (start === match.index || file.endsWith("_testmain.go")) continue;
    found.push({ location: { file, line: Number(match[1]) }, start, end: match.index + match[0].length });
  }
  return found;
}

function startOfPath(line: string, end: number, limit: number): number {
  let start = end;
  while (start > limit && PATH_CHARACTER.test(line.charAt(start - 1))) start--;
  const path = line.slice(start, end);
  const before = line.slice(Math.max(0, start - 24), start);

  if (/^[/\\]/.test(path) && /(?:^|\W|\\[nt])[A-Za-z]:$/.test(before)) return start - 2;
  if (OPEN_COLOUR_CODE.test(before)) return start + (/^\d*m(?:\\[nt])*/.exec(path)?.[0].length ?? 0);
  // An escaped tab or line end, unless it is a Windows separator, as in `pkg\tree.go`.
  const isEscaped = path.includes("/") || path.startsWith("\\") || path.includes("\\n\\t");
  return start + ((isEscaped && /^.*(?<!\\)\\[nt]/.exec(path)?.[0].length) || 0);
}
