// What the steps of verify share. Each step gives its objection to the change, if it has one.
import type { Site } from "../choices/model";
import type { OnStep } from "../events";
import type { Replay } from "../replay/file";
import type { Placed } from "../replay/place";
import type { Verdict, VerifyStep } from "../results";
import type { Run, Scenario } from "../scenario";
import type { Baseline } from "../search/baseline";
import type { Tally } from "../statistics";
import type { Evidence } from "./evidence";

export interface JudgeOptions {
  /** How long to search afresh. It also bounds each other step. */
  maxMillis?: number;
  /** Also runs the package's other tests. */
  neighbours?: boolean;
  /** False where the code is known to be that which failed. */
  codeChanged: boolean;
  seed: number;
  onStep?: OnStep;
}

export interface Verification extends JudgeOptions {
  baseline: Baseline;
  replay: Replay;
  placed: Placed;
  evidence: Evidence;
  /** The most stall that the test must bear. */
  budgetMillis: number;
}

/** What counts against the change. */
export interface Objection {
  verdict: Extract<Verdict, "narrowed" | "still-fails">;
  run: Run;
  step: VerifyStep;
  /** What was forced, and how often it failed. Absent where the test fails with nothing forced too. */
  forced?: Tally & { scenario: Scenario; limit?: Site };
}
