// Follow This Name: where a line mentions an object, a namespace or a UID.

export interface Mention {
  /** UTF-16 columns, the end excluded. */
  start: number;
  end: number;
}

const NAME_PART = /[\p{L}\p{N}_-]/u;
const MAX_NAME_LENGTH = 512;

/** Finds `name` whole: `web-1` is in `default/web-1` and `"web-1"`, but not in `web-10` or `old-web-1`. */
export function mentionsOf(name: string): (line: string) => Mention[] {
  const wanted = name.trim().replace(/^(["'`])(.*)\1$/, "$2");
  return (line) => {
    const found: Mention[] = [];
    if (wanted === "") return found;
    for (let start = line.indexOf(wanted); start >= 0; ) {
      const end = start + wanted.length;
      const whole = !continuesBefore(line, start) && !NAME_PART.test(line.charAt(end));
      if (whole) found.push({ start, end });
      start = line.indexOf(wanted, end);
    }
    return found;
  };
}

function continuesBefore(line: string, start: number): boolean {
  if (!NAME_PART.test(line.charAt(start - 1))) return false;
  // The last letter of a colour code or of an escape is no part of a name.
  return !/(?:\x1b\[[\d;]*m|\\[nt]|\\u00\w\w|%2[2F])$/.test(line.slice(Math.max(0, start - 24), start));
}

/** The name under a cursor with no selection. */
export function nameAt(line: string, column: number): string | undefined {
  const isPart = (at: number): boolean => NAME_PART.test(line.charAt(at)) || line.charAt(at) === ".";
  let start = column;
  let end = column;
  while (column - start < MAX_NAME_LENGTH && isPart(start - 1)) start--;
  while (end - column < MAX_NAME_LENGTH && isPart(end)) end++;
  return line.slice(start, end).replace(/^[.-]+|[.-]+$/g, "") || undefined;
}
