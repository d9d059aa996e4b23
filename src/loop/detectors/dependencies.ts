// In which uninstrumented packages goroutines began, waited or woke each other. Go's execution trace has a stack for
// each such event. Only its tables of stacks and strings are read, which are alike from Go 1.22 on.
import { isStandardLibrary, packageOfFunction } from "../../core/failures/stacks/frames";
import type { Dependency } from "../build/model";

interface Call {
  func: string;
  file: string;
}

const HEADER = /^go 1\.(\d+) trace\0+$/;
const HEADER_BYTES = 16;
const OLDEST_MINOR = 22;
const EVENT = { batch: 1, stacks: 2, strings: 4, experimentalBatch: 49, endOfGeneration: 52 };

/** The innermost call of a stack at which a goroutine blocks, or wakes another. */
const MEETING =
  /^(?:runtime\.(?:chansend|chanrecv|closechan|selectgo|selectnb)|(?:internal\/)?sync\.\(\*(?:Mutex|RWMutex|WaitGroup|Cond)\)|context\.\(\*cancelCtx\)\.cancel|time\.Sleep)/;

/** Import paths, the one with most meeting places first. */
export function dependenciesMetIn(trace: Buffer, dependencies: Dependency[]): string[] {
  const known = new Set(dependencies.map(({ importPath }) => importPath));
  const places = new Map<string, number>();
  for (const stack of stacksIn(trace)) {
    const importPath = meetingPackageOf(stack);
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

/** A process that crashed leaves a trace that is cut short, or has no tables. */
function stacksIn(trace: Buffer): Call[][] {
  if (!(Number(HEADER.exec(trace.toString("latin1", 0, HEADER_BYTES))?.[1]) >= OLDEST_MINOR)) return [];
  let at = HEADER_BYTES;
  const number = (): number => {
    let value = 0;
    for (let scale = 1; at < trace.length; scale *= 128) {
      const byte = trace[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    return value;
  };

  // Each generation of the trace numbers its strings afresh.
  const strings = new Map<string, string>();
  const stacks: Call[][] = [];
  while (at < trace.length) {
    const type = trace[at++];
    if (type === EVENT.endOfGeneration) continue;
    if (type === EVENT.experimentalBatch) at++;
    else if (type !== EVENT.batch) break;
    const [generation, , , length] = [number(), number(), number(), number()];
    const end = at + length;
    if (end > trace.length) break;
    const table = type === EVENT.batch ? trace[at++] : undefined;
    while (at < end && (table === EVENT.strings || table === EVENT.stacks)) {
      at++;
      const [id, size] = [number(), number()];
      if (table === EVENT.strings) {
        strings.set(`${generation} ${id}`, trace.toString("utf8", at, at + size));
        at += size;
        continue;
      }
      const stack: Call[] = [];
      while (stack.length < size && at < end) {
        const [, func, file] = [number(), number(), number(), number()];
        stack.push({ func: `${generation} ${func}`, file: `${generation} ${file}` });
      }
      stacks.push(stack);
    }
    at = end;
  }
  return stacks.map((stack) =>
    stack.map(({ func, file }) => ({ func: strings.get(func) ?? "", file: strings.get(file) ?? "" })),
  );
}
