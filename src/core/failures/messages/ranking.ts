// Which of a test's messages failed it, by how each reads and where it stands among the others.

import { comesAfterTest } from "./libraries";
import { givesUp, isFromHelper, ownsFailure, Reading, readingOf, tellsOfSuccess, tellsOfTeardown } from "./likelihood";
import type { TestMessage } from "./messages";

export const RACE_COMPLAINT = /^race detected during execution of (?:test|benchmark)/;
export const FAILED_ITS_PARENT = /subtest may have called FailNow on a parent test/;

interface Candidate {
  message: TestMessage;
  reading: Reading;
  /** Whether its line of source spoke more than once. */
  repeats: boolean;
}

export interface Evidence {
  /** Set where the test has another reason to fail: no message counts that reads as less. */
  least?: Reading;
  /** Where a subtest failed. Before it a parent mostly tells of its set-up, as its helpers do throughout. */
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

/** Whether another message, or none, may have failed the test in place of the chosen one. */
export function isGuess(chosen: TestMessage, messages: TestMessage[], hasOtherCause: boolean): boolean {
  if (chosen.known) return false;
  const hasRival = messages.some((other) => !other.known && siteOf(other) !== siteOf(chosen));
  return hasRival || hasOtherCause || readingOf(chosen) < Reading.Neutral;
}

function siteOf({ location }: TestMessage): string {
  return `${location?.file}:${location?.line}`;
}

function candidatesOf(messages: TestMessage[], evidence: Evidence): Candidate[] {
  const { least = Reading.Relayed, childLine, unfinished } = evidence;
  const counts = new Map<string, number>();
  for (const message of messages) counts.set(siteOf(message), (counts.get(siteOf(message)) ?? 0) + 1);
  const repeats = (message: TestMessage): boolean => counts.get(siteOf(message)) !== 1;
  const candidates = messages.map((message) => ({ message, reading: readingOf(message), repeats: repeats(message) }));
  // One line that speaks again and again before a timeout, or before a success, is the body of a poll.
  const pollEnd = unfinished ? messages.length : messages.findLastIndex((each) => !repeats(each) && givesUp(each));
  const recovery = messages.slice(0, -1).findLastIndex((each) => !repeats(each) && tellsOfSuccess(each));
  for (const [index, candidate] of candidates.entries()) {
    const { reading } = candidate;
    const polled = (index < pollEnd && reading < Reading.Certain) || (index < recovery && reading < Reading.Clear);
    if (polled && candidate.repeats) candidate.reading = Math.min(reading, Reading.Harmless);
  }
  const lastWord = candidates.findLastIndex(
    ({ message, reading }) => !isFromHelper(message) && reading >= Reading.Neutral,
  );
  if (lastWord >= 0) {
    discountAftermath(candidates.slice(lastWord));
    // With another reason to fail, the last word may be innocent, and then proves nothing.
    if (least === Reading.Relayed) discountNotedErrors(candidates.slice(0, lastWord));
  }
  const isSetUp = (message: TestMessage): boolean =>
    childLine !== undefined && (message.logLine <= childLine || isFromHelper(message));
  return candidates.filter(({ message, reading }) => reading >= (isSetUp(message) ? Reading.Clear : least));
}

/** Once the test's own file has had its last word, what helpers add is their teardown, unless it reads worse. */
function discountAftermath([lastWord, ...aftermath]: Candidate[]): void {
  let settled = (lastWord as Candidate).reading >= Reading.Likely;
  for (const later of aftermath) {
    if (later.reading <= (settled ? Reading.Likely : Reading.Doubtful)) {
      later.reading = Math.min(later.reading, Reading.Remark);
    }
    settled ||= tellsOfTeardown(later.message);
  }
}

/** An error that a helper only noted, or the test itself before it took its next step. */
function discountNotedErrors(beforeLastWord: Candidate[]): void {
  const nextStep = beforeLastWord.findLastIndex(
    ({ message, reading }) => reading === Reading.Progress && !tellsOfTeardown(message),
  );
  for (const [index, earlier] of beforeLastWord.entries()) {
    const noted = (index < nextStep || isFromHelper(earlier.message)) && !ownsFailure(earlier.message);
    if (noted && earlier.reading === Reading.Likely) earlier.reading = Reading.Neutral;
  }
}

function guess(candidates: Candidate[]): Candidate[] {
  // A library's failure is a fact that explains the result, unless it only comes once the test has ended.
  const certain = candidates.filter(({ reading }) => reading === Reading.Certain);
  if (certain.some(({ message }) => !comesAfterTest(message.text))) return certain;
  const highest = candidates.reduce((most, { reading }) => Math.max(most, reading), Reading.Relayed);
  if (highest < Reading.Likely) {
    // Most tests stop at their failure, so among plain words the last count.
    const level = Math.min(highest, Reading.Neutral);
    const last = candidates.findLast(({ reading }) => reading >= level);
    const best = last === candidates.at(-1) ? last : candidates.findLast(({ reading }) => reading === highest);
    return best ? [best] : [];
  }
  const spoken = candidates.filter(({ reading }) => reading > Reading.RelayedError);
  const anchor =
    highest === Reading.Likely
      ? spoken.findLastIndex(({ reading }) => reading === highest)
      : spoken.findIndex(({ reading }) => reading >= Reading.Clear);
  const failing = new Set(spoken.filter(({ reading }) => reading >= Reading.Clear).concat(troubleUpTo(spoken, anchor)));
  return spoken.filter((candidate) => failing.has(candidate));
}

/** The anchor, and the trouble that leads straight to it. Trouble after which the test went on was got over. */
function troubleUpTo(spoken: Candidate[], anchor: number): Candidate[] {
  const { message, reading } = spoken[anchor] as Candidate;
  // What comes before a timeout was said while waiting, and a test that asserts with a library only logs without it.
  const standsAlone = givesUp(message) || reading === Reading.Certain;
  const leadsToIt = (earlier: Candidate): boolean =>
    earlier.reading === Reading.Likely &&
    (siteOf(earlier.message) === siteOf(message) || !(standsAlone || earlier.repeats));
  const from = spoken.slice(0, anchor).findLastIndex((earlier) => !leadsToIt(earlier)) + 1;
  return spoken.slice(from, anchor + 1);
}
