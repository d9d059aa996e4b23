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
  /** The Go test that was running, with its subtests. */
  test?: string;
}

export function clueFor(location: SourceLocation & { func?: string }, failure: FailureContext): Clue {
  const here = (other: SourceLocation | undefined): boolean => other !== undefined && samePlace(location, other);
  const { line } = location;
  const func = location.func ?? framesOf(failure).find(here)?.func;
  if (func) return { line, func };

  const test = failure.framework ? undefined : failure.test;
  const own = here(failure.location) && (failure.kind === "assertion" || failure.kind === "log-error");
  const said = [...(failure.messages ?? []), ...(failure.before ?? [])].find((each) => here(each.location));
  const logged = own ? failure.kind === "log-error" : said && "level" in said;
  return { line, test: logged ? undefined : test, logged, message: own ? failure.message : said?.text };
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
