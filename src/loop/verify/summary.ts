// A verdict's reason, in one sentence.
import { grouped } from "../../core/text/count";
import { describeDoubt } from "../doubts";
import { describeCleanRuns, describeMicros } from "../quantities";
import type { Replay } from "../replay/file";
import { failsAsRecorded } from "../replay/place";
import type { Verdict, VerifyStep } from "../results";
import { effectiveScenario, totalMicros } from "../scenario";
import type { Judgement } from "./judge";
import type { Objection } from "./model";

export const VERDICT_PHRASES: Record<Verdict, string> = {
  fixed: "Fixed",
  narrowed: "Narrowed, not fixed",
  "still-fails": "Still fails",
  inconclusive: "Inconclusive",
};

export function verdictOf({ objection, undecided }: Judgement): Verdict {
  return objection?.verdict ?? (undecided ? "inconclusive" : "fixed");
}

/** `failed 20/20 before; 0/300 now; below 1% at 95% confidence`. */
export function summaryOf(replay: Replay, judgement: Judgement): string {
  const { replayed } = judgement;
  return [
    `failed ${fraction({ failed: replay.hits, runs: replay.tries })} before`,
    ...(replayed?.runs ? [`${fraction(replayed)} now`] : []),
    ...reasonsOf(replay, judgement),
  ].join("; ");
}

function reasonsOf(replay: Replay, judgement: Judgement): string[] {
  const { objection, undecided, replayed, searched } = judgement;
  if (objection) {
    const otherwise = failsAsRecorded(objection.run, replay) ? [] : ["the failure reads differently now"];
    return [...whereItFailed(objection, judgement), ...otherwise];
  }
  if (undecided) {
    // A name such as TestPost keeps its capital.
    return [
      describeDoubt(undecided)
        .replace(/^(?:It|The|No|Every) /, (word) => word.toLowerCase())
        .replace(/\.$/, ""),
    ];
  }
  if (replayed) return [describeCleanRuns(replayed.runs)];
  return [`the replay no longer applies, and a fresh search failed ${fraction(searched)}`];
}

function whereItFailed({ step, run, verdict }: Objection, { replayed, searched }: Judgement): string[] {
  if (step === replayed) return verdict === "narrowed" ? ["it takes a longer delay than it did"] : [];
  const { choices } = effectiveScenario(run);
  const micros = totalMicros(choices);
  const forced = choices.length > 0 ? "with a forced choice" : "with nothing forced";
  const how = micros > 0 ? `with up to ${describeMicros(micros)} of delay` : forced;
  return [step === searched ? `a fresh search made it fail ${how}` : `${fraction(step)} ${how}`];
}

function fraction({ failed, runs }: Omit<VerifyStep, "title"> = { failed: 0, runs: 0 }): string {
  return `${grouped(failed)}/${grouped(runs)}`;
}
