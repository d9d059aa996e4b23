// The messages of assertion libraries and test frameworks. They print only to fail a test, and some name a better line.
import { baseName } from "../../log/text";
import type { Message, SourceLocation } from "../../model";
import { placeIn } from "../stacks/frames";
import { callerOfMock } from "../stacks/mocks";

const FORMS = {
  gotestTools: /^assertion failed:\s|^timeout hit after \d|^polling check failed: /,
  slogtest: /\*\*\* slogtest: log detected at level \w+; TEST FAILURE/,
  quicktest: /^(?:comment:\n(?:.*\n){1,5})?error:\n {2}\S/,
  testifyMock: /^FAIL:\s|^(?:assert: )?mock: (?:Unexpected Method Call|I don't know what|The method has been called)/,
  testifySuite: /^test panicked: /,
  ktesting: /^(?:FATAL )?ERROR: (?:I\d{4} |\n)/,
  gomega:
    /^(?:.*\n){0,2}(?:Expected(?: error:| success, but.*)?|Unexpected error:)\n\s*<|^(?:Timed out|Failed) after \d[\d.]*m?s\./,
  gomock: /^(?:missing|aborting test due to missing) call\(s\)|^Unexpected call to /,
  terraform:
    /^(?:Test)?Step \d+(?:\/\d+)?(?: error|, expected an error)|^Error (?:running post-test destroy|destroying resource!)/,
  leakChecks: /found unexpected goroutines|[Ll]eaked goroutine:|appears to have leaked/,
  testing: /^TempDir RemoveAll cleanup|^panic: .*\ngoroutine \d/,
};
const ANY_FORM = new RegExp(
  Object.values(FORMS)
    .map(({ source }) => source)
    .join("|"),
);
/** testscript ends its transcript so, and the script tests of Go itself begin so. */
const SCRIPT_LINE = /^FAIL: (\S{1,500}\.(?:txtar|txt)):(\d+): /m;
/** shoenig/test starts on a new line, with the line that called it. */
const SHOENIG = /^(\S{1,300}\.go):(\d+): (?=expected )/;

export function hasLibraryForm(text: string): boolean {
  return ANY_FORM.test(text);
}

/** Whether it is of a check that runs when a test ends, whatever ended it: for leaks, unmet mocks or open files. */
export function comesAfterTest(text: string): boolean {
  const start = text.slice(0, 600);
  return (
    /^(?:missing|aborting) |^FAIL:\s(?!\S+:\d)/.test(start) ||
    [FORMS.leakChecks, FORMS.testing, FORMS.testifySuite].some((form) => form.test(start))
  );
}

/** What a library's message says of itself. `startsBelow` where nothing follows the location on its first line. */
export function readLibraryMessage({ text, location }: Message, startsBelow: boolean): Partial<Message> | undefined {
  const script = text.includes("FAIL: ") ? placeOf(SCRIPT_LINE.exec(text)) : undefined;
  if (script) return { location: script };

  // Given the test, a mock reports on a line of testify's or of its own.
  const mockCaller = /^mock\.go$/.test(baseName(location?.file ?? "")) && callerOfMock(text);
  if (mockCaller) return { location: mockCaller };

  // Without its header, gocheck's report looks like a message that begins with the line of source.
  const rows = startsBelow && /^[^(\n]*\(.*\n(?:.*\n){0,5}?(?=\.\.\. (?:obtained|value|error|Error)\b)/.exec(text);
  if (rows) return { text: text.slice(rows[0].length) };

  const shoenig = startsBelow ? SHOENIG.exec(text) : null;
  const caller = placeOf(shoenig);
  if (shoenig && caller) {
    // Early releases did not call `t.Helper`, so the testing package names the library's own file.
    const inLibrary = !location || /^(?:assert|interface|invocations|must|test)\.go$/.test(baseName(location.file));
    return { text: text.slice(shoenig[0].length), location: inLibrary ? caller : location };
  }

  // quicktest and old Gomega print full paths, and their old releases are reported in their own files.
  const isOldGomega = location?.file.endsWith("testing_t_support.go");
  if (!isOldGomega && !(text.includes("\nstack:\n") && FORMS.quicktest.test(text))) return undefined;
  const trace = text.split("\n").flatMap((line) => placeIn(line) ?? []);
  const inLibrary = isOldGomega || /^(?:quicktest|report)\.go$/.test(baseName(location?.file ?? ""));
  return trace.length > 0 ? { trace, location: inLibrary ? trace[0] : location } : {};
}

/** A helper that does not call `t.Helper`, such as Consul's `retry`, may put the test's line before the words. */
export function relayedFromTest({ text, location }: Message): Partial<Message> | undefined {
  const prefix = location?.file.endsWith("_test.go") ? null : /^(\S{1,300}_test\.go):(\d+): /.exec(text);
  return prefix ? { text: text.slice(prefix[0].length), location: placeOf(prefix) } : undefined;
}

function placeOf(match: RegExpExecArray | null): SourceLocation | undefined {
  return match?.[1] ? { file: match[1], line: Number(match[2]) } : undefined;
}
