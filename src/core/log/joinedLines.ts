// Markdown shows an unfenced log as one paragraph, so a copy of the page has all of its lines in one.

const JOINED = /^(?:=== RUN {1,3}\S+ +(?:=== |--- |[\w-]+\.go:\d)|--- FAIL: \S+ \([\d.]+s\) +(?:--- |[\w-]+\.go:\d))/;
const LINE_START =
  / (?==== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS|SKIP): |[\w-]{1,100}_test\.go:\d+: |FAIL(?:$| FAIL| exit status |\s+\S{1,300}\s+\d+\.\d+s))|(?<=\ds\)) (?=[\w-]{1,100}\.go:\d+: )|(?<= FAIL) (?=exit status )/;
const MESSAGE = /^[\w-]+\.go:\d+: /;

/** The lines that `text` was made of, or nothing for an ordinary line. */
export function splitJoinedLines(text: string): string[] | undefined {
  if ((text[0] !== "-" && text[0] !== "=") || !JOINED.test(text)) return undefined;
  return text.split(LINE_START).map((part) => (MESSAGE.test(part) ? `    ${part.trim()}` : part.trim()));
}
