// What the text around a pasted message says, where the paste has no header or result of a test.
import { type Line, lineOf } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { looksLogged } from "../formats/loggers";
import { readMessages, type TestMessage } from "../messages/messages";
import { innermost } from "../scan/tests";

/** A whole word, so no part of a path. TestGrid is Kubernetes' dashboard. */
const TEST_NAME = /(?<![\w/\\-])(?:\w*Suite\w*\.)?Test(?!Main\b|Grid\b)[A-Z\d_]\w*(?:\/[^\s`"'*|]*[^\s`"'*|.,:;$)])?/g;
const DID_NOT_FAIL = /\b(?:PASS|SKIP)\b|[✓✅]/;
const QUOTED_MESSAGE = /`([\w./-]{1,200}_test\.go:\d+: [^`]+)`/g;
const LINES_SEARCHED = 300;
const LONGEST_LINE = 2000;

/**
 * The test that the line above the messages names, as a report's page or a test runner's own heading does. With
 * `isAlone` the log tells of no test, and then any line will do, if all agree.
 */
export function testNamedAround(messages: TestMessage[], lines: Line[], isAlone: boolean): string {
  const start = messages[0]?.logLine ?? 0;
  const around = lines
    .slice(-LINES_SEARCHED)
    .filter(({ text }) => text.trim() !== "" && text !== FENCE && text.length < LONGEST_LINE)
    .filter(({ text }) => !looksLogged(text.trimStart()) && !DID_NOT_FAIL.test(text))
    .filter(
      ({ text, logLine }) =>
        text.includes("`") || !messages.some((each) => each.logLine <= logLine && logLine <= each.endLogLine),
    );
  const above = around.filter(({ logLine }) => logLine < start).slice(-1);
  const name = onlyTestIn(above) ?? (isAlone ? onlyTestIn(around) : undefined) ?? "";
  // People write a method of testify's suites as gocheck does, and there it is no test's name.
  return isGocheckName(name) && !messages.some(({ text }) => text.startsWith("... ")) ? "" : name;
}

export function isGocheckName(name: string): boolean {
  return /^\w+\.Test/.test(name);
}

function onlyTestIn(lines: Line[]): string | undefined {
  const names = new Set(lines.flatMap(({ text }) => text.match(TEST_NAME) ?? []));
  const [only, ...others] = innermost([...names].map((name) => ({ name })));
  return others.length === 0 ? only?.name : undefined;
}

/** Messages in code spans, inside sentences. */
export function quotedMessages(lines: Line[]): TestMessage[] {
  const quoted = lines
    .slice(-LINES_SEARCHED)
    .flatMap(({ text, logLine }) =>
      [...text.slice(0, LONGEST_LINE).matchAll(QUOTED_MESSAGE)].map(([, message]) => lineOf(`    ${message}`, logLine)),
    );
  return readMessages(quoted);
}
