// A testify mock fails inside its own method, which is often generated. What went wrong is the call to that method.
import type { Frame, SourceLocation } from "../../model";
import { isLibraryPath, isOwnFrame, placeIn, topUserFrame } from "./frames";

const TESTIFY_MOCK = /stretchr\/testify\/mock\./;
const COMPLAINT = /^\s*(?:assert: )?mock: /;

/** The top frame in the user's code, but for a mock's method. */
export function placeOfPanic(stack: Frame[], message: string): SourceLocation | undefined {
  const place = belowMock(stack).find(isOwnFrame) ?? callerOfMock(message) ?? topUserFrame(stack);
  return place && { file: place.file, line: place.line };
}

/** The frames below the mock's method, where the panic is testify's; otherwise all. */
function belowMock(stack: Frame[]): Frame[] {
  const called = stack.findIndex(
    ({ func }, at) => TESTIFY_MOCK.test(func) && !TESTIFY_MOCK.test(stack[at + 1]?.func ?? ""),
  );
  // A callback or an argument's method that the mock called, and that panicked, is the user's own fault.
  const isTestifys = stack
    .slice(0, called)
    .every(({ func }) => /^(?:panic$|runtime[./]|testing\.)/.test(func) || TESTIFY_MOCK.test(func));
  return called >= 0 && isTestifys ? stack.slice(called + 2) : stack;
}

/** The complaint ends in `at: [mock_pool.go:9 pool.go:40 …]`, the mock's method first. */
export function callerOfMock(message: string): SourceLocation | undefined {
  const list = COMPLAINT.test(message) ? /^\s*at: \[([^\]\n]*)/m.exec(message)?.[1] : undefined;
  const places = (list?.split(" ") ?? []).flatMap((text) => placeIn(text) ?? []);
  return places.slice(1).find(({ file }) => file.endsWith(".go") && !isLibraryPath(file)) ?? places[0];
}
