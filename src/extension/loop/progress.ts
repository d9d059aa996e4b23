// What a running job is doing, in the words of the Loop view.
import { count, grouped } from "../../core/text/count";
import type { LoopEvent } from "../../loop/events";
import { describeSeconds } from "../../loop/quantities";
import type { Activity } from "./state";

export function activityOf(event: LoopEvent): Activity | undefined {
  switch (event.type) {
    case "building":
      return { title: "Building…", detail: event.test.package, brief: "building" };
    case "starting":
      return { title: "Running it once…", detail: event.test.package, brief: "first run" };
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
    case "explaining":
      return { title: "Finding the order that matters…", brief: "finding the order" };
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
