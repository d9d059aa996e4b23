// What the results of `loop`, `replay` and `verify` change in the Loop view.
import type { FailureContext } from "../../core/gocode/clue";
import type { Failure } from "../../core/model";
import { count } from "../../core/text/count";
import { KIND_NAMES, placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import type { Doubt } from "../../loop/doubts";
import { describeRate, describeSeconds } from "../../loop/quantities";
import type {
  AboutTest,
  FailingRun,
  Interference,
  LoopResult,
  ReplayResult,
  ReplaySummary,
  VerifyResult,
} from "../../loop/results";
import { ASIDE_PHRASES } from "../../loop/verify/markdown";
import { shownWhy } from "../timeline/shownWhy";
import { relatedLines, suspectedLines } from "./relatedLines";
import type { LoopState, Offer, Outcome, RunLog, ShownFlake, TestedCode } from "./state";

const INTERFERENCES: Record<Interference["kind"], { title: string; sentence: string }> = {
  "second-run": {
    title: "It fails on a second run in one process",
    sentence:
      "The test passes in a fresh process, and fails when that process runs it again. Look for state that it leaves behind.",
  },
  "own-copy": {
    title: "It fails beside a copy of itself",
    sentence: "The test passes alone, and fails while a copy of it runs. Look for a fixed port or path.",
  },
};
const NEEDS_TIME: Doubt["kind"][] = ["no-run-finished", "sleep-not-outlasted", "too-few-runs"];

export function afterSearch(result: LoopResult, { leaks = false } = {}): Partial<LoopState> {
  const { outcome, findings, interference, untried, replay, log } = result;
  const code = testedCode(result);
  const others = findings.filter((_, at) => at > 0 || outcome === "passed");
  const offers: (Offer | false)[] = [
    untried.neighbours > 0 && { kind: "loop-with-neighbours", tests: untried.neighbours },
    !leaks && { kind: "leaks" },
  ];
  return {
    outcome: searchOutcome(result),
    code,
    ...(replay && { finding: { ...flakeOf(replay, result, code), why: result.why && shownWhy(result.why) } }),
    otherFlakes: others.flatMap((other) =>
      other.replay ? flakeOf(other.replay, { failures: [other.failure] }, code) : [],
    ),
    logs: [
      ...logRow(log, "Output of the failing run"),
      ...others.flatMap((other) => (other.replay ? [] : logRow(other.log, "Another failure", gistOf(other.failure)))),
      ...interference.flatMap(({ kind, log, failure }) => logRow(log, INTERFERENCES[kind].title, gistOf(failure))),
    ],
    suspicions: suspectedLines(result.suspicions),
    offers: outcome === "passed" ? offers.filter((offer) => offer !== false) : [],
  };
}

export function afterRate(result: LoopResult): Partial<LoopState> {
  const { runs, failed, seconds, rates } = result;
  const title = `${failed > 0 ? count(failed, "failure") : "No failure"} in ${count(runs, "run")}`;
  const sentence = `With nothing forced, it failed in ${describeRate({ hits: failed, tries: runs })}.`;
  return {
    outcome: { tone: failed > 0 ? "failed" : "neutral", title, detail: describeSeconds(seconds), sentence },
    code: testedCode(result),
    logs: rates.flatMap((rate) =>
      logRow(rate.log, describeRate({ hits: rate.failed, tries: rate.runs }), gistOf(rate.failure)),
    ),
  };
}

export function afterReplay(result: ReplayResult, flake: ShownFlake): Partial<LoopState> {
  const { failed, runs, summary, log, sites, doubts } = result;
  const code = testedCode(result);
  const title = `Replay: ${failed} of ${count(runs, "run")} failed`;
  return {
    outcome: { tone: failed > 0 ? "failed" : "neutral", title, sentence: summary },
    code,
    logs: logRow(log, "Output of a failing run"),
    // A failing replay outdates a verdict, and brings the stacks that a replay file lacks.
    finding:
      failed > 0
        ? { ...flake, sites, related: relatedLines(sites, result), code, verdict: undefined, why: whyIn(flake, code) }
        : flake,
    offers: offersFor(doubts),
  };
}

export function afterVerify(result: VerifyResult, flake: ShownFlake): Partial<LoopState> {
  const { verdict, summary, steps, markdown, log, sites, beside, untried, undecided, doubts } = result;
  const code = testedCode(result);
  const related = relatedLines(sites, result);
  const offers = offersFor([...doubts, ...(undecided ? [undecided] : [])]);
  if (verdict === "fixed" && untried.neighbours > 0) {
    offers.push({ kind: "verify-with-neighbours", tests: untried.neighbours });
  }
  return {
    code,
    logs: [
      ...logRow(log, "Output of a failing run"),
      ...beside.flatMap((aside) =>
        logRow(aside.log, "Not this flake", `${gistOf(aside.failure)} (${ASIDE_PHRASES[aside.why]})`),
      ),
    ],
    finding: {
      ...flake,
      ...(sites.length > 0 && { sites, code, why: whyIn(flake, code) }),
      ...((related.length > 0 || verdict === "fixed") && { related }),
      ...(verdict === "fixed" && { why: undefined }),
      verdict: { verdict, summary, steps, markdown, code },
    },
    offers,
  };
}

export function logRow(file: string | undefined, title: string, detail = ""): RunLog[] {
  return file ? [{ file, title, detail }] : [];
}

export function gistOf({ location, message, kind }: FailureContext): string {
  const text = oneLine(message ?? "", 160) || (kind ? KIND_NAMES[kind] : "");
  return location ? `${oneLine(placeOf(location), 80)}: ${text}` : text;
}

function searchOutcome({ outcome, runs, seconds, cancelled, neededDelays, rates, interference }: LoopResult): Outcome {
  if (outcome === "failed") {
    const detail = neededDelays ? "It had to be forced." : "Nothing was forced.";
    return { tone: "failed", title: `Failed after ${count(runs, "run")}, in ${describeSeconds(seconds)}`, detail };
  }
  const [clash] = interference;
  if (clash)
    return { tone: "error", ...INTERFERENCES[clash.kind], detail: `No other failure in ${count(runs, "run")}` };
  return {
    tone: "neutral",
    title: `${rates.length > 0 ? "That failure did not come" : "No failure"} in ${count(runs, "run")}`,
    detail: `${cancelled ? "Stopped after" : "It took"} ${describeSeconds(seconds)}.`,
  };
}

function offersFor(doubts: Doubt[]): Offer[] {
  const offers: Offer[] = [];
  if (doubts.some(({ kind }) => NEEDS_TIME.includes(kind))) offers.push({ kind: "verify-longer" });
  if (doubts.some(({ kind }) => kind === "settings-omitted")) offers.push({ kind: "go-settings" });
  return offers;
}

function flakeOf({ file, summary, sites }: ReplaySummary, run: FailingRun, code: TestedCode): ShownFlake {
  const [failure] = run.failures;
  const related = relatedLines(sites, run);
  return { replayFile: file, summary, sites, related, code, failure: failure ? essenceOf(failure) : {} };
}

/** The pair and the timeline name lines of the code that they were found in. */
function whyIn({ why, code }: ShownFlake, now: TestedCode): ShownFlake["why"] {
  return code?.digest === now.digest ? why : undefined;
}

function testedCode({ code }: AboutTest): TestedCode {
  return { ...code, time: Date.now() };
}

/** Small enough to store. */
function essenceOf({ kind, test, framework, hostTest, message, location, accesses, stack }: Failure): FailureContext {
  const cut = { stack: stack?.slice(0, 30), message: message.slice(0, 10_000) };
  return { kind, test, framework, hostTest, location, accesses, ...cut };
}
