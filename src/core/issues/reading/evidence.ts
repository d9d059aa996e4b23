// What the matcher weighs of one failure, whether it is the user's or was pasted into an issue.
import { realChanges } from "../../diff/describe";
import { diffsOf } from "../../diff/diffsOf";
import type { Change } from "../../diff/model";
import { isUserFrame, testOfStack } from "../../failures/frames";
import type { Failure, FailureKind, Frame, GoroutineGroup, SourceLocation } from "../../model";
import { maskVolatile } from "../mask";
import { identifyingMessage } from "../signature";
import { accessFrame, baseName, functionName, isOwnFrame, leakedFrames, tellingFrames } from "../sites";
import { type TestName, testNameOf } from "./testName";
import { type Wording, wordingOf } from "./wording";

/** One failing message. */
export interface Complaint {
  wording: Wording;
  file?: string;
  line?: number;
}

export interface Site {
  name: string;
  /** In the project's own code, and not in a dependency or the standard library. */
  own: boolean;
  inTestFile: boolean;
}

export interface Evidence {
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
  cause?: string;
  /** The top of a panic's or a hung test's stack, a race's two accesses, or the leaked goroutines. */
  sites: Site[];
  /** The very functions of a race's accesses, sorted. They may be a library's or a logger's. */
  accessed?: string;
  /** Whether a test that timed out was blocked, and not just slow. */
  blocked?: boolean;
}

const MAX_COMPLAINTS = 4;
const MAX_FIELDS = 40;
const TOP_FRAMES = 3;
const CONSTANT = /^(?:\d{1,3}|[A-Z][A-Za-z]{2,30})$/;
const HTTP_ERROR = /(?:status|code|HTTP)\W{1,4}(4[0-2]\d|50\d)\b/i;
const BUSY = /^(?:running|runnable|sleep|syscall)/;

export function evidenceOf(failure: Failure): Evidence {
  const hung = failure.kind === "timeout" ? hungGoroutine(failure) : undefined;
  const stack = failure.stack ?? hung?.stack ?? [];
  const test = failure.test ?? (failure.kind === "timeout" ? testOfStack(stack) : undefined);
  return {
    kind: failure.kind,
    test: test ? testNameOf(test) : undefined,
    package: failure.package ?? folderOfTest(failure),
    complaints: complaintsOf(failure),
    ...changesOf(failure),
    cause: failure.cause?.id,
    sites: sitesOf(failure, stack).map(siteOf),
    accessed: failure.accesses
      ?.map(({ frame }) => (frame ? functionName(frame) : ""))
      .sort()
      .join(" and "),
    blocked: hung && !BUSY.test(hung.state),
  };
}

export function complaintOf(text: string, location: SourceLocation | undefined): Complaint {
  return { wording: wordingOf(text), file: location && baseName(location.file), line: location?.line };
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
  const failing = kind === "assertion" ? messages.filter(({ role }) => role === "failure") : [];
  const later = failing.filter(({ text }) => text !== failure.message).slice(0, MAX_COMPLAINTS - 1);
  return [complaintOf(message, location), ...later.map((other) => complaintOf(other.text, other.location))];
}

function changesOf(failure: Failure): Pick<Evidence, "fields" | "reordered" | "wanted" | "status"> {
  // A logged object changes in many ways that have nothing to do with the error between its dumps.
  const changes = failure.kind === "assertion" ? realChanges(diffsOf(failure)) : [];
  const lasting = changes.filter(({ volatile }) => !volatile);
  const fields = new Set((lasting.length > 0 ? lasting : changes).slice(0, MAX_FIELDS).map(fieldOf));
  fields.delete("");
  const [first] = changes;
  const answered = /^20\d$/.test(first?.a ?? "") ? `status ${first?.b}` : failure.message.slice(0, 500);
  return {
    fields: [...fields],
    reordered: first && changes.every(({ subtlety }) => subtlety === "order"),
    wanted: first?.path.length === 0 && CONSTANT.test(first.a ?? "") ? (first.a ?? undefined) : undefined,
    status: HTTP_ERROR.exec(answered)?.[1]?.replace(/^5../, "5xx"),
  };
}

function fieldOf({ path }: Change): string {
  return path
    .filter((step) => !/^\d+$/.test(step))
    .map((step) => (/^[A-Z]\w*$/.test(step) ? step : maskVolatile(step.slice(0, 100))))
    .join(".");
}

function sitesOf(failure: Failure, stack: Frame[]): Frame[] {
  if (failure.kind === "leak") return leakedFrames(failure);
  if (failure.kind === "race") {
    return (failure.accesses ?? []).flatMap((access) => accessFrame(access) ?? []);
  }
  if (failure.kind !== "panic" && failure.kind !== "timeout") return [];
  // A function and its closure count once.
  const frames = new Map(tellingFrames(stack).map((frame) => [functionName(frame), frame]));
  return [...frames.values()].slice(0, TOP_FRAMES);
}

function siteOf(frame: Frame): Site {
  return { name: functionName(frame), own: isOwnFrame(frame), inTestFile: frame.file.endsWith("_test.go") };
}

function hungGoroutine({ goroutines = [], test }: Failure): GoroutineGroup | undefined {
  const own = goroutines.find((group) => group.test !== undefined && group.test === test);
  return own ?? goroutines.find(({ stack }) => stack.some(isUserFrame) && testOfStack(stack));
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
