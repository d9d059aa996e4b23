// A test's first run in a sweep. Nothing is known of how long it takes, so it may have to give way to other work.
import { placeOf, shortFunction } from "../../core/text/phrases";
import { describeSeconds } from "../quantities";
import { detectorOf, type Run } from "../scenario";
import { type BaselineOutcome, type TestRequest, takeBaseline } from "../search/baseline";

/** A run that is asked to give way may go on for this long, since most end sooner. */
const GRACE_MILLIS = 5000;

/** A run that was cut short is `unfinished`, however stuck it looks: waiting for a timer looks just like hanging. */
export async function takeFirstRun(request: TestRequest, giveWay: AbortSignal): Promise<BaselineOutcome> {
  const { executor, binary, limits, signal } = request;
  const began = executor.clock.now();
  const [stopper, ended] = [new AbortController(), new AbortController()];
  const stop = (): void => stopper.abort();
  const stopSoon = (): void => void executor.clock.sleep(GRACE_MILLIS, ended.signal).then(stop);
  signal.addEventListener("abort", stop);
  giveWay.addEventListener("abort", stopSoon);
  try {
    const taken = await takeBaseline({ ...request, signal: stopper.signal });
    if (taken.outcome !== "ran") return taken;
    const { first, millis, harness } = taken.baseline;
    const limitMillis = limits?.runTimeout ?? binary.asked.timeoutMillis ?? Infinity;
    const wasCutShort = detectorOf(first) === "hang" && first.millis < limitMillis && !first.deadlock?.cycle.length;
    if (wasCutShort) return { outcome: "unfinished", millis, run: first };
    return { outcome: "ran", baseline: { ...taken.baseline, harness: { ...harness, signal } } };
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
    return { outcome: "unfinished", millis: executor.clock.now() - began };
  } finally {
    signal.removeEventListener("abort", stop);
    giveWay.removeEventListener("abort", stopSoon);
    ended.abort();
  }
}

export function describeUnfinished(millis: number, run: Run | undefined): string {
  const frame = run?.failures[0]?.stack?.find(({ file }) => file.endsWith("_test.go"));
  const where = frame ? ` It was in ${shortFunction(frame.func)}, at ${placeOf(frame)}.` : "";
  return `No run finished in ${describeSeconds(millis / 1000)}.${where}`;
}
