// Whatever changes the meaning of a result is one of these. Sentences about them name no flag and no setting: each
// front end adds its own advice.
import { count } from "../core/text/count";
import type { BuildNotice } from "./build/model";
import { describeSeconds } from "./quantities";

/** A statement, as a replay recorded it or as it is now. `file` is a base name. */
export interface NamedSite {
  statement: string;
  func: string;
  file: string;
  line: number;
}

export type Doubt =
  | BuildNotice
  | { kind: "not-instrumented"; reason: string }
  | { kind: "cannot-prove-leaks" }
  /** Runs that failed and count neither way. `starved` is a slow failure under the loop's own load, seen only once. */
  | {
      kind: "runs-not-counted";
      why: "ignored" | "overslept" | "killed" | "starved" | "slow" | "unfinished";
      runs: number;
    }
  | { kind: "neighbour-failed"; test: string; message: string }
  // Of one failure.
  | { kind: "unconfirmed" }
  | { kind: "unrepeated" }
  | { kind: "seen-in-shared-process" }
  | { kind: "uncertain-hang"; seconds: number }
  | { kind: "only-when-last" }
  | { kind: "not-shrunk" }
  | { kind: "shrinking-stopped" }
  | { kind: "not-all-tried" }
  | { kind: "guess-not-to-blame"; hits: number; tries: number; controlHits: number; controlTries: number }
  | { kind: "first-passes-only"; site: NamedSite; passes: number }
  // Of a replay in today's code.
  | { kind: "settings-omitted"; names: string[] }
  | { kind: "site-changed"; site: NamedSite; now: NamedSite }
  | { kind: "site-gone"; site: NamedSite }
  | { kind: "site-not-reached"; site: NamedSite; pass?: number }
  | { kind: "choice-not-offered"; site: NamedSite }
  | { kind: "neighbour-gone"; test: string }
  | { kind: "neighbours-unchecked"; tests: number }
  // Each of these leaves a verdict inconclusive.
  | { kind: "stopped" }
  | { kind: "code-edited"; files: string[] }
  | { kind: "skipped"; test: string }
  | { kind: "not-run"; test: string }
  | { kind: "no-run-finished"; seconds: number }
  | { kind: "cannot-see"; what: "race" | "leak" }
  | { kind: "masked" }
  | { kind: "neighbours-broken"; tests: string[] }
  | { kind: "sleep-not-outlasted"; seconds: number }
  | { kind: "too-few-runs"; runs: number; needed: number };

const NOT_COUNTED = {
  ignored: "the output matched what is to be ignored",
  overslept: "the machine stretched a delay far beyond its length",
  killed: "the system killed the process",
  starved: "it was slow under the loop's own load, and passed alone",
  slow: "it reached the loop's time limit, and passed when run again with a longer one",
  unfinished: "it reached the loop's time limit, and there was no time to see whether it ends",
};

/** One or two whole sentences. */
export function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case "no-race-detector":
      return `There is no race detector, so data races go unseen: ${doubt.reason}`;
    case "flags-left-out":
      return `Left out, since a loop cannot use them: ${doubt.flags.join(", ")}.`;
    case "pattern-unmatched":
      return `The test imports no package that matches ${doubt.pattern}, so it is not instrumented.`;
    case "package-not-instrumented":
      return `${doubt.importPath} could not be instrumented, so nothing in it is forced: ${doubt.reason}`;
    case "file-not-instrumented":
      return `A file could not be instrumented, so nothing in it is forced: ${doubt.reason}`;
    case "not-instrumented":
      return `The test could not be instrumented, so it only ran plainly: ${doubt.reason}`;
    case "cannot-prove-leaks":
      return "This version of Go cannot prove a leak, so blocked goroutines are only listed. Go 1.26 can.";
    case "runs-not-counted":
      return `${count(doubt.runs, "run")} did not count: ${NOT_COUNTED[doubt.why]}.`;
    case "neighbour-failed":
      return `${doubt.test || "Another test"} failed when it ran as a neighbour ("${doubt.message}").`;
    case "unconfirmed":
      return "The search ended before this failure was tried alone.";
    case "unrepeated":
      return "The failure did not come again, so no line is named. The replay holds what was forced when it came.";
    case "seen-in-shared-process":
      return "The failure came in a process that had run the test before, as under -count.";
    case "uncertain-hang":
      return `Every goroutine was waiting for another after ${describeSeconds(doubt.seconds)}, but the runtime did not prove a deadlock.`;
    case "only-when-last":
      return "This check in TestMain fires only because the test ran last: it passes if the process goes on for a moment.";
    case "not-shrunk":
      return "The failure was not shrunk, so no line is named. The replay holds what was forced when it came.";
    case "shrinking-stopped":
      return "Shrinking was stopped, so the replay may be neither short nor sure.";
    case "not-all-tried":
      return "Nothing was found that makes the failure likelier, but time ran out before every choice was tried.";
    case "guess-not-to-blame": {
      const { hits, tries, controlHits, controlTries } = doubt;
      return `The delay is not shown to be the cause: ${hits} of ${tries} runs failed with it, and ${controlHits} of ${controlTries} without.`;
    }
    case "first-passes-only":
      return `A run passed ${nameSite(doubt.site)} ${count(doubt.passes, "time")}, and only the first passes were delayed.`;
    case "settings-omitted":
      return `The loop also had ${doubt.names.join(", ")}, which a replay may not hold.`;
    case "site-changed":
      return `The site ${nameSite(doubt.site)} has changed; it is taken to be ${nameSite(doubt.now)}.`;
    case "site-gone":
      return `The site ${nameSite(doubt.site)} is gone.`;
    case "site-not-reached":
      return `No run reached ${doubt.pass ? `pass ${doubt.pass} of ` : ""}the site ${nameSite(doubt.site)}, so nothing was forced there.`;
    case "choice-not-offered":
      return `No run could take the replay's choice at ${nameSite(doubt.site)}, so nothing was forced there.`;
    case "neighbour-gone":
      return `The test ${doubt.test}, which ran beside it, is gone.`;
    case "neighbours-unchecked":
      return `${doubt.tests} of the package's other tests did not finish in time, and went unchecked.`;
    case "stopped":
      return "It was stopped before the end.";
    case "code-edited":
      return `The code was edited while it ran: ${doubt.files.slice(0, 3).join(", ")}.`;
    case "skipped":
      return `${doubt.test} is skipped, and a skip is no fix.`;
    case "not-run":
      return `${doubt.test} no longer runs.`;
    case "no-run-finished":
      return `No run finished in ${describeSeconds(doubt.seconds)}.`;
    case "cannot-see":
      return `The flake is a ${doubt.what === "race" ? "data race" : "leak"}, and this build cannot prove one.`;
    case "masked":
      return "Every run failed in another way, which may hide this flake.";
    case "neighbours-broken":
      return `${doubt.tests.slice(0, 3).join(", ")} failed in every run.`;
    case "sleep-not-outlasted":
      return `The test does not wait for the late goroutine, and there was no time to outlast its ${describeSeconds(doubt.seconds)}, which may be a sleep.`;
    case "too-few-runs":
      return `It takes ${count(doubt.needed, "clean run")} to rule the flake out, and there was time for ${doubt.runs}.`;
  }
}

export function nameSite({ statement, func, file, line }: NamedSite): string {
  return `\`${statement}\` in ${func} (${file}:${line})`;
}

/** The fields of a result: the doubts without repeats, and a sentence for each. */
export function withNotes(all: Doubt[]): { doubts: Doubt[]; notes: string[] } {
  const doubts = [...new Map(all.map((doubt) => [describeDoubt(doubt), doubt]))];
  return { doubts: doubts.map(([, doubt]) => doubt), notes: doubts.map(([note]) => note) };
}
