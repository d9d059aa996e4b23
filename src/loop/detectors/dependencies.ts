// In which uninstrumented packages goroutines were seen to meet.
import { isStandardLibrary, packageOfFunction } from "../../core/failures/stacks/frames";
import type { Dependency } from "../build/model";
import type { Trace } from "../choices/model";
import { type Call, stacksIn } from "./executionTrace";

/** The innermost call of a stack at which a goroutine blocks, or wakes another. */
const MEETING =
  /^(?:runtime\.(?:chansend|chanrecv|closechan|selectgo|selectnb)|(?:internal\/)?sync\.\(\*(?:Mutex|RWMutex|WaitGroup|Cond)\)|context\.\(\*cancelCtx\)\.cancel|time\.Sleep)/;

/**
 * Import paths, the one with most meeting places first. Go's execution trace shows where goroutines began, waited or
 * woke each other. Those that never had to wait show in the hook's trace, as two that used one package's objects.
 */
export function dependenciesMetIn(
  executionTrace: Buffer,
  trace: Trace | undefined,
  dependencies: Dependency[],
): string[] {
  const known = new Set(dependencies.map(({ importPath }) => importPath));
  const places = new Map<string, number>();
  for (const importPath of [...stacksIn(executionTrace).map(meetingPackageOf), ...enteredBySeveral(trace)]) {
    if (importPath && known.has(importPath)) places.set(importPath, (places.get(importPath) ?? 0) + 1);
  }
  return [...places].sort(([a, ofA], [b, ofB]) => ofB - ofA || a.localeCompare(b)).map(([importPath]) => importPath);
}

function meetingPackageOf(stack: Call[]): string | undefined {
  const at = stack.findIndex((call) => !isStandardLibrary(call));
  const call = stack[at];
  // A new goroutine's stack is its function alone. Any other stack may only be where a goroutine was preempted.
  const begins = stack.length === 1;
  // A lock that the standard library takes for itself, as in fmt or log, is no meeting of its caller's.
  const waits =
    at > 0 && stack.slice(0, at).every(({ func }) => /^(?:runtime|internal\/|sync|context|time)/.test(func));
  if (!call || !(begins || (waits && stack.slice(0, at).some(({ func }) => MEETING.test(func))))) return undefined;
  // The linker escapes the dots in a path's last element: gopkg.in/yaml%2ev3.
  return packageOfFunction(call.func).replaceAll("%2e", ".");
}

function enteredBySeveral(trace: Trace | undefined): string[] {
  const visitors = new Map<string, Set<number>>();
  for (const { site, goroutine } of trace?.events ?? []) {
    for (const importPath of site.enters ?? [])
      visitors.set(importPath, (visitors.get(importPath) ?? new Set<number>()).add(goroutine));
  }
  // Tests and subtests mostly run one after another, each on a goroutine of its own.
  const meet = (ids: Set<number>): boolean => ids.size > 1 && [...ids].some((id) => !trace?.goroutines.get(id)?.isTest);
  return [...visitors].filter(([, ids]) => meet(ids)).map(([importPath]) => importPath);
}
