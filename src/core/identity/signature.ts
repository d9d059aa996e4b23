// What identifies a flake: the evidence that two of its occurrences share, whichever machine ran and saved them.

import { baseName } from "../log/text";
import type { Failure, FailureKind, Frame, Message } from "../model";
import { maskSecrets } from "../secrets/mask";
import { comparisonIn } from "./comparison";
import { errorBeyondGist, gistOf, withoutNames } from "./gist";
import { accessFrame, functionName, goroutineFrames, tellingFrames } from "./sites";
import { collapseSpace } from "./volatile";

/** Plain evidence without secrets, safe to store. Compare two only with `sameSignature`. */
export interface Signature {
  kind: FailureKind;
  /** Absent for a race, a leak or a panic that has frames: it strikes whichever test is running. */
  test?: string;
  /** Absent where the log gives none, and for a race or a leak that has frames. */
  package?: string;
  /** Base names, sorted. */
  files: string[];
  /** Sorted, since a race's accesses swap places. */
  functions: string[];
  /** Its gist: the prose, with `#` for what varies. */
  message: string;
  /** An error in the message that the gist leaves out. */
  error?: string;
  /** The paths that differ, sorted, without indexes and map keys. Absent in files from before they were recorded. */
  paths?: string[];
  /** The wanted value, where that is a word or a small number. */
  wanted?: string;
  /** Failures on the same line are one assertion. Different lines prove nothing, since code moves. */
  line?: number;
}

const SCANNED_LENGTH = 100_000;
const LATE_CALL = /((?:Log|Fail) in goroutine after )\S+( has completed).*/s;
const CONSTANT = /^(?:\d{1,3}|[A-Za-z_]{3,30})$/;
/** An address, a port or a seed in a subtest's name. A round number is kept, since it likely names a table row. */
const RANDOM_PART = /0x[\da-f]+|(?<!\d)(?!\d{1,3}0{4,}(?!\d))\d{5,}/g;

const signatures = new WeakMap<Failure, Signature>();

export function signatureOf(failure: Failure): Signature {
  const signature = signatures.get(failure) ?? readSignature(failure);
  signatures.set(failure, signature);
  return signature;
}

/** The failure as it would be if this message were its only one. */
export function failureOfMessage(failure: Failure, message: Message): Failure {
  const { text, location, logLine } = message;
  const messages = [{ ...message, role: "failure" as const }];
  const { test, framework, hostTest, package: where } = failure;
  const subject = { test, framework, hostTest, package: where };
  const span = { start: logLine, end: message.endLogLine };
  return { kind: "assertion", ...subject, logLine, span, message: text, location, messages, before: [] };
}

/**
 * The message, without the parts that depend on timing. Empty for a race, leak or timeout, whose message identifies
 * nothing.
 */
export function identifyingMessage({ kind, message }: Failure): string {
  if (kind === "race" || kind === "leak" || kind === "timeout") return "";
  const head = message.slice(0, SCANNED_LENGTH);
  return kind === "panic" ? head.replace(LATE_CALL, "$1a test$2") : head;
}

function readSignature(failure: Failure): Signature {
  const { kind, location } = failure;
  const frames = identifyingFrames(failure);
  const inAnyTest = frames.length > 0 && kind !== "timeout";
  const inAnyPackage = inAnyTest && kind !== "panic";
  const places = frames.length > 0 || kind === "timeout" || !location ? frames : [location];
  const said = maskSecrets(identifyingMessage(failure));
  const { paths, got, want = "" } = comparisonIn(failure);
  const error = errorBeyondGist(said);
  return {
    kind,
    ...(failure.test && !inAnyTest && { test: maskSecrets(collapseSpace(failure.test)).replace(RANDOM_PART, "#") }),
    ...(failure.package && !inAnyPackage && { package: failure.package }),
    files: sortedSet(places.map(({ file }) => baseName(file))),
    functions: sortedSet(frames.map(functionName)),
    message: withoutNames(gistOf(said), got),
    ...(error && { error }),
    paths: sortedSet(paths.map((path) => maskSecrets(path))),
    // A value that the masking took out of the message must not come back here.
    ...(CONSTANT.test(want) && said.includes(want) && { wanted: want }),
    ...(said && location && { line: location.line }),
  };
}

function identifyingFrames(failure: Failure): Frame[] {
  if (failure.kind === "race") return (failure.accesses ?? []).flatMap((access) => accessFrame(access) ?? []);
  if (failure.kind === "leak") return (failure.goroutines ?? []).flatMap((group) => goroutineFrames(group).slice(0, 1));
  // A test that is only slow is somewhere else each time that its time runs out.
  if (failure.kind === "timeout" && failure.test) return [];
  if (failure.kind === "panic" || failure.kind === "timeout") return tellingFrames(failure.stack ?? []).slice(0, 1);
  return [];
}

function sortedSet(items: string[]): string[] {
  return [...new Set(items)].sort();
}
