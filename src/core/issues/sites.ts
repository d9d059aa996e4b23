// Which functions of a stack say where a failure is, by names that survive another Go version or checkout.
import { isUserFrame } from "../failures/frames";
import type { Failure, Frame, RaceAccess } from "../model";

const DEPENDENCY = /\/pkg\/mod\/|@v\d|(?:^|\/)vendor\//;
/** Functions that only pass on what their caller did wrong. */
const MESSENGER = /\.(?:(?:Print|Log|Fatal|Panic|Error|Warn|Info|Debug|Fail)(?:f|ln|Now)?|[mM]ust\w*|[aA]ssert\w*)$/;
const LOGGER = /^(?:\w*(?:test|grpc|[kgsz])log|log(?:ger|ging|r|rus|util)?|zap\w*)\.|Logger\./;
const GENERATED_NAME = /(?:\.(?:func|gowrap|deferwrap)?\d+|-range\d+|-fm|·\w+)(?=[.·-]|$)/g;

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** `example.com/yard.(*Grid[...]).place.func1` is `yard.Grid.place`. */
export function functionName(frame: Frame): string {
  return baseName(frame.func.replace(/\[[^[]*\]/g, ""))
    .replace(/[(*)]/g, "")
    .replace(GENERATED_NAME, "");
}

export function isOwnFrame(frame: Frame): boolean {
  return isUserFrame(frame) && !DEPENDENCY.test(frame.file);
}

/** The project's own frames, innermost first; a dependency's only where it has none. */
export function tellingFrames(stack: Frame[]): Frame[] {
  const own = stack.filter((frame) => isOwnFrame(frame) && !isMessenger(frame));
  return own.length > 0 ? own : stack.filter(isUserFrame);
}

/** An atomic access may have no frame of the user's, and then its goroutine's origin stands for it. */
export function accessFrame({ stack, origin }: RaceAccess): Frame | undefined {
  // What a late t.Log races with is the end of whichever test was running.
  return tellingFrames(stack)[0] ?? stack.find(({ func }) => func.startsWith("testing.")) ?? origin;
}

/** For each leaked goroutine, where it waits, or else who started it. */
export function leakedFrames(failure: Failure): Frame[] {
  return (failure.goroutines ?? []).flatMap(({ stack, createdBy }) => {
    const frames = createdBy ? [...stack, createdBy] : stack;
    return tellingFrames(frames)[0] ?? frames.at(-1) ?? [];
  });
}

function isMessenger(frame: Frame): boolean {
  return MESSENGER.test(frame.func) || LOGGER.test(functionName(frame));
}
