// The loop's events and results in the words of the Loop view.

import type { FailureContext } from "../../core/gocode/clue";
import type { Failure } from "../../core/model";
import { count, grouped } from "../../core/text/count";
import { KIND_NAMES, placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import type { LoopEvent } from "../../loop/events";
import { describeRate, describeSeconds } from "../../loop/quantities";
import type { FailureRate, LoopResult } from "../../loop/results";
import type { Activity, LoopState, RunLog } from "./state";

export function activityOf(event: LoopEvent): Activity | undefined {
  switch (event.type) {
    case "building":
      return { title: "Building…", detail: event.test.package, brief: "building" };
    case "searching": {
      const { runs, failed, runsPerSecond, seconds, strategy } = event;
      const rate = `${runsPerSecond >= 10 ? grouped(Math.round(runsPerSecond)) : runsPerSecond.toFixed(1)}/s`;
      const tally = `${count(runs, "run")}${failed > 0 ? `, ${grouped(failed)} failed` : ""} · ${rate}`;
      return { title: `${tally} · ${describeSeconds(seconds)}`, detail: strategy, brief: tally };
    }
    case "found":
    case "shrinking":
      return {
        title: "It failed. Finding the line…",
        detail: "step" in event ? event.step : undefined,
        brief: "finding the line",
      };
    case "replaying": {
      const tally = `${event.runs} of ${event.count}, ${event.failed} failed`;
      return { title: `Replaying: ${tally}`, brief: `replaying ${tally}` };
    }
    case "verifying": {
      const tally = `${count(event.runs, "run")}, ${grouped(event.failed)} failed`;
      return { title: `Verifying: ${tally}`, detail: event.step, brief: `verifying: ${tally}` };
    }
    default:
      return undefined;
  }
}

export function searchOutcome({
  outcome,
  runs,
  seconds,
  cancelled,
  neededDelays,
  rates,
}: LoopResult): LoopState["outcome"] {
  if (outcome === "failed") {
    const detail = neededDelays ? "It took injected delays." : "It took no injected delay.";
    return { tone: "failed", title: `Failed after ${count(runs, "run")}, in ${describeSeconds(seconds)}`, detail };
  }
  const found = rates.length > 0 ? "That failure did not come" : "No failure";
  return {
    tone: "neutral",
    title: `${found} in ${count(runs, "run")}`,
    detail: `${cancelled ? "Stopped after" : "It took"} ${describeSeconds(seconds)}.`,
  };
}

export function rateOutcome({ runs, failed, seconds }: LoopResult): LoopState["outcome"] {
  const title = `${failed > 0 ? count(failed, "failure") : "No failure"} in ${count(runs, "run")}`;
  const sentence = `Without delays, it failed in ${describeRate({ hits: failed, tries: runs })}.`;
  return { tone: failed > 0 ? "failed" : "neutral", title, detail: describeSeconds(seconds), sentence };
}

export function rateLog({ log, failure, failed, runs }: FailureRate): RunLog {
  return { file: log ?? "", title: describeRate({ hits: failed, tries: runs }), detail: gistOf(failure) };
}

export function gistOf({ location, message, kind }: FailureContext): string {
  const text = oneLine(message ?? "", 160) || (kind ? KIND_NAMES[kind] : "");
  return location ? `${oneLine(placeOf(location), 80)}: ${text}` : text;
}

/** Small enough to store. */
export function essenceOf({
  kind,
  test,
  framework,
  hostTest,
  message,
  location,
  accesses,
  stack,
}: Failure): FailureContext {
  return {
    kind,
    test,
    framework,
    hostTest,
    location,
    accesses,
    stack: stack?.slice(0, 30),
    message: message.slice(0, 10_000),
  };
}
