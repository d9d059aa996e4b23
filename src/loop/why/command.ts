// `flakelens why`: builds a replay's test, and finds what decides it.
import { masked } from "../../core/secrets/mask";
import type { Order, Side, Timeline } from "../../core/timeline/model";
import { UserError } from "../../core/userError";
import { snapshotOf } from "../codeVersion";
import { aboutTest, type Context } from "../context";
import type { Harness } from "../harness";
import type { Replay } from "../replay/file";
import { type OpenReplay, withReplay } from "../replay/open";
import { isAmong, requireEverySite } from "../replay/place";
import type { AboutTest } from "../results";
import { requireBaseline } from "../search/baseline";
import { calibrate } from "../search/calibrate";
import { answerWhy, type Why } from "./answer";
import type { WhyRequest } from "./why";

export const DEFAULT_WHY_MILLIS = 60_000;

export interface WhyResult extends AboutTest, Why {
  /** The events that the timeline opens on. */
  passing: ShownEvent[];
  failing: ShownEvent[];
  /** Where no pair was confirmed now: the one that the replay records. */
  recordedOrder?: Order;
}

export interface ShownEvent {
  goroutine: number;
  /** The goroutine's function. */
  name: string;
  kind: string;
  /** Empty for a line of output that names no source. */
  file: string;
  line: number;
  text: string;
  micros: number;
  mark?: string;
  note?: string;
}

export function why(replay: Replay, maxMillis: number, context: Context): Promise<WhyResult> {
  return withReplay(replay, context, async (opened) => {
    const code = snapshotOf(opened.request.binary.sourceDirectories);
    const { harness, request } = await readyToAsk(replay, opened, maxMillis);
    const { why, timeline } = await answerWhy(harness, request);
    context.signal.throwIfAborted();
    const events = { passing: eventsThatMatter(timeline, "passing"), failing: eventsThatMatter(timeline, "failing") };
    return {
      ...aboutTest(harness.binary, replay.run, await code, opened.doubts),
      ...why,
      recordedOrder: why.order ? undefined : replay.order,
      ...masked(events, process.env),
    };
  });
}

export async function readyToAsk(
  replay: Replay,
  { request, placed, onStep }: OpenReplay,
  maxMillis: number,
): Promise<{ harness: Harness; request: WhyRequest }> {
  const { instrumentingError } = request.binary;
  if (instrumentingError)
    throw new UserError(`The test could not be instrumented, so it cannot be traced: ${instrumentingError}`);
  requireEverySite(placed);
  onStep({ type: "explaining" });
  const { baseline } = await calibrate(await requireBaseline({ ...request, maxMillis }));
  return {
    harness: baseline.harness,
    request: {
      test: replay.failure?.test ?? replay.run?.replace(/[$^]/g, "") ?? replay.package,
      scenario: placed.scenario,
      isFlake: (failure) => isAmong(failure, replay.signatures),
      recorded: replay.failure,
      maxMillis,
    },
  };
}

function eventsThatMatter({ runs, operations }: Timeline, side: Side): ShownEvent[] {
  const { events, goroutines } = runs[side];
  return events.flatMap(({ lane, operation, micros, mark, note, matters }) => {
    const [goroutine, done] = [goroutines[lane], operations[operation]];
    if (!goroutine || !done || !(matters || mark)) return [];
    const { kind, file, line, text } = done;
    return { goroutine: goroutine.id, name: goroutine.name, kind, file, line, text, micros, mark, note };
  });
}
