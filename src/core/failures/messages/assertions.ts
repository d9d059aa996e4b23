// A failed test's messages, to its failures.
import type { Failure, Message } from "../../model";
import type { FailedTest } from "../scan/process";
import { bareFailure, failureOf } from "../settle/findings";
import { topUserFrame } from "../stacks/frames";
import { belowPanic, framesOf, goroutinesIn, rankGoroutines } from "../stacks/goroutines";
import { plainMessage } from "./messages";
import { type Evidence, FAILED_ITS_PARENT, markFailures } from "./ranking";

const LEAK =
  /found unexpected goroutines|^(?:leaktest: )?[Ll]eaked goroutine|appears to have leaked|^Expected not to leak \d|^(?:Unexpected|Too many) goroutines running after/m;
/** As testify's suites and the fuzzer report one. */
const CAUGHT_PANIC = /^test panicked: |^panic: (?=.*\ngoroutine \d)/;
/** A result line that is further than this from the messages is listed with its parent's, and no part of them. */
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
    stack: goroutines[0]?.stack,
    goroutines,
  };
}

/** A panic that a framework caught, and printed with `stackText`. */
export function asCaughtPanic(failure: Failure, stackText: string, logLine: number): Failure {
  const stack = belowPanic(goroutinesIn(stackText, logLine, failure.span.end)[0]?.stack ?? []);
  const frame = topUserFrame(stack);
  const location = frame ? { file: frame.file, line: frame.line } : failure.location;
  return { ...failure, kind: "panic", location, stack: stack.length > 0 ? stack : undefined };
}

/** With `evidence.least`, the test has another reason to fail, and may have no failure of its own. */
export function failuresOfTest(test: FailedTest, evidence: Evidence): Failure[] {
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
  const common = { span, test: test.name || undefined, package: test.package, messages, before };
  if (failing.length === 0) {
    const reason = messages.find(({ text }) => FAILED_ITS_PARENT.test(text))?.text;
    const silent = bareFailure("assertion", reason ?? "The test failed without a message.", resultLine);
    return evidence.least === undefined ? [{ ...silent, ...common }] : [];
  }

  const leaks = failing.filter(({ text }) => isLeakReport(text));
  const panic = failing.find(({ text }) => CAUGHT_PANIC.test(text));
  const isFrameworks = ({ location }: Message): boolean =>
    /(?:^|\/src\/testing\/)testing\.go$/.test(location?.file ?? "");
  const isLeakChecks = ({ text }: Message): boolean => leaks.length > 0 && text.startsWith("leaktest: ");
  const assertion = failing.find((message) => message !== panic && !leaks.includes(message) && !isLeakChecks(message));
  const of = (message: Message): Failure => ({
    ...failureOf("assertion", message),
    ...common,
    location: isFrameworks(message) ? undefined : message.location,
  });

  const failures = assertion ? [of(assertion)] : [];
  if (leaks[0]) failures.push(asLeak(of(leaks[0]), leaks));
  if (panic) {
    const message = panic.text.replace(CAUGHT_PANIC, "").split(/\ngoroutine \d+ \[/, 1)[0] ?? "";
    failures.push(asCaughtPanic({ ...of(panic), message }, panic.text, panic.logLine));
  }
  return failures;
}
