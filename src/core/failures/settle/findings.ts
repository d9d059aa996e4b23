// What all streams of one log have found.
import { copyOf } from "../../log/text";
import type { Failure, FailureKind, Message, OtherExit, TestPass } from "../../model";
import { causeOf } from "../messages/causes";
import { PackageSet } from "../scan/packages";
import { withHalvesJoined } from "./halves";
import { Ledger } from "./ledger";

const CUT_OFF = "The log does not show the message.";
const MAX_RECORDS = 50_000;
const MAX_DISMISSED = 1000;
const MAX_KEPT_CHARACTERS = 128 * 2 ** 20;

/** A failure with nothing but its line. */
export function bareFailure(kind: FailureKind, message: string, logLine: number): Failure {
  return { kind, logLine, span: { start: logLine, end: logLine }, message, messages: [], before: [] };
}

/** A failure that is one message. */
export function failureOf(kind: FailureKind, message: Message): Failure {
  const { text, location, logLine, endLogLine } = message;
  return {
    ...bareFailure(kind, text, logLine),
    span: { start: logLine, end: endLogLine },
    location,
    messages: [message],
  };
}

export class Findings {
  readonly failures = new Ledger();
  /** By test and messages, since a summary repeats them. */
  readonly dismissed = new Map<string, Failure>();
  readonly notes = new Set<string>();
  readonly failedPackages = new Set<string>();
  readonly passedPackages = new Set<string>();
  readonly otherExits: OtherExit[] = [];
  readonly unfinishedTests: string[] = [];
  /** Results and package lines that came with their reason, so that a later bare repeat adds no failure. */
  readonly explained = new Set<string>();
  /** Packages in which gotestsum has named a failed test while it ran. */
  readonly interleavedPackages = new PackageSet();
  complete = true;
  sawTests = false;
  /** Whether the text has code fences: a person chose its lines because they show a failure, and it will not grow. */
  isPaste = false;
  sawRace = false;
  abridged = false;
  joined = false;
  /** For each stream with a failure, whether its run was seen to end. */
  readonly endings: boolean[] = [];
  /** A summary that says something failed. It becomes a failure if nothing else does. */
  private alarm: Failure | undefined;
  private records = 0;
  private size = 0;

  constructor(readonly onPass?: (pass: TestPass) => void) {}

  /** Whether there is room for one more failure. If not, the analysis is marked as incomplete. */
  admits(logLine: number): boolean {
    if (++this.records <= MAX_RECORDS && this.size <= MAX_KEPT_CHARACTERS) return true;
    if (this.records < Number.POSITIVE_INFINITY) {
      this.cutShort(`The log holds more failures than can be kept; those from line ${logLine} on are left out.`);
    }
    this.records = Number.POSITIVE_INFINITY;
    return false;
  }

  dismiss(failure: Failure): void {
    const key = `${failure.test} ${failure.messages.map(({ location }) => location?.line)}`;
    if (this.dismissed.size < MAX_DISMISSED && !this.dismissed.has(key)) this.dismissed.set(key, completed(failure));
  }

  cutShort(note: string): void {
    this.complete = false;
    this.notes.add(note);
  }

  /** A copy that holds on to no chunk of the log. */
  keep<T>(value: T): T {
    const json = JSON.stringify(value);
    this.size += json.length;
    return JSON.parse(json);
  }

  raiseAlarm(kind: FailureKind, text: string, logLine: number): void {
    const message = `The log reports a failure, but not what failed: ${text.slice(0, 300).replace(/\s+/g, " ")}`;
    this.alarm ??= bareFailure(kind, copyOf(message), logLine);
  }

  /** In log order, with their causes. */
  finish(): Failure[] {
    const quoted = this.failures.list();
    const failures = withHalvesJoined(quoted);
    this.joined = failures.length < quoted.length;
    if (failures.length === 0 && this.alarm) failures.push(this.alarm);
    return failures.map(completed).sort((a, b) => a.logLine - b.logLine);
  }
}

/** With its cause, a span that holds its line, and no undefined field. */
export function completed(failure: Failure): Failure {
  const { kind, message, logLine, span } = failure;
  // Only Go's own testing package leaves open which message is the failure.
  const isMarked = (failure.framework !== undefined && !failure.guessed) || kind === "log-error" || kind === "build";
  const messages = isMarked ? failure.messages.map((each): Message => ({ known: "log", ...each })) : failure.messages;
  const own = kind === "assertion" || kind === "log-error" || kind === "task";
  const texts = [message, ...messages.filter(({ role }) => own && role === "failure").map(({ text }) => text)];
  const causes = kind === "build" || kind === "leak" ? [] : texts.slice(0, 50).map(causeOf);
  const cause = causes.find((cause) => cause?.id === "conflict") ?? causes.find((cause) => cause !== undefined);
  const whole = {
    ...failure,
    message: message.trim() === "" ? CUT_OFF : message,
    messages,
    cause,
    span: { start: Math.min(span.start, logLine), end: Math.max(span.end, logLine) },
  };
  return Object.fromEntries(Object.entries(whole).filter(([, value]) => value !== undefined)) as unknown as Failure;
}
