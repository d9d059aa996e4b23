// Traces written by hand, an event to a line: `2 before lock record pool.go:38 s.mu.Lock() @7 < run pool.go:26` is
// the goroutine, the site with its function and statement, the address of its object, and then each caller.
import type { Site, StackFrame, Trace, TraceEvent } from "../../../../src/loop/choices/model";

export const ROOT = "/m";
const pathOf = (file: string) => (file.startsWith("/") ? file : `${ROOT}/${file.includes("/") ? "" : "pool/"}${file}`);

export function traceOf(text: string): Trace & { sites: Site[] } {
  const [sites, stacks] = [new Map<string, Site>(), new Map<number, StackFrame[]>()];
  const stackIds: string[] = [];
  const lines = text.trim().split(/\s*\n\s*/);
  const events = lines.map((row, at): TraceEvent => {
    const [own, ...callers] = row.split(" < ");
    const [, goroutine, key, position, operation, func, file, line, statement, object] =
      /^(\d+) ((\w+) (\w+) (\S+) (\S+):(\d+) (.*?))(?: @(\d+))?$/.exec(own!) as any;
    const inTest = /_test\.go|wait\//.test(file) || undefined;
    const place = { func, file: pathOf(file), line: Number(line) };
    if (!sites.has(key)) sites.set(key, { id: sites.size, ...place, position, operation, statement, inTest } as Site);
    if (!stackIds.includes(key + callers)) stackIds.push(key + callers);
    const stack = stackIds.indexOf(key + callers) + 1;
    const frames = callers.map((caller) => caller.split(/[ :]/));
    stacks.set(stack, [
      place,
      ...frames.map(([func, file, line]) => ({ func: func!, file: pathOf(file!), line: Number(line) })),
    ]);
    return {
      goroutine: Number(goroutine),
      site: sites.get(key)!,
      pass: 1,
      micros: at,
      stack,
      object: object && Number(object),
    };
  });
  const goroutines = new Map(events.map(({ goroutine: id }) => [id, { id, func: `m/pool.g${id}`, isTest: id === 1 }]));
  return { events, stacks, goroutines, epochMicros: 0, truncated: false, sites: [...sites.values()] };
}
