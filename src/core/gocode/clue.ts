import { packageOfFunction } from "../failures/stacks/frames";
import { baseName } from "../log/text";
import type { Failure, Frame, SourceLocation } from "../model";

/** What is known of the failure that a location belongs to. A whole `Failure` will do. */
export type FailureContext = Partial<Failure>;

/** What a log says about one source line, by which the line can be recognised. */
export interface Clue {
  line: number;
  /** What a call on that line printed. */
  message?: string;
  /** Set where a logger printed the message, and not the testing package. */
  logged?: boolean;
  /** The function that holds the line, as a stack prints it. */
  func?: string;
  /** The name of the function that this line was calling, where a stack shows one. */
  callee?: string;
  /** Set where testify's trace shows a helper between this line and the assertion. */
  throughHelper?: boolean;
  /** The Go test that was running, with its subtests. */
  test?: string;
}

const MOST_WITNESSES = 20;

export function clueFor(location: SourceLocation & { func?: string }, failure: FailureContext): Clue {
  const here = (other: SourceLocation | undefined): boolean => other !== undefined && samePlace(location, other);
  const { line } = location;
  const func = location.func ?? framesOf(failure).find(here)?.func;
  if (func) return { line, func, callee: calleeAt(location, failure) };

  const test = failure.framework ? undefined : failure.test;
  const own = here(failure.location) && (failure.kind === "assertion" || failure.kind === "log-error");
  const said = [...(failure.messages ?? []), ...(failure.before ?? [])].find((each) => here(each.location));
  const logged = own ? failure.kind === "log-error" : said && "level" in said;
  const message = own ? failure.message : said?.text;
  const trace = failure.messages?.find((each) => each.text === message && here(each.location))?.trace;
  return {
    line,
    test: logged ? undefined : test,
    logged,
    message,
    throughHelper: trace?.slice(1).some(here) && !here(trace[0]),
  };
}

/** The clues that a failure gives about other lines of a location's file. */
export function witnessesFor(location: SourceLocation, failure: FailureContext): Clue[] {
  const places = [...(failure.messages ?? []).flatMap((message) => message.location ?? []), ...framesOf(failure)];
  const others = places.filter(
    (place) => place.line !== location.line && samePlace({ ...place, line: location.line }, location),
  );
  const byLine = new Map(others.map((place) => [place.line, place]));
  return [...byLine.values()].slice(-MOST_WITNESSES).map((place) => clueFor(place, failure));
}

function calleeAt(
  location: SourceLocation,
  { stack = [], accesses = [], goroutines = [] }: FailureContext,
): string | undefined {
  const stacks = [
    stack,
    ...accesses.flatMap((each) => [each.stack, each.originStack]),
    ...goroutines.map((each) => each.stack),
  ];
  for (const frames of stacks) {
    const at = frames.findIndex((frame) => samePlace(frame, location));
    // The runtime's functions and closures have names that the source does not use.
    if (at >= 0)
      return /^(?!runtime\.).*\.(?!(?:func|gowrap|deferwrap)\d)(\p{L}[\p{L}\p{N}_]*)(?:\[\.\.\.\])?$/u.exec(
        frames[at - 1]?.func ?? "",
      )?.[1];
  }
  return undefined;
}

/** Every stack frame of a failure. */
export function framesOf(failure: FailureContext): Frame[] {
  return [
    ...(failure.stack ?? []),
    ...(failure.accesses ?? []).flatMap((access) => [...access.stack, ...access.originStack]),
    ...(failure.goroutines ?? []).flatMap((group) => [...group.stack, ...(group.createdBy ? [group.createdBy] : [])]),
  ];
}

/** The fullest path that the failure gives for a place: testify's trace or a stack may spell out a bare name. */
export function fullestPath(location: SourceLocation, failure: FailureContext): string {
  if (baseName(location.file) !== location.file) return location.file;
  const traced = (failure.messages ?? []).flatMap((message) => message.trace ?? []);
  const fuller = [...traced, ...framesOf(failure)].find(
    (each) => each.file !== location.file && samePlace(each, location),
  );
  return fuller?.file ?? location.file;
}

export function samePlace(a: SourceLocation, b: SourceLocation): boolean {
  return a.line === b.line && (a.file === b.file || a.file === baseName(b.file) || b.file === baseName(a.file));
}

/** The import path of the folder that holds a frame's function. The linker escapes dots in its last element. */
export function packageOf({ func }: Clue): string | undefined {
  return (
    func &&
    packageOfFunction(func)
      .replaceAll("%2e", ".")
      .replace(/_test$/, "")
  );
}
