// The stacks in one of Go's execution traces. Only its tables of stacks and strings are read, which are alike from
// Go 1.22 on: see src/internal/trace/tracev2/events.go in Go's source.

export interface Call {
  func: string;
  file: string;
}

const HEADER = /^go 1\.(\d+) trace\0+$/;
const HEADER_BYTES = 16;
const OLDEST_MINOR = 22;
const EVENT = { batch: 1, stacks: 2, strings: 4, experimentalBatch: 49, endOfGeneration: 52 };

/** A process that crashed leaves a trace that is cut short, or has no tables. */
export function stacksIn(trace: Buffer): Call[][] {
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
