// A flake's identity: what two of its occurrences have in common, whichever machine ran and saved them.

import { baseName } from "../log/text";
import type { Failure, FailureKind, Frame } from "../model";
import { maskSecrets } from "../secrets/patterns";
import { FIELD_MARK, gistOf } from "./gist";
import { hashOf } from "./hash";
import { accessFrame, functionName, goroutineFrames, tellingFrames } from "./sites";
import { collapseSpace } from "./volatile";
import { isStock, splitWords } from "./words";

/** Plain evidence, safe to store. It has no line number and no package, which a bare test binary does not print. */
export interface Signature {
  kind: FailureKind;
  /** Absent for a race or a panic, which strikes whichever test is running. */
  test?: string;
  /** Base names, sorted. */
  files: string[];
  /** Sorted, since a race's accesses swap places. */
  functions: string[];
  /** With secrets and volatile parts masked. */
  message: string;
}

const SCANNED_LENGTH = 100_000;
const LATE_CALL = /((?:Log|Fail) in goroutine after )\S+( has completed).*/s;
const RANDOM_PART = /0x[\da-f]+|\d{5,}/g;
const DISTINCTIVE_WORDS = 3;
/** Causes that lie in the machine, so that one occurrence can fail many tests. */
const SHARED_CAUSE = /^(?:port-in-use|out-of-resources)$/;

export function signatureOf(failure: Failure): Signature {
  const { kind, location } = failure;
  const frames = identifyingFrames(failure);
  const test = kind === "race" || kind === "panic" ? undefined : failure.test;
  const places = frames.length > 0 || kind === "timeout" || !location ? frames : [location];
  return {
    kind,
    ...(test && { test: maskSecrets(collapseSpace(test)).replace(RANDOM_PART, "#") }),
    files: sortedSet(places.map(({ file }) => baseName(file))),
    functions: sortedSet(frames.map(functionName)),
    message: gistOf(maskSecrets(identifyingMessage(failure))),
  };
}

/** Equal for two occurrences of one flake. Compare it only within a release; store the signature instead. */
export function fingerprintOf(failure: Failure): string {
  return hashOf(signatureKey(signatureOf(failure)));
}

export function signatureKey({ kind, test, files, functions, message }: Signature): string {
  return JSON.stringify([kind, test ?? "", files, functions, message.replaceAll(" ", "")]);
}

export function sameFlake(a: Failure, b: Failure): boolean {
  return sameSignature(signatureOf(a), signatureOf(b));
}

/** Laxer than equal fingerprints: a message may differ in a name that no mask caught, or in a further changed field. */
export function sameSignature(a: Signature, b: Signature): boolean {
  if (signatureKey({ ...a, message: "" }) !== signatureKey({ ...b, message: "" })) return false;
  const [ourProse = "", ...ourFields] = a.message.split(` ${FIELD_MARK}`);
  const [theirProse = "", ...theirFields] = b.message.split(` ${FIELD_MARK}`);
  if (ourFields.length + theirFields.length > 0 && !ourFields.some((field) => theirFields.includes(field)))
    return false;
  const [ours, theirs] = [splitWords(ourProse), splitWords(theirProse)];
  if (ours.length !== theirs.length) return false;
  const differing = ours.filter((word, at) => word !== theirs[at]).length;
  return differing <= ours.length / 4;
}

/** Equal for failures that one cause produces under many tests; undefined where the failure is its test's own. */
export function causeKeyOf(failure: Failure): string | undefined {
  const { test, ...signature } = signatureOf(failure);
  const { kind, functions, message } = signature;
  if (kind === "timeout") return undefined;
  if (functions.length > 0) return hashOf(signatureKey(signature));
  const distinctive = new Set(splitWords(message).filter((word) => !isStock(word))).size >= DISTINCTIVE_WORDS;
  if (!distinctive && !SHARED_CAUSE.test(failure.cause?.id ?? "")) return undefined;
  return hashOf(signatureKey({ ...signature, files: [], message: test ? message.replaceAll(test, "") : message }));
}

/** The message, less what only says when it struck. A race's or a leak's is all in its frames. */
export function identifyingMessage({ kind, message }: Failure): string {
  if (kind === "race" || kind === "leak" || kind === "timeout") return "";
  const head = message.slice(0, SCANNED_LENGTH);
  return kind === "panic" ? head.replace(LATE_CALL, "$1a test$2") : head;
}

function identifyingFrames(failure: Failure): Frame[] {
  if (failure.kind === "race") return (failure.accesses ?? []).flatMap((access) => accessFrame(access) ?? []);
  if (failure.kind === "leak") return (failure.goroutines ?? []).flatMap((group) => goroutineFrames(group).slice(0, 1));
  // The alarm finds a slow test at another place each time.
  if (failure.kind === "timeout" && failure.test) return [];
  if (failure.kind === "panic" || failure.kind === "timeout") return tellingFrames(failure.stack ?? []).slice(0, 1);
  return [];
}

function sortedSet(items: string[]): string[] {
  return [...new Set(items)].sort();
}
