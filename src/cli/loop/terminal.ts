// The results of the loop's commands, for a person. What to do next comes last, where the eye is.
import { headlineOf } from "../../core/failures/messages/headline";
import type { Failure } from "../../core/model";
import { count, grouped } from "../../core/text/count";
import { titleOf } from "../../core/text/phrases";
import { oneLine, printable } from "../../core/text/plainText";
import { describeCleanRuns, describeSeconds } from "../../loop/quantities";
import type { RepeatResult } from "../../loop/repeat";
import { describeReplay } from "../../loop/replay/sentences";
import type { Finding, Interference, LoopResult, ReplayResult, VerifyResult } from "../../loop/results";
import type { Merged } from "../../loop/shards/merge";
import { ASIDE_PHRASES } from "../../loop/verify/markdown";
import { VERDICT_PHRASES } from "../../loop/verify/summary";
import type { Screen } from "../explain/screen";
import { describeWhyBriefly } from "../why/terminal";
import { adviceFor, noteOn } from "./advice";
import { describeSites, shown } from "./excerpt";
import { describeDeadlock, describeSuspicions } from "./goroutines";
import { type Block, describeOneRate, failureBlocks, MOST_ROWS, nextSteps, page, paragraph, remarks } from "./page";

/** With fewer, the bound on a rate is too wide to say anything. */
const LEAST_RUNS_FOR_A_BOUND = 10;
const INTERFERENCES: Record<Interference["kind"], string> = {
  "second-run": "The test fails when one process runs it again, as under -count=2. It passes in a fresh process.",
  "own-copy": "The test fails beside a copy of itself, as under stress. It passes alone.",
};

export function describeLoop(result: LoopResult, hunting: boolean, screen: Screen): string {
  const { outcome, replay, rates, findings, neededDelays, failed } = result;
  const rateRows = rates.map((rate) => describeOneRate(gistOf(rate.failure), rate, screen, rate.log));
  const aside = [describeSuspicions(result.suspicions, screen), remarks(result.doubts.map(noteOn), screen)];
  const interference = result.interference.map((each) => describeInterference(each, screen));
  if (outcome === "passed") {
    const others = rateRows.length > 0 && screen.paint.bold("Other failures came:");
    return page([others, ...rateRows, ...aside, ...interference, describePass(result, hunting, screen)]);
  }
  const how = neededDelays ? ", with forced choices" : replay?.sites.length ? ", in a run with nothing forced" : "";
  const isRated = ({ fingerprint }: Finding): boolean => rates.some((rate) => rate.fingerprint === fingerprint);
  const others = findings.slice(1).filter((finding) => !isRated(finding));
  return page([
    ...failureBlocks(result, screen),
    describeDeadlock(result.deadlock, screen),
    failed > 1 ? `${grouped(failed)} failures in ${effortOf(result)}.` : `Found in ${effortOf(result)}${how}.`,
    ...rateRows,
    replay && paragraph(replay.summary, screen, screen.paint.bold),
    ...describeSites(replay?.sites ?? [], screen),
    others.length > 0 && screen.paint.bold("It also fails in other ways:"),
    ...others.slice(0, MOST_ROWS).map((finding) => describeOtherFinding(finding, screen)),
    ...interference,
    ...aside,
    result.why && describeWhyBriefly(result.why, screen),
    replay && nextSteps(replay.file, replay.recipe, screen),
  ]);
}

function describePass(result: LoopResult, hunting: boolean, screen: Screen): string {
  const { plain, cancelled, untried, dependencies, interference, doubts } = result;
  const { paint } = screen;
  const what = hunting
    ? "The hunted failure did not come"
    : interference.length > 0
      ? "No other failure"
      : "No failure";
  const hasReservation =
    interference.length > 0 || doubts.some((doubt) => "why" in doubt && doubt.why === "unfinished");
  const headline = paint.bold(`${what} in ${effortOf(result)}${cancelled ? ", until it was stopped" : ""}.`);
  const details = [
    plain.runs >= LEAST_RUNS_FOR_A_BOUND &&
      `${grouped(plain.runs)} of them had nothing forced, so its plain rate is ${describeCleanRuns(plain.runs)}.`,
    dependencies.length > 0 && `The search went on into ${dependencies.join(", ")}.`,
    untried.choices > 0 &&
      `${count(untried.choices, "choice")} had yet to be tried in full: allow more with --max-time.`,
    offerOfNeighbours(untried.neighbours),
  ];
  const rows = details.flatMap((detail) => (detail ? paragraph(`  ${detail}`, screen) : []));
  return [`${hasReservation ? paint.yellow("!") : paint.green("✓")} ${headline}`, ...rows].join("\n");
}

function effortOf({ runs, seconds, seed }: LoopResult): string {
  return `${count(runs, "run")} (${describeSeconds(seconds)}${seed ? `, --seed ${seed}` : ""})`;
}

function offerOfNeighbours(tests: number): Block {
  return tests > 0 && `The package's ${count(tests, "other test")} did not run. If that is safe, add --neighbours.`;
}

function describeInterference({ kind, failure, log }: Interference, screen: Screen): string {
  const headline = paragraph(`! ${INTERFERENCES[kind]}`, screen, (line) =>
    screen.paint.bold(screen.paint.yellow(line)),
  );
  return [headline, ...detailRows([gistOf(failure), log], screen)].join("\n");
}

function describeOtherFinding({ failure, failed, runs, replay, log, afterTests }: Finding, screen: Screen): string {
  const seen = `${grouped(failed)} of ${count(runs, "run")}${afterTests ? ", in TestMain after the test had passed" : ""}`;
  const details = replay ? [replay.summary, `flakelens replay ${shown(replay.file)}`] : [seen, log];
  return [`  ${printable(oneLine(gistOf(failure), screen.width - 2))}`, ...detailRows(details, screen, "    ")].join(
    "\n",
  );
}

function detailRows(details: (string | undefined)[], { paint }: Screen, indent = "  "): string[] {
  return details.flatMap((detail) => (detail ? `${indent}${paint.dim(printable(oneLine(detail, 300)))}` : []));
}

function gistOf(failure: Failure): string {
  return `${titleOf(failure)}: ${headlineOf(failure.message)}`;
}

export function describeReplayed(result: ReplayResult, screen: Screen): string {
  const mark = result.failed > 0 ? screen.paint.red("✗") : screen.paint.green("✓");
  return page([
    ...failureBlocks(result, screen),
    describeDeadlock(result.deadlock, screen),
    ...describeSites(result.sites, screen),
    remarks(result.doubts.map(noteOn), screen),
    `${mark} ${screen.paint.bold(result.summary)}`,
    result.failed === 0 && "A replay that passes is no proof of a fix: `flakelens verify` also tries longer delays.",
  ]);
}

export function describeVerified(result: VerifyResult, screen: Screen): string {
  const { paint } = screen;
  const { verdict, summary, steps, markdown, beside, undecided, untried } = result;
  const tints = { fixed: paint.green, inconclusive: paint.yellow, narrowed: paint.red, "still-fails": paint.red };
  const room = Math.max(...steps.map(({ title }) => title.length));
  const rows = steps.map(
    ({ title, runs, failed }) => `  ${title.padEnd(room)}  ${grouped(failed)} of ${grouped(runs)} failed`,
  );
  const asides = beside.flatMap(({ failure, why, log }) => [
    `  ${printable(oneLine(gistOf(failure), screen.width - 2))}`,
    ...detailRows([ASIDE_PHRASES[why], log], screen, "    "),
  ]);
  return page([
    ...failureBlocks(result, screen),
    describeDeadlock(result.deadlock, screen),
    ...describeSites(result.sites, screen),
    asides.length > 0 && [paint.bold("These failures came too, and are not this flake:"), ...asides].join("\n"),
    remarks(result.doubts.map(noteOn), screen),
    rows.join("\n"),
    paragraph(`${VERDICT_PHRASES[verdict]}: ${summary}.`, screen, (line) => paint.bold(tints[verdict](line))),
    undecided && adviceFor(undecided),
    verdict === "narrowed" &&
      "The window is still open; it only takes a longer delay. Wait for the event, not for a time.",
    verdict === "fixed" && offerOfNeighbours(untried.neighbours),
    verdict === "fixed" && `${paint.dim("For the pull request:")}\n\n${printableLines(markdown).trimEnd()}`,
  ]);
}

/** What a test printed must not become a command of the CI runner that shows it. */
export function verdictMarkdown({ markdown }: VerifyResult): string {
  return page([printableLines(markdown).trimEnd()]);
}

function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

export function describeRepeated(result: RepeatResult, lastLines: string[], screen: Screen): string {
  const { paint } = screen;
  const { runs, seconds, ending, failures } = result;
  const closing = ending
    ? `${paint.red("✗")} ${paint.bold(`Run ${grouped(runs)} failed after ${describeSeconds(seconds)} in all: ${ending}.`)}`
    : `${paint.green("✓")} ${paint.bold(`No failure in ${count(runs, "run")} (${describeSeconds(seconds)}).`)}`;
  return page([
    failures.length === 0 && lastLines.map((line) => `  │ ${printable(line)}`).join("\n"),
    ...failureBlocks(result, screen, true),
    remarks(result.notes, screen),
    closing,
  ]);
}

export function describeMerged(merged: Merged, replayFile: string | undefined, screen: Screen): string {
  const { shards, seconds, rates, replay } = merged;
  const title = `${merged.package}: ${count(shards, "shard")}, ${describeSeconds(seconds)} of searching`;
  return page([
    describeOneRate(title, merged, screen),
    ...rates
      .slice(0, MOST_ROWS)
      .map((rate) => describeOneRate([rate.signature.test, rate.message].filter(Boolean).join(": "), rate, screen)),
    replay && paragraph(describeReplay(replay), screen, screen.paint.bold),
    remarks(merged.notes, screen),
    replay && replayFile && nextSteps(replayFile, replay, screen),
  ]);
}
