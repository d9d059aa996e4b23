// The part of a message that two occurrences of one flake share: its prose, without the values that it prints.
import { headlineOf } from "../failures/messages/headline";
import { collapseSpace, maskVolatile } from "./volatile";
import { mayBeName, tellsOfTrouble } from "./words";

/** In a gist, the prose is followed by the field names on a diff's `+` and `-` lines, each behind this mark. */
const FIELD_MARK = "±";

const PROSE_LINES = 6;
const SCANNED_LINES = 400;
const LINE_LENGTH = 600;

const STARTS_DUMP = /^(?:Diff:$|--- |\+\+\+ |@@ |[-+] |[AB]: |goroutine \d|\[Goroutine \d|[{[(]$)/;
const CHANGED_FIELD = /^[-+] ?"?([A-Za-z_][\w./-]{0,80})"?:/;
const QUOTED_NAME = /"[^\s"]{0,100}[-#][^\s"]{0,100}"/g;
const QUOTED_WORD = /(?<!\w)(["'`])[^\s"'`]{1,200}\1(?!\w)/g;
/** `errors.errorString`, `fmt.wrapError` and Kubernetes' `StatusError`, as Gomega dumps them. */
const ERROR_FIELD =
  /^(?:Unexpected error:|Expected success, but got an error:)\n.*\{\n[\s\S]{0,2000}?\b(?:s|msg|Message): "(.+)"/m;
/** Kubernetes' aggregate of errors, or a slice of them, where it ends a line. */
const LIST = /(?:^|: )\[([^[\]{}]{1,2000})\]\s*$/;
const SCRIPT_FAILURE = /^FAIL: \S+:\d+: /m;
/** Numbers that say which error it is. Of an HTTP status only the class counts: one outage gives 502 and 503. */
const ERROR_CODE =
  /\b(?:exit (?:status|code):? \d{1,3}\b|errno[ =]\d{1,5}\b|SQLSTATE \w{5}\b|Error \d{4}(?= \(\w{5}\):?|:)|(?:[Ss]tatus(?: code)?|HTTP):? [45](?=\d\d\b(?!,? (?:want|expected|but))))/g;
/** The error in a response's body, in a struct that `%+v` printed, or in one quoted word. */
const ENCLOSED_ERROR =
  /[{,] ?"error": ?"((?:[^"\\\n]|\\.){1,300})"|[{ ](?:Code|Reason):([A-Z][A-Za-z]{2,40})(?=[ }])|\berror:? "([A-Za-z]{2,40})"/g;
const COMPARES = /\b(?:want|expected)/i;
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

export function partsOfGist(gist: string): { prose: string; fields: string[] } {
  const [prose = "", ...fields] = gist.split(` ${FIELD_MARK}`);
  return { prose, fields };
}

/** Masks each quoted word, which is the name of some object, and the value that the test got. */
export function withoutNames(gist: string, got?: string): string {
  const masked = gist.replace(QUOTED_WORD, "$1#$1");
  return got && mayBeName(got) ? masked.replace(/\p{L}+/gu, (word) => (word === got ? "#" : word)) : masked;
}

/** The errors that the gist drops along with values: a status code, or one in a dump, a list or a script's output. */
export function errorBeyondGist(message: string): string | undefined {
  const [first = ""] = message.split("\n", PROSE_LINES).filter((line) => line.includes("["));
  const listed =
    LIST.exec(first)?.[1]
      ?.split(", ")
      .filter((item) => item.includes(" ") && tellsOfTrouble(item)) ?? [];
  const found = [
    ERROR_FIELD.exec(message)?.[1]?.replaceAll('\\"', '"'),
    SCRIPT_FAILURE.test(message) && headlineOf(message),
  ];
  const errors = [...found, ...listed].flatMap((error) => (error ? withoutNames(gistOf(error)) : []));
  return [...new Set([...errors, ...errorsInHeadOf(message)])].sort().join(", ") || undefined;
}

/** A comparison's values are left out: what the test got varies. */
function errorsInHeadOf(message: string): string[] {
  const head = message.split("\n", 1)[0]?.slice(0, LINE_LENGTH) ?? "";
  const enclosed = COMPARES.test(head.replace(/unexpected/gi, "")) ? [] : [...head.matchAll(ENCLOSED_ERROR)];
  return [
    ...(head.match(ERROR_CODE) ?? []),
    ...enclosed.map(([, text, code, word]) => withoutNames(gistOf(text ?? code ?? word ?? ""))),
  ];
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
