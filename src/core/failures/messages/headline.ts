// A message in one line. Libraries open with a word such as `Expected`, and give the reason further down.
import { clip } from "../../text/plainText";
import { undoEscapes } from "../../values/quotes";
import { E2E_STAMP } from "../formats/loggers";

const LONGEST = 240;
const LONGEST_VALUE = 80;
const READ_OF_MESSAGE = 20_000;
const STAMP = new RegExp(`^${E2E_STAMP}(?:FAIL: )?`);

/** Each gives the words of its library's message, or nothing for any other message. */
const READERS: ((text: string) => string | undefined)[] = [
  gomock,
  testifyMock,
  script,
  icmd,
  terraform,
  prometheus,
  shoenig,
  convey,
  gocheck,
  quicktest,
  gomega,
  testify,
  namedDiff,
];

export function headlineOf(message: string): string {
  return libraryHeadlineOf(message) ?? withBothEnds(opening(bodyOf(message)));
}

/** Undefined for a message that the test worded itself. */
export function libraryHeadlineOf(message: string): string | undefined {
  const text = bodyOf(message);
  for (const read of READERS) {
    const words = read(text);
    if (words) return withBothEnds(words);
  }
  return undefined;
}

/** Helpers from before `t.Helper`, such as Thanos' testutil, print the caller's line before their words. */
export function withoutOwnPlace(message: string): string {
  return message.replace(/^\S{1,300}_test\.go:\d+:\s+(?=\S)/, "");
}

function bodyOf(message: string): string {
  return withoutOwnPlace(message.slice(0, READ_OF_MESSAGE).trim()).replace(STAMP, "");
}

/** A wrapped error starts with what was tried, and ends with why it failed. */
function withBothEnds(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const end = line.slice(-LONGEST_VALUE).replace(/^[\udc00-\udfff]/, "");
  return line.length > LONGEST ? `${clip(line, LONGEST - LONGEST_VALUE - 1)} ${end}` : line;
}

function squeeze(text: string, limit: number): string {
  return clip(text.replace(/\s+/g, " ").trim(), limit);
}

/** The first line, and the next ones for as long as it only announces them. */
function opening(text: string): string {
  const lines = text.split("\n", 40).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const announces = (line: string): boolean => /[:=,([{]\s*$|^\s*\S+(?: [a-zA-Z]+\.?)?\s*$/.test(line);
  const last = lines.findIndex((line) => !announces(line));
  // After `want:` and its value, `got:` is still to come.
  const isPair = /^\s*(?:got|want|have|expected|actual)\b/i.test(lines[last + 1] ?? "");
  return lines.slice(0, last < 0 ? undefined : last + (isPair ? 3 : 1)).join(" ") || text;
}

/** A diff under `--- want` and `+++ got`, as gotest.tools prints it. Its first changed lines say more than its header. */
function namedDiff(text: string): string | undefined {
  const [header, lead = "", a, b] = /^(?:(.*:) *\n\s*)?--- (.*)\n\s*\+\+\+ (.*)\n/.exec(text) ?? [];
  if (!header) return undefined;
  const body = text.slice(header.length);
  const changes = [/^ {0,40}-(?!: ).*/m, /^ {0,40}\+(?!: ).*/m].flatMap((side) => {
    const line = side.exec(body)?.[0];
    return line ? squeeze(line, LONGEST_VALUE) : [];
  });
  return changes.length > 0 ? `${lead} ${a} and ${b} differ: ${changes.join(" ")}` : undefined;
}

function gomock(text: string): string | undefined {
  const [, method, reason] = /^Unexpected call to \*?(?:\w+\.)?(\w+\.\w+)\(.*? because:\s*(.*)/s.exec(text) ?? [];
  if (!reason) return /^missing call\(s\) to /.test(text) ? text.replace(/ \S+\.go:\d+$/gm, "") : undefined;
  return `Unexpected call to ${method}: ${reason.replace(/^[Ee]xpected call at \S+ /gm, "the expected call ")}`;
}

function testifyMock(text: string): string | undefined {
  if (!/^(?:assert: )?mock: /.test(text)) return undefined;
  const method = /^\s*([\w.]+)\(.*\)$/m.exec(text)?.[1];
  const argument = /^(?:\s|Diff:)*(\d+): FAIL: +(.*)/m.exec(text);
  if (argument) return `Unexpected call to the mock's ${method}: argument ${argument[1]}: ${argument[2]}`;
  const surplus = /has been called over \d+ times/.exec(text)?.[0];
  return method && `Unexpected call to the mock's ${method}: ${surplus ? `it ${surplus}` : "no such call was set up"}`;
}

/** testscript prints the whole transcript first. */
function script(text: string): string | undefined {
  const [, command, reason] = /^> (.*)\n(?:(?!> ).*\n)*?FAIL: \S+:\d+: (.*)/m.exec(text) ?? [];
  if (!reason) return /^FAIL: \S+\.txt(?:ar)?:\d+: (.*)/m.exec(text)?.[1] ?? lastCommandOf(text);
  return /^unexpected command/.test(reason) ? `${reason}: ${command}` : reason;
}

/** A script stops at the command that fails, which a transcript shows even where its end was cut off. */
function lastCommandOf(transcript: string): string | undefined {
  const isScript = /^(?:WORK=|# .* \(\d+\.\d{3}s\)$)/m.test(transcript);
  return isScript ? transcript.match(/^> .+/gm)?.at(-1) : undefined;
}

/** gotest.tools prints the command and all of its output first. */
function icmd(text: string): string | undefined {
  const [, command, failures] = /^Command: +(.*)\nExitCode: [\s\S]*\nFailures:\n([\s\S]+)/m.exec(text) ?? [];
  return command && `${failures?.trim().replaceAll("\n", "; ")}: ${command}`;
}

/** The step's line often ends in `exit status 1`, and the provider's own error comes below. */
function terraform(text: string): string | undefined {
  const step = /^(?:(?:Test)?Step \d+(?:\/\d+)?\b|Error (?:destroying resource|running post-test destroy))/.exec(
    text,
  )?.[0];
  const error = step && /\n\s*(?:Error: |\* )(.+)/.exec(text)?.[1];
  return error && `${step}: ${error}`;
}

/** Its testutil prints all the metrics, with `-` before a sample that was gathered and `+` before one that was wanted. */
function prometheus(text: string): string | undefined {
  // A sign or a quote further up belongs to some other diff, whose sides may be the other way round.
  if (!/^[^-+"`]*[-+]?# HELP \S/.test(text)) return undefined;
  const [got, want] = [/^-([^#\s].*)/m, /^\+([^#\s].*)/m].map((sample) => sample.exec(text)?.[1]);
  if (!got && !want) return undefined;
  const shown = (sample = "nothing"): string => squeeze(sample, LONGEST_VALUE);
  return `Metrics differ: got ${shown(got)}, want ${shown(want)}`;
}

function shoenig(text: string): string | undefined {
  const [first, ...rest] = text.split("\n", 20);
  const details = rest.filter((line) => line.startsWith("↪ ") && !line.endsWith("↷")).map((line) => line.slice(2));
  // The test's own words for the failure, from `must.Sprint` and its kin.
  const remark = /^↪ PostScript \| (?:annotation|function) ↷\n\s*(\S.*)/m.exec(text)?.[1];
  if (details.length === 0 && !remark) return undefined;
  const words = details.length > 0 ? `${first}: ${details.join(", ")}` : (first ?? "");
  return remark ? withRemark(words, remark) : words;
}

function convey(text: string): string | undefined {
  const [, expected, actual = ""] = /^Expected: (.*)\nActual: (.*)/.exec(text) ?? [];
  return expected && `Expected ${squeeze(expected, LONGEST_VALUE)}, actual ${squeeze(actual, LONGEST_VALUE)}`;
}

function gocheck(text: string): string | undefined {
  if (!text.startsWith("... ")) return undefined;
  const rows = text.split(/^\.\.\. (?=\S)/m).filter((row) => row !== "" && !row.startsWith("Difference:"));
  return rows
    .map((row) => squeeze(row.replace(/^Error: |^\.\.\./gm, ""), rows.length > 1 ? LONGEST_VALUE : LONGEST))
    .join(", ");
}

function quicktest(text: string): string | undefined {
  if (!/^error:\n {2}\S/m.test(text)) return undefined;
  const sections = [...text.matchAll(/^(\S[^:\n]{0,40}):\n((?: {2}.*\n?)+)/gm)];
  return sections
    .filter(([, key = ""]) => key !== "stack" && !key.includes("diff"))
    .map(
      ([, key, value = ""]) => (key === "error" || key === "comment" ? "" : `${key} `) + squeeze(value, LONGEST_VALUE),
    )
    .join("; ");
}

function gomega(printed: string): string | undefined {
  // A paste may have lost the values' indentation, and Markdown their types, which it takes for HTML.
  const text = printed.replace(/^(?=<.{1,300}>: ?)/gm, "    ").replace(/^ *(?=: \S)/gm, "    <?>");
  const hasValues =
    /^\s+<.{1,300}>: ?/m.test(text) && /^ *(?:Expected|Unexpected error)|returned the following error:$/m.test(text);
  const [, waited, reason] = /^((?:Timed out|Failed) after [\d.]+m?s\.)\n(.*)/s.exec(text) ?? [];
  const words = (reason ?? text).replace(/^ *The function passed to \w+ failed at \S+ with:\n/m, "");
  const [, actual, matcher] = (!hasValues && /^Expected\n(.*?)\n((?:not )?to .*)/s.exec(words)) || [];
  if (actual) return `${waited ?? ""} Expected ${squeeze(actual, LONGEST_VALUE)} ${matcher}`;
  if (!hasValues) return waited && `${waited} ${opening(words)}`;
  const values = words
    .replace(
      /\n([ \t]+)<(.{1,300}?)>: ?(.*(?:\n\1.*)*)/g,
      (_, _indent, type: string, value: string) => ` ${gomegaValue(type, value)}`,
    )
    .replace(/\n *(?:not to have )?occurred$/m, "");
  return `${waited ?? ""} ${values}`;
}

/** An error is printed as its text and then its structure; before Gomega 1.27, the other way round. */
function gomegaValue(type: string, value: string): string {
  const isError = value.startsWith("\n") || /err/i.test(type);
  const words = isError
    ? value.replace(/^\{\n[\s\S]*?\n[ \t]{0,6}\}\n|^\{.*\}\n|\n[ \t]+\{(?:.*\}|\n[\s\S]*)$/g, "")
    : value;
  const plain = /^\{\s*(?:s|msg): "(.*)",?\s*(?:\}|err: )/.exec(words)?.[1];
  // Where the error's own text was cut off, that of a Kubernetes status stands in its structure.
  const status = /^\{\s*ErrStatus: \{.*?\bMessage: "((?:[^"\\]|\\.)+)"/s.exec(words)?.[1];
  return isError ? withBothEnds(plain ?? (status && undoEscapes(status)) ?? words) : squeeze(words, LONGEST_VALUE);
}

function testify(text: string): string | undefined {
  const [error = "", remark] = text.split(/\nMessages: /, 2);
  const pair =
    /^(.*?):? *\n\s*expected: (.*)\n\s*(?:actual|received)\s*: (.*)/.exec(error) ??
    /^(Not equal): (.*) \(expected\)\n\s*!= (.*) \(actual\)/.exec(error);
  if (error.startsWith("elements differ")) {
    const extras = error.split(/\n\s*listA:/, 1)[0]?.replace(/\([^()\n]*\) ?/g, "");
    return extras?.replace("elements differ", "$&:");
  }
  if (!pair && remark === undefined) return undefined;
  const [, lead, expected = "", actual = ""] = pair ?? [];
  const words = pair
    ? `${lead}: expected ${squeeze(expected, LONGEST_VALUE)}, actual ${squeeze(actual, LONGEST_VALUE)}`
    : opening(error);
  return remark ? withRemark(words, remark) : words;
}

function withRemark(words: string, remark: string): string {
  return `${squeeze(words, LONGEST - LONGEST_VALUE)} (${squeeze(remark, LONGEST_VALUE)})`;
}
