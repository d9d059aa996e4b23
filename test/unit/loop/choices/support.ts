import type { Position, Site, Trace, TraceEvent } from "../../../../src/loop/choices/model";

let lastId = 0;

export function siteAt(line: number, position: Position, more: Partial<Site> = {}): Site {
  const id = lastId++;
  const where = { file: "/src/a.go", package: "example.com/a", func: "F", statement: `line${line}()`, ordinal: 0 };
  return { id, key: 1000 + id, line, position, operation: "atomic", ...where, ...more };
}

/** Numbers the passes. Events are 100 µs apart unless they say otherwise. */
export function traceOf(...steps: [goroutine: number, site: Site, more?: Partial<TraceEvent>][]): Trace {
  const passes = new Map<Site, number>();
  const events = steps.map(([goroutine, site, more], at): TraceEvent => {
    passes.set(site, (passes.get(site) ?? 0) + 1);
    return { goroutine, site, pass: passes.get(site)!, micros: 100 * at, ...more };
  });
  return { events, goroutines: new Map(), stacks: new Map(), epochMicros: 0, truncated: false };
}
