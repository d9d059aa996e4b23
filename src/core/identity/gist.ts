// The part of a message that two occurrences of one flake share: its prose, without the values that it prints.
import { collapseSpace, maskVolatile } from "./volatile";

/** Stands before each changed field, after the prose. */
export const FIELD_MARK = "±";

const PROSE_LINES = 6;
const SCANNED_LINES = 400;
const LINE_LENGTH = 600;

const STARTS_DUMP = /^(?:Diff:$|--- |\+\+\+ |@@ |[-+] |[AB]: |goroutine \d|\[Goroutine \d|[{[(]$)/;
const CHANGED_FIELD = /^[-+] ?"?([A-Za-z_][\w./-]{0,80})"?:/;
const QUOTED_NAME = /"[^\s"]{0,100}[-#][^\s"]{0,100}"/g;
const OPENERS = "{[";
const CLOSERS = "}]";

export function gistOf(message: string): string {
  const lines = message
    .split("\n", SCANNED_LINES)
    .map((line) => collapseSpace(line).slice(0, LINE_LENGTH))
    .filter(Boolean);
  const fields = new Set(lines.flatMap((line) => CHANGED_FIELD.exec(line)?.[1] ?? []).map(maskVolatile));
  return [...proseOf(lines), ...[...fields].sort().map((field) => FIELD_MARK + field)].join(" ");
}

function proseOf(lines: string[]): string[] {
  const prose: string[] = [];
  for (const line of lines.slice(0, PROSE_LINES)) {
    if (prose.length > 0 && STARTS_DUMP.test(line)) break;
    const { text, unclosed } = withoutComposites(maskVolatile(line));
    prose.push(text.replace(QUOTED_NAME, '"#"'));
    if (unclosed) break;
  }
  return prose;
}

/** Empties every `{…}` and `[…]`: a list's length and order vary from run to run. A leading `[tag]` stays. */
function withoutComposites(line: string): { text: string; unclosed: boolean } {
  let text = /^\[[\w -]{1,40}\]/.exec(line)?.[0] ?? "";
  let depth = 0;
  for (const character of line.slice(text.length)) {
    if (CLOSERS.includes(character) && depth > 0) depth--;
    if (depth === 0) text += character;
    if (OPENERS.includes(character)) depth++;
  }
  return { text, unclosed: depth > 0 };
}
