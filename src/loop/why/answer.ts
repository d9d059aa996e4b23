// The answer to "why does it fail?", for a command that already has the test built.
import { relative } from "node:path";
import { sameFlake } from "../../core/identity/same";
import type { Failure } from "../../core/model";
import { masked } from "../../core/secrets/mask";
import type { Explanation, Order, OrderedOperation, Timeline } from "../../core/timeline/model";
import { costOfFreshRun, type Harness } from "../harness";
import type { Shrunk } from "../shrink/shrink";
import { keep } from "../store";
import { explain } from "./explain";
import { gatherEvidence, type WhyRequest } from "./why";

const BRIEF_MILLIS = 5000;
const USUAL_RUNS = 20;

export interface Why extends Explanation {
  /** The file that holds the timeline, where a failing run was traced. */
  timeline?: string;
}

export async function answerWhy(harness: Harness, request: WhyRequest): Promise<{ why: Why; timeline: Timeline }> {
  const evidence = await gatherEvidence(harness, request);
  const { explanation, timeline } = explain(evidence, request, harness.binary);
  const why = masked(explanation, process.env, evidence.runs.failing?.failures);
  const file = evidence.runs.failing && (await keep("timelines", why.test, JSON.stringify({ ...timeline, ...why })));
  return { why: { ...why, timeline: file }, timeline };
}

/** For a replay file, which travels to other checkouts. */
export function portableOrder(order: Order, moduleRoot: string): Order {
  const portable = (operation: OrderedOperation): OrderedOperation => ({
    ...operation,
    file: relative(moduleRoot, operation.file).replaceAll("\\", "/"),
  });
  return { ...order, first: portable(order.first), second: portable(order.second) };
}

/** A loop ends with the answer where that is quick. `flakelens why` takes as long as it needs. */
export async function answerBriefly({ baseline, scenario, failure, samples }: Shrunk): Promise<Why> {
  const { harness } = baseline;
  const waitMillis = Math.max(0, (samples[0]?.millis ?? 0) - harness.timing.runMillis);
  const isQuick = USUAL_RUNS * costOfFreshRun(harness, waitMillis) < BRIEF_MILLIS;
  const request = {
    test: failure.test ?? harness.settings.run ?? harness.binary.importPath,
    scenario,
    isFlake: (each: Failure): boolean => sameFlake(each, failure),
    recorded: failure,
    maxMillis: isQuick ? BRIEF_MILLIS : 0,
  };
  return (await answerWhy(harness, request)).why;
}
