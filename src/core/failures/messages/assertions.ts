// Turns a failed test's messages into its failures: an assertion, a leak, a caught panic.
import { baseName } from "../../log/text";
import type { Failure, Message } from "../../model";
import type { FailedTest } from "../scan/process";
import { bareFailure } from "../settle/findings";
import { NO_MESSAGE } from "../settle/halves";
import { isLibraryPath, topUserFrame } from "../stacks/frames";
import { belowPanic, framesOf, goroutinesIn, rankGoroutines } from "../stacks/goroutines";
import { placeOfPanic } from "../stacks/mocks";
import { plainMessage } from "./messages";
import { type Evidence, FAILED_ITS_PARENT, markFailures } from "./ranking";

const LEAK =
  /found unexpected goroutines|^(?:leaktest: )?[Ll]eaked goroutine|appears to have leaked|^Expected not to leak \d|^(?:Unexpected|Too many) goroutines running after/m;
/** As testify's suites and the fuzzer report one. */
const CAUGHT_PANIC = /^test panicked: |^panic: (?=.*\ngoroutine \d)/;
/** How the testing package's own complaints begin. Their line, in its `testing.go`, is of no use to anyone. */
const TESTING_PACKAGE_SAYS = /^(?:TempDir |Chdir|ArtifactDir|test executed panic|race detected|cannot (?:use|set) )/;
/** A result further than this many lines from its test's messages is not shown as part of them. */
const NEAR = 3;

export function isLeakReport(text: string): boolean {
  return LEAK.test(text.slice(0, 600));
}

/** A leak report's first line, with its goroutines grouped and the place where the first of them waits. */
export function asLeak(failure: Failure, reports: Message[]): Failure {
  const [first] = reports;
  const text = reports.map((report) => report.text).join("\n");
  const groups = goroutinesIn(text, first?.logLine ?? failure.logLine, reports.at(-1)?.endLogLine ?? failure.logLine);
  const goroutines = rankGoroutines(groups, failure.test);
  const frame = goroutines[0] && topUserFrame(framesOf(goroutines[0]));
  const headline =
    text
      .split("\n")
      .find((line) => LEAK.test(line))
      ?.trim() ?? "";
  return {
    ...failure,
    kind: "leak",
    message: headline.replace(/^goleak: Errors on successful test run: |:? ?(?:goroutine \d+ \[.*)?$/g, ""),
    location: frame ? { file: frame.file, line: frame.line } : failure.location,
    callers: frame ? undefined : failure.callers,
    stack: goroutines[0]?.stack,
    goroutines,
  };
}

/** A panic that a framework caught, and printed with `stackText`. */
export function asCaughtPanic(failure: Failure, stackText: string, logLine: number): Failure {
  const stack = belowPanic(goroutinesIn(stackText, logLine, failure.span.end)[0]?.stack ?? []);
  const location = placeOfPanic(stack, failure.message) ?? failure.location;
  return { ...failure, kind: "panic", location, callers: undefined, stack: stack.length > 0 ? stack : undefined };
}

/** With `evidence.least`, the test has another reason to fail, and may have no failure of its own. */
export function failuresOfTest(test: FailedTest, evidence: Evidence, dismissed?: Failure[]): Failure[] {
  const failing = markFailures(test.messages, evidence);
  const messages = test.messages.map(plainMessage);
  const { resultLine } = test;
  const first = messages[0]?.logLine ?? resultLine;
  const last = messages.at(-1)?.endLogLine ?? resultLine;
  const span = {
    start: resultLine > 0 && resultLine < first && first - resultLine <= NEAR ? resultLine : first,
    end: resultLine > last && resultLine - last <= NEAR ? resultLine : last,
  };
  const before = test.before.filter(
    ({ logLine, text }) => !failing.some((m) => m.logLine === logLine && m.text.includes(text)),
  );
  const hasOtherCause =
    evidence.least !== undefined && (resultLine > 0 || evidence.unfinished) ? (true as const) : undefined;
  const common = { span, test: test.name || undefined, package: test.package, messages, before, hasOtherCause };
  if (failing.length === 0) {
    const silent = { ...bareFailure("assertion", NO_MESSAGE, resultLine), ...common };
    if (evidence.least === undefined) return [withoutFailingMessage(silent, test.printed)];
    if (messages.some(({ known, location }) => !known && location)) dismissed?.push(silent);
    return [];
  }

  const leaks = failing.filter(({ text }) => isLeakReport(text));
  const panic = failing.find(({ text }) => CAUGHT_PANIC.test(text));
  const isLeakChecks = ({ text }: Message): boolean => leaks.length > 0 && text.startsWith("leaktest: ");
  const assertion = failing.find((message) => message !== panic && !leaks.includes(message) && !isLeakChecks(message));
  const of = (message: Message): Failure => ({
    ...bareFailure("assertion", message.text, message.logLine),
    ...common,
    ...reasonOf(message),
    // Even a test's only message may be a `t.Log`, before a `t.Fail` or a line that the paste left out.
    guessed: message.known ? undefined : true,
  });

  const failures = assertion ? [of(assertion)] : [];
  if (leaks[0]) failures.push(asLeak(of(leaks[0]), leaks));
  if (panic) {
    const message = panic.text.replace(CAUGHT_PANIC, "").split(/\ngoroutine \d+ \[/, 1)[0] ?? "";
    failures.push(asCaughtPanic({ ...of(panic), message }, panic.text, panic.logLine));
  }
  return failures;
}

/** The fields of a failure that come from its failing message. */
export function reasonOf(message: Message): Pick<Failure, "message" | "logLine" | "location" | "callers"> {
  const { text, logLine, trace = [] } = message;
  const inTestingPackage = baseName(message.location?.file ?? "") === "testing.go" && TESTING_PACKAGE_SAYS.test(text);
  const location = inTestingPackage ? undefined : message.location;
  const at = trace.findIndex(({ file, line }) => line === location?.line && baseName(file) === baseName(location.file));
  // A trace may go on below the test, into whatever started its goroutine.
  const outermost = trace.findLastIndex(({ file }) => file.endsWith("_test.go"));
  const callers = at < 0 ? [] : trace.slice(at + 1, outermost + 1).filter(({ file }) => !isLibraryPath(file));
  return { message: text, logLine, location, callers: callers.length > 0 ? callers : undefined };
}

/** `t.Fail` prints nothing. What the test wrote to its output before it is the best account that there is. */
function withoutFailingMessage(failure: Failure, printed: Message | undefined): Failure {
  const notice = failure.messages.find(({ text }) => FAILED_ITS_PARENT.test(text));
  if (notice) return { ...failure, message: notice.text };
  const last = printed ?? failure.messages.at(-1);
  if (!last) return failure;
  const messages = printed ? [...failure.messages, printed] : failure.messages;
  const span = { start: Math.min(failure.span.start, last.logLine), end: Math.max(failure.span.end, last.endLogLine) };
  return { ...failure, ...reasonOf(last), messages, span, guessed: true };
}
