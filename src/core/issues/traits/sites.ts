// Where a race, a panic, a hang or a leak happened.
import { isOwnFrame, isUserFrame, testOfStack } from "../../failures/stacks/frames";
import { accessFrame, functionName, goroutineFrames, tellingFrames } from "../../identity/sites";
import { baseName } from "../../log/text";
import type { Failure, Frame, GoroutineGroup } from "../../model";

export interface Site {
  name: string;
  file: string;
  /** In the project's own code, and not in a dependency or the standard library. */
  own: boolean;
  /** In a test, or in a package that helps tests. */
  inTests: boolean;
}

/** A goroutine that outlived its test. */
export interface Leak {
  top: Site;
  /** The outermost function that has a name of its own. */
  entry: Site;
}

export interface StackTraits {
  /** The top of a panic's or a hung test's stack, a race's two accesses, or where the leaked goroutines wait. */
  sites: Site[];
  /** The innermost functions of a race's accesses, sorted. They may be a library's or a logger's. */
  accessed?: string;
  leaks?: Leak[];
  /** Whether a test that timed out was blocked, and not just slow. */
  blocked?: boolean;
  /** Where a hang has a goroutine waiting for a lock: the functions that wait for one, or to send. */
  deadlocked?: Site[];
}

const TOP_FRAMES = 3;
const MAX_GOROUTINES = 10;
const BUSY = /^(?:running|runnable|sleep|syscall)/;
const LOCK = /^sync\.\(\*(?:RW)?Mutex\)\.R?Lock$/;
const CLOSURE = /\.(?:func|gowrap)\d+(?:\.\d+)*$/;
const TEST_CODE = /_test\.go$|\/(?:test(?:ing|utils?|helpers?|env|kit)|[a-z]+test|harness|framework)\/[^/]+$/;

/** `hungTest` is for the releases of Go whose time-outs name no test. */
export function stackTraitsOf(failure: Failure): StackTraits & { hungTest?: string } {
  const { kind, stack = [], accesses = [], goroutines = [] } = failure;
  switch (kind) {
    case "panic":
      return { sites: topSites(stack) };
    case "race": {
      const accessed = accesses.map(({ frame }) => (frame ? functionName(frame) : "")).sort();
      const sites = accesses.flatMap((access) => accessFrame(access) ?? []).map(siteOf);
      return { sites, accessed: accessed.join(" and ") };
    }
    case "leak": {
      const leaks = goroutines.flatMap(leakOf);
      return { sites: leaks.map(({ top }) => top), leaks };
    }
    case "timeout": {
      const hung = hungGoroutine(failure);
      const frames = failure.stack ?? hung?.stack ?? [];
      const blocked = hung && !BUSY.test(hung.state);
      return { sites: topSites(frames), blocked, deadlocked: deadlockedIn(goroutines), hungTest: testOfStack(frames) };
    }
    default:
      return { sites: [] };
  }
}

/** A function and its closure count once. */
function topSites(stack: Frame[]): Site[] {
  const frames = new Map(tellingFrames(stack).map((frame) => [functionName(frame), frame]));
  return [...frames.values()].slice(0, TOP_FRAMES).map(siteOf);
}

function leakOf(group: GoroutineGroup): Leak[] {
  const frames = goroutineFrames(group);
  const [top] = frames;
  const entry = frames.findLast(({ func }) => !CLOSURE.test(func)) ?? top;
  return top && entry ? [{ top: siteOf(top), entry: siteOf(entry) }] : [];
}

function hungGoroutine({ goroutines = [], test }: Failure): GoroutineGroup | undefined {
  const own = goroutines.find((group) => group.test !== undefined && group.test === test);
  return own ?? goroutines.find(({ stack }) => stack.some(isUserFrame) && testOfStack(stack));
}

/** Goroutines that have waited minutes for a lock or to send. One that waits in a select or to receive may be idle. */
function deadlockedIn(goroutines: GoroutineGroup[]): Site[] {
  const wantsLock = ({ state, stack }: GoroutineGroup): boolean =>
    state.includes("Mutex") || stack.some(({ func }) => LOCK.test(func));
  const stuck = goroutines.filter((group) => group.waitMinutes && (wantsLock(group) || group.state === "chan send"));
  if (!stuck.some(wantsLock)) return [];
  const sites = stuck.flatMap(({ stack }) => topSites(stack).slice(0, 1));
  return sites.filter(({ own, inTests }) => own && !inTests).slice(0, MAX_GOROUTINES);
}

function siteOf(frame: Frame): Site {
  const { file } = frame;
  return { name: functionName(frame), file: baseName(file), own: isOwnFrame(frame), inTests: TEST_CODE.test(file) };
}
