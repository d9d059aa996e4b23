// Which of a test's messages failed it, by how each reads and where it stands among the others.

import { comesAfterTest } from "./libraries";
import { givesUp, isFromHelper, Reading, readingOf } from "./likelihood";
import type { TestMessage } from "./messages";

export const RACE_COMPLAINT = /^race detected during execution of (?:test|benchmark)/;
export const FAILED_ITS_PARENT = /subtest may have called FailNow on a parent test/;

interface Candidate {
  message: TestMessage;
  reading: Reading;
}

export interface Evidence {
  /** Set where the test has another reason to fail. A message must then read at least this much like a failure. */
  least?: Reading;
  /** The log line of a failed subtest. What its parent said earlier is mostly set-up. */
  childLine?: number;
  /** The test never ended, so a line that kept speaking was still polling. */
  unfinished?: boolean;
}

/** Sets the role of the failing messages, and returns them. */
export function markFailures(messages: TestMessage[], evidence: Evidence = {}): TestMessage[] {
  const said = messages.filter((message) => !isNotice(message) && !(message.known && message.role === "context"));
  const marked = said.filter(({ certainty }) => certainty === "marked");
  const failing = marked.length > 0 ? marked : guess(candidatesOf(said, evidence)).map(({ message }) => message);
  for (const message of failing) message.role = "failure";
  for (const message of messages) {
    const isFact =
      marked.length > 0 || (message.role === "failure" ? readingOf(message) === Reading.Certain : isNotice(message));
    if (isFact) message.known ??= "log";
  }
  return failing;
}

/** The testing package's own remark on a failure that is reported elsewhere. */
function isNotice({ text }: TestMessage): boolean {
  return RACE_COMPLAINT.test(text) || FAILED_ITS_PARENT.test(text);
}

function siteOf({ location }: TestMessage): string {
  return `${location?.file}:${location?.line}`;
}

function candidatesOf(messages: TestMessage[], evidence: Evidence): Candidate[] {
  const { least = Reading.Relayed, childLine, unfinished } = evidence;
  const counts = new Map<string, number>();
  for (const message of messages) counts.set(siteOf(message), (counts.get(siteOf(message)) ?? 0) + 1);
  const repeats = (message: TestMessage): boolean => counts.get(siteOf(message)) !== 1;
  // One line that speaks again and again before a timeout is the body of a poll.
  const pollEnd = unfinished ? messages.length : messages.findLastIndex((each) => !repeats(each) && givesUp(each));
  const candidates = messages.map((message, index) => {
    const reading = readingOf(message);
    const isPoll = index < pollEnd && repeats(message) && reading < Reading.Certain;
    return { message, reading: isPoll ? Math.min(reading, Reading.Progress) : reading };
  });
  // Beside a message of the test's own file, a helper's trouble is mostly of its set-up or its teardown.
  const own = candidates.filter(({ message, reading }) => !isFromHelper(message) && reading >= Reading.Neutral).at(-1);
  for (const each of own ? candidates : []) {
    const isOutranked = each.message.logLine < (own?.message.logLine ?? 0) || (own?.reading ?? 0) >= Reading.Likely;
    if (isFromHelper(each.message) && each.reading <= (isOutranked ? Reading.Likely : Reading.Neutral)) {
      each.reading = Math.min(each.reading, Reading.Remark);
    }
  }
  const isSetUp = (message: TestMessage): boolean =>
    childLine !== undefined && (message.logLine <= childLine || isFromHelper(message));
  return candidates.filter(({ message, reading }) => reading >= (isSetUp(message) ? Reading.Clear : least));
}

function guess(candidates: Candidate[]): Candidate[] {
  // A library's failure is a fact that explains the result, unless it only comes once the test has ended.
  const certain = candidates.filter(({ reading }) => reading === Reading.Certain);
  if (certain.some(({ message }) => !comesAfterTest(message.text))) return certain;
  const others = candidates.filter(({ reading }) => reading < Reading.Certain);
  const highest = others.reduce((most, { reading }) => Math.max(most, reading), Reading.Relayed);
  if (certain.length > 0 && highest < Reading.Likely) return certain;
  // Most tests stop at their failure, so among equals the last counts. Each of several comparisons is a failure.
  const last = others.findLast(({ reading }) => reading === highest);
  const isFailing = (each: Candidate): boolean =>
    each.reading >= Reading.Clear ||
    (each.reading === highest && last !== undefined && siteOf(each.message) === siteOf(last.message));
  return candidates.filter(isFailing);
}
