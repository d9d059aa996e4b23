// What the hook's watcher is told, and what it reports of blocked goroutines. go/hook/watch.go is the other side.

export const WATCH_VARIABLE = "FLAKELENS_WATCH";
/** Windows limits the length of a variable. */
const MOST_LASTING = 50;

export interface WatchRequest {
  leaks: boolean;
  /** How long the process may go on with no test running: in init and TestMain. */
  outsideMillis: number;
  /** From `lastingOrigins`: goroutines that the leak check need hardly wait for. */
  lasting: string[];
}

/** A goroutine is about to lock or unlock. A deferred unlock comes twice: with its address, and with 0 when it runs. */
export interface Use {
  goroutine: number;
  siteKey: number;
  address: number;
}

export interface Watched {
  /** `leftover` goroutines outlived the run that began them. A `deadlock` is proven, and a `hang` is not. */
  kind: "leftover" | "deadlock" | "hang";
  /** The test after which the leftovers were seen. */
  test: string;
  /** As `runtime.Stack` prints it. The state of a goroutine that provably waits for ever ends in `(leaked)`. */
  dump: string;
  /** In order. Empty where they were not recorded, or were too many. */
  uses: Use[];
}

export function formatWatch({ leaks, outsideMillis, lasting }: WatchRequest): string {
  const outside = Number.isFinite(outsideMillis) ? Math.round(outsideMillis * 1000) : -1;
  const query = new URLSearchParams({ leaks: String(leaks), outside: String(outside) });
  for (const origin of lasting.slice(0, MOST_LASTING)) query.append("lasting", origin);
  return query.toString();
}

/** The places of the `go` statements, as printed, whose goroutines the leak check waited for in vain. */
export function lastingOrigins({ kind, dump }: Watched): string[] {
  if (kind !== "leftover" || dump.includes("(leaked)")) return [];
  return Array.from(dump.matchAll(/^created by .*\n(.*)/gm), ([, origin = ""]) => origin);
}

/**
 * The latest entry for each run, by its index. An entry is `KIND RUN TEST`, a line of uses (latest first), the dump, and a zero byte.
 * A crash may cut the last one short.
 */
export function parseWatched(text: string): Map<number, Watched> {
  const byRun = new Map<number, Watched>();
  for (const entry of text.split("\0").slice(0, -1)) {
    const [head = "", uses = ""] = entry.split("\n", 2);
    const [kind, run, test = ""] = head.split(" ");
    byRun.set(Number(run), {
      kind: kind as Watched["kind"],
      test,
      dump: entry.slice(head.length + uses.length + 2),
      uses: Array.from(uses.matchAll(/(\d+),(\d+),(\d+)/g), ([, goroutine, siteKey, address]) => ({
        goroutine: Number(goroutine),
        siteKey: Number(siteKey),
        address: Number(address),
      })).reverse(),
    });
  }
  return byRun;
}
