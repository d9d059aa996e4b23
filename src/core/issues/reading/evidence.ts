// What the matcher weighs of one failure, whether it is the user's or was pasted into an issue.
import { realChanges } from "../../diff/describe";
import { diffsOf } from "../../diff/diffsOf";
import type { Change, ObjectDiff } from "../../diff/model";
import { identifyingMessage } from "../../identity/signature";
import { maskVolatile } from "../../identity/volatile";
import { baseName } from "../../log/text";
import type { Failure, FailureKind, Message } from "../../model";
import { type StackEvidence, stackEvidenceOf } from "./stacks";
import { type TestName, testNameOf } from "./testName";
import { type Wording, wordingOf } from "./wording";

/** One failing message. */
export interface Complaint {
  wording: Wording;
  file?: string;
  line?: number;
  /** Where that is a helper's line: the line of a test file that called it. */
  caller?: { file: string; line: number };
}

export interface Evidence extends StackEvidence {
  kind: FailureKind;
  test?: TestName;
  package?: string;
  /** The first is the failure's own message. */
  complaints: Complaint[];
  /** The paths that differ, without indexes. */
  fields: string[];
  /** Whether a diff shows the same elements in another order. Undefined without a diff. */
  reordered?: boolean;
  /** The wanted value, where two words or small numbers were compared. */
  wanted?: string;
  /** An HTTP error that was answered. All of the 500s count as one. */
  status?: string;
  /** For a network error: whether it came before there was a connection, or on one. */
  stage?: "connecting" | "connected";
  cause?: string;
}

const MAX_COMPLAINTS = 4;
const MAX_FIELDS = 40;
const CONSTANT = /^(?:\d{1,3}|[A-Za-z_]{3,30})$/;
const KEYED_DATA = /^map\[[\w.]+\](?!interface|any\b)/;
const HTTP_ERROR =
  /(?<=(?:status|code|HTTP)\W{1,4})(?:4[0-2]\d|50\d)\b|\b(?:4[0-2]\d|50\d)(?= (?:bad|conflict|forbidden|gateway|internal|not found|service|too many|unauthorized)\b)/i;
const NETWORK_CALL = /\b(dial|read|write) (?:tcp|udp|unix)/;

export function evidenceOf(failure: Failure): Evidence {
  const { hungTest, ...stacks } = stackEvidenceOf(failure);
  const test = failure.test ?? hungTest;
  return {
    kind: failure.kind,
    test: test ? testNameOf(test) : undefined,
    package: failure.package ?? folderOfTest(failure),
    complaints: complaintsOf(failure),
    ...changesOf(failure),
    stage: stageOf(failure),
    cause: failure.cause?.id,
    ...stacks,
  };
}

export function complaintOf({ text, location, trace = [] }: Pick<Message, "text" | "location" | "trace">): Complaint {
  const file = location && baseName(location.file);
  const caller = trace.find((step) => step.file.endsWith("_test.go") && step.line !== location?.line);
  return {
    wording: wordingOf(text),
    file,
    line: location?.line,
    caller: caller && { file: baseName(caller.file), line: caller.line },
  };
}

/** Whether it shows how the test failed, and not only that it did. */
export function showsFailure({ kind, complaints }: Evidence): boolean {
  return kind !== "assertion" || complaints.length > 0;
}

function complaintsOf(failure: Failure): Complaint[] {
  const { kind, messages, location } = failure;
  const message = identifyingMessage(failure);
  if (message === "" || (kind === "assertion" && !location && !messages.some(({ role }) => role === "failure")))
    return [];
  if (kind !== "assertion") return [complaintOf({ text: message, location })];
  const failing = messages.filter(({ role }) => role === "failure");
  const own = failing.find(({ text }) => text === failure.message);
  const later = failing.filter(({ text }) => text !== failure.message).slice(0, MAX_COMPLAINTS - 1);
  return [{ text: message, location, trace: own?.trace }, ...later].map(complaintOf);
}

function changesOf(failure: Failure): Pick<Evidence, "fields" | "reordered" | "wanted" | "status"> {
  // A logged object changes in many ways that have nothing to do with the error between its dumps.
  const changes = failure.kind === "assertion" ? diffsOf(failure).flatMap(changesWithoutKeys) : [];
  const lasting = changes.filter(({ volatile }) => !volatile);
  const fields = new Set((lasting.length > 0 ? lasting : changes).slice(0, MAX_FIELDS).map(fieldOf));
  fields.delete("");
  const [first] = changes;
  const answered = /^20\d$/.test(first?.a ?? "") ? `status ${first?.b}` : failure.message.slice(0, 500);
  return {
    fields: [...fields],
    reordered: first && changes.every(({ subtlety }) => subtlety === "order"),
    wanted: first?.path.length === 0 && CONSTANT.test(first.a ?? "") ? (first.a ?? undefined) : undefined,
    status: HTTP_ERROR.exec(answered)?.[0]?.replace(/^5../, "5xx"),
  };
}

function stageOf({ message }: Failure): Evidence["stage"] {
  const call = NETWORK_CALL.exec(message.slice(0, 2000))?.[1];
  if (!call) return undefined;
  return call === "dial" ? "connecting" : "connected";
}

/** The keys of a map of one type are data, like the indexes of a list. */
function changesWithoutKeys(diff: ObjectDiff): Change[] {
  const changes = realChanges([diff]);
  const isKeyed = KEYED_DATA.test(diff.root.a?.type ?? "");
  return isKeyed ? changes.map((change) => ({ ...change, path: ["0", ...change.path.slice(1)] })) : changes;
}

function fieldOf({ path }: Change): string {
  return path
    .filter((step) => !/^\d+$/.test(step))
    .map((step) => (/^[A-Z]\w*$/.test(step) ? step : maskVolatile(step.slice(0, 100))))
    .join(".");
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
