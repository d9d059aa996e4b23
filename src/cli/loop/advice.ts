// What to do about a doubt, in the terminal. The editor has buttons and settings of its own for these.
import { type Doubt, describeDoubt } from "../../loop/doubts";

const ADVICE: Partial<Record<Doubt["kind"], string>> = {
  "settings-omitted": "If the test needs them, give flags after -- and variables with --env.",
  "not-shrunk": "Without --no-shrink, the loop finds the line.",
  "uncertain-hang": "--run-timeout sets how long a run may take.",
  "no-run-finished": "Allow more with --max-time.",
  "sleep-not-outlasted": "Allow more with --max-time.",
  "too-few-runs": "Allow more with --max-time.",
  "code-edited": "Verify it again.",
  masked: "Mend that failure first, or leave it out with --ignore.",
};

export function adviceFor({ kind }: Doubt): string | undefined {
  return ADVICE[kind];
}

export function noteOn(doubt: Doubt): string {
  return [describeDoubt(doubt), adviceFor(doubt)].filter(Boolean).join(" ");
}
