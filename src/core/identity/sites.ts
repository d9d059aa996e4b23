// Which functions of a stack say where a failure is, by names that survive another Go version or checkout.
import { isOwnFrame, isUserFrame } from "../failures/stacks/frames";
import { baseName } from "../log/text";
import type { Frame, GoroutineGroup, RaceAccess } from "../model";

/** Logging and assertion helpers. They only report a fault, which lies in their caller. */
const MESSENGER = /\.(?:(?:Print|Log|Fatal|Panic|Error|Warn|Info|Debug|Fail)(?:f|ln|Now)?|[mM]ust\w*|[aA]ssert\w*)$/;
const LOGGER = /^(?:\w*(?:test|grpc|[kgsz])log|log(?:ger|ging|r|rus|util)?|zap\w*)\.|Logger\./;
const GENERATED_NAME = /(?:\.(?:func|gowrap|deferwrap)?\d+|-range\d+|-fm|·\w+)(?=[.·-]|$)/g;

/** `example.com/yard/v2.(*Grid[...]).place.func1` is `yard.Grid.place`. */
export function functionName(frame: Frame): string {
  return baseName(frame.func.replace(/\[[^[]*\]|\/v\d+(?=\.[^/]*$)/g, ""))
    .replace(/[(*)]/g, "")
    .replace(GENERATED_NAME, "");
}

/** The project's own frames, innermost first; a dependency's only where it has none. */
export function tellingFrames(stack: Frame[]): Frame[] {
  const own = stack.filter((frame, at) => isOwnFrame(frame) && !isMessenger(frame, stack[at - 1]));
  return own.length > 0 ? own : stack.filter(isUserFrame);
}

/** An atomic access may have no frame of the user's, and then its goroutine's origin stands for it. */
export function accessFrame({ stack, origin }: RaceAccess): Frame | undefined {
  // A t.Log from a goroutine that outlived its test races with the testing package, not with a frame of the user's.
  return tellingFrames(stack)[0] ?? stack.find(({ func }) => func.startsWith("testing.")) ?? origin;
}

/** Where a goroutine waits and how it got there, or else who started it. */
export function goroutineFrames({ stack, createdBy }: GoroutineGroup): Frame[] {
  const telling = tellingFrames(stack.some(isOwnFrame) || !createdBy ? stack : [...stack, createdBy]);
  return telling.length > 0 ? telling : [createdBy ?? stack.at(-1)].filter((frame) => frame !== undefined);
}

function isMessenger(frame: Frame, callee: Frame | undefined): boolean {
  const writesToTest = frame.func.endsWith(".Write") && /^testing\..*\.Logf?$/.test(callee?.func ?? "");
  return writesToTest || MESSENGER.test(frame.func) || LOGGER.test(functionName(frame));
}
