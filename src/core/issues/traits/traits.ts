// What the matcher compares of one failure, whether it is the user's or was pasted into an issue.
import { comparisonIn } from "../../identity/comparison";
import { failureOfMessage, identifyingMessage } from "../../identity/signature";
import { suspectsIn } from "../../identity/suspects";
import { maskVolatile } from "../../identity/volatile";
import { baseName } from "../../log/text";
import type { Failure, FailureKind, Message, SourceLocation } from "../../model";
import { type Wording, wordingOf } from "./clauses";
import { type StackTraits, stackTraitsOf } from "./sites";
import { type TestName, testNameOf } from "./testName";

/** One message of a test. */
export interface Complaint extends Partial<SourceLocation> {
  wording: Wording;
  /** Whether the library printed the calls that led to it. */
  isTraced?: boolean;
  /** Where the line is a helper's: the line of a test file that called it. */
  caller?: SourceLocation;
  /** The paths that differ. */
  fields: string[];
  /** Where two plain values were compared, with what varies masked. */
  want?: string;
  got?: string;
  /** Whether a diff shows the same elements in another order. Undefined without a diff. */
  reordered?: boolean;
  /** An HTTP error that was answered. All of the 500s count as one. */
  status?: string;
  /** For a network error: whether it came before there was a connection, or on one. */
  stage?: "connecting" | "connected";
}

export interface Traits extends StackTraits {
  kind: FailureKind;
  test?: TestName;
  package?: string;
  /** The failing messages; the first is the failure's own. */
  complaints: Complaint[];
  /** The last few messages that look like `t.Log` calls, though nothing proves that they are. */
  asides: Complaint[];
  cause?: string;
}

const MAX_MESSAGES = 4;
const SCANNED_LENGTH = 2000;
const VALUE_LENGTH = 100;
const SMALL_NUMBER = /^-?\d{1,6}$/;
const HTTP_ERROR =
  /(?<=(?:status|code|HTTP)\W{1,4})(?:4[0-2]\d|50\d)\b|\b(?:4[0-2]\d|50\d)(?= (?:bad|conflict|forbidden|gateway|internal|not found|service|too many|unauthorized)\b)/i;
const NETWORK_CALL = /\b(dial|read|write) (?:tcp|udp|unix)/;

export function traitsOf(failure: Failure): Traits {
  const { hungTest, ...stacks } = stackTraitsOf(failure);
  const test = failure.test ?? hungTest;
  const { kind, messages, location } = failure;
  const isSilent = kind === "assertion" && !location && !messages.some(({ role }) => role === "failure");
  const others = kind === "assertion" ? messages.filter(({ text }) => text !== failure.message) : [];
  const failing = others.filter(({ role }) => role === "failure").slice(0, MAX_MESSAGES - 1);
  const doubts = suspectsIn({ ...failure, messages: others.filter(({ role }) => role !== "failure") });
  return {
    kind,
    test: test ? testNameOf(test) : undefined,
    package: failure.package ?? folderOfTest(failure),
    complaints:
      isSilent || identifyingMessage(failure) === ""
        ? []
        : [failure, ...failing.map((message) => failureOfMessage(failure, message))].map(complaintOf),
    asides: doubts.slice(-MAX_MESSAGES).map((doubt) => complaintOf(doubt.failure)),
    cause: failure.cause?.id,
    ...stacks,
  };
}

/** Whether it shows how the test failed, and not only that it did. */
export function showsFailure({ kind, complaints }: Traits): boolean {
  return kind !== "assertion" || complaints.length > 0;
}

function complaintOf(failure: Failure): Complaint {
  const { location, message, messages } = failure;
  const trace: Message["trace"] = messages.find(({ text }) => text === message)?.trace;
  const caller = trace?.find(({ file, line }) => file.endsWith("_test.go") && line !== location?.line);
  const { paths, want, got, reordered } = comparisonIn(failure);
  const head = message.slice(0, SCANNED_LENGTH);
  const call = NETWORK_CALL.exec(head)?.[1];
  return {
    wording: wordingOf(identifyingMessage(failure)),
    file: location && baseName(location.file),
    line: location?.line,
    isTraced: trace && true,
    caller: caller && { file: baseName(caller.file), line: caller.line },
    fields: paths,
    want: plainValue(want),
    got: plainValue(got),
    reordered,
    status: HTTP_ERROR.exec(/^20\d$/.test(want ?? "") ? `status ${got}` : head)?.[0]?.replace(/^5../, "5xx"),
    stage: call ? (call === "dial" ? "connecting" : "connected") : undefined,
  };
}

function plainValue(value: string | undefined): string | undefined {
  return value === undefined || SMALL_NUMBER.test(value) ? value : maskVolatile(value.slice(0, VALUE_LENGTH));
}

/** Where no package line was printed or pasted, a full path to the test's file says as much. */
function folderOfTest({ messages, location }: Failure): string | undefined {
  const places = [...messages.flatMap(({ trace = [] }) => trace), ...(location ? [location] : [])];
  const steps =
    places.findLast(({ file }) => file.endsWith("_test.go") && /[\\/]/.test(file))?.file.split(/[\\/]/) ?? [];
  const folder = steps.at(-2);
  // The root of a checkout in a container is called anything.
  return folder && !/^(?:src|app|work|workspace|build|project|code|repo)$/.test(folder) ? folder : undefined;
}
