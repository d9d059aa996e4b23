// The results of the loop's commands, for a person. What to do next comes last, where the eye is.
import type { Failure } from "../../core/model";
import { shellCommand } from "../../core/reproduce";
import { count, grouped } from "../../core/text/count";
import { titleOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import type { LoopResult, ReplayResult, VerifyResult } from "../../loop/old/events";
import type { Replay } from "../../loop/old/replay/file";
import { goTestCommand } from "../../loop/old/replay/patch";
import { describeReplay } from "../../loop/old/replay/sentences";
import { VERDICT_PHRASES } from "../../loop/old/verify/markdown";
import { describeCleanRuns, describeRate, describeSeconds } from "../../loop/quantities";
import type { Rate } from "../../loop/rates";
import type { RepeatResult } from "../../loop/repeat";
import type { Merged } from "../../loop/shards/merge";
import { printable, type Screen, withoutRunnerCommands, wrap } from "../explain/screen";
import { describeFailure } from "../explain/terminal";
import { describeSite, shown } from "./excerpt";

type Block = string | undefined | false;

const MOST_FAILURES = 3;
const MOST_ROWS = 12;
/** With fewer, the bound on a rate is too wide to say anything. */
const LEAST_RUNS_FOR_A_BOUND = 10;

export function describeLoop(result: LoopResult, hunting: boolean, screen: Screen): string {
  const { outcome, runs, seconds, seed, plain, replay, rates, neededDelays, cancelled } = result;
  const { paint } = screen;
  const effort = `${count(runs, "run")} (${describeSeconds(seconds)}${seed ? `, --seed ${seed}` : ""})`;
  const rateRows = rates.map((rate) =>
    describeOneRate(`${titleOf(rate.failure)}: ${rate.failure.message}`, rate, screen, rate.log),
  );
  if (outcome === "passed") {
    const what = hunting ? "The hunted failure did not come" : "No failure";
    const bound =
      plain.runs >= LEAST_RUNS_FOR_A_BOUND &&
      `${grouped(plain.runs)} of them had no delays, so its plain rate is ${describeCleanRuns(plain.runs)}.`;
    return page([
      rateRows.length > 0 && paint.bold("Other failures came:"),
      ...rateRows,
      remarks(result.notes, screen),
      [`${paint.green("✓")} ${paint.bold(`${what} in ${effort}${cancelled ? ", until it was stopped" : ""}.`)}`, bound]
        .filter(Boolean)
        .join("\n  "),
    ]);
  }
  const how = neededDelays ? ", with injected delays" : replay?.sites.length ? ", in a run without delays" : "";
  return page([
    ...failureBlocks(result, screen),
    result.failed > 1 ? `${grouped(result.failed)} failures in ${effort}.` : `Found in ${effort}${how}.`,
    ...rateRows,
    replay && paragraph(replay.summary, screen, paint.bold),
    ...(replay?.sites.map((site) => describeSite(site, screen)) ?? []),
    remarks(result.notes, screen),
    replay && nextSteps(replay.file, replay.recipe, screen),
  ]);
}

export function describeReplayed(result: ReplayResult, screen: Screen): string {
  const mark = result.failed > 0 ? screen.paint.red("✗") : screen.paint.green("✓");
  return page([
    ...failureBlocks(result, screen),
    ...result.sites.map((site) => describeSite(site, screen)),
    remarks(result.notes, screen),
    `${mark} ${screen.paint.bold(result.summary)}`,
    result.failed === 0 && "A replay that passes is no proof of a fix: `flakelens verify` also tries longer delays.",
  ]);
}

export function describeVerified(result: VerifyResult, screen: Screen): string {
  const { paint } = screen;
  const { verdict, summary, steps, markdown } = result;
  const tint = { fixed: paint.green, inconclusive: paint.yellow, narrowed: paint.red, "still-fails": paint.red }[
    verdict
  ];
  const room = Math.max(...steps.map(({ title }) => title.length));
  const rows = steps.map(
    ({ title, runs, failed }) => `  ${title.padEnd(room)}  ${grouped(failed)} of ${grouped(runs)} failed`,
  );
  return page([
    ...failureBlocks(result, screen),
    ...result.sites.slice(0, MOST_FAILURES).map((site) => describeSite(site, screen)),
    remarks(result.notes, screen),
    rows.join("\n"),
    paragraph(`${VERDICT_PHRASES[verdict]}: ${summary}.`, screen, (line) => paint.bold(tint(line))),
    verdict === "narrowed" &&
      "The window is still open; it only takes a longer delay. Wait for the event, not for a time.",
    verdict === "fixed" &&
      `${paint.dim("For the pull request:")}\n\n${markdown.trimEnd().split("\n").map(printable).join("\n")}`,
  ]);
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

function failureBlocks(
  { failures, log }: { failures: Failure[]; log?: string },
  screen: Screen,
  reproduce = false,
): Block[] {
  if (log && failures.length === 0) return [`The run failed, with no failure that could be read. Its output: ${log}`];
  const more = failures.length - MOST_FAILURES;
  return [
    ...failures.slice(0, MOST_FAILURES).map((failure) => describeFailure(failure, { log, reproduce }, screen)),
    more > 0 && screen.paint.dim(`… and ${count(more, "more failure")} in the log`),
  ];
}

function describeOneRate(title: string, { failed, runs, plain }: Rate, { paint, width }: Screen, log?: string): string {
  const rows = [
    plain.runs < runs && `all runs        ${describeRate({ hits: failed, tries: runs })}`,
    plain.runs > 0 && `without delays  ${describeRate({ hits: plain.failed, tries: plain.runs })}`,
    log && `log             ${log}`,
  ];
  return [paint.bold(printable(oneLine(title, width))), ...rows.filter(Boolean)].join("\n  ");
}

function nextSteps(file: string, replay: Replay, { paint }: Screen): string {
  const command = (...words: string[]): string => shellCommand(["flakelens", ...words]);
  const path = shown(file);
  const steps = [
    ["Replay it", command("replay", path)],
    replay.delays.length > 0
      ? ["As a patch", command("replay", path, "--patch")]
      : ["With Go alone", goTestCommand(replay)],
    ["After a fix", command("verify", path)],
  ];
  return steps
    .map(([label = "", line = ""]) => `  ${paint.dim(label.padEnd(14))}${paint.cyan(printable(line))}`)
    .join("\n");
}

function remarks(notes: string[], screen: Screen): string {
  return notes.map((note) => paragraph(`! ${note}`, screen, screen.paint.yellow)).join("\n");
}

function paragraph(text: string, { width }: Screen, tint: (line: string) => string): string {
  return text
    .split("\n")
    .flatMap((line) => wrap(line, width, MOST_ROWS))
    .map((row) => tint(row))
    .join("\n");
}

function page(blocks: Block[]): string {
  return `${withoutRunnerCommands(blocks.filter(Boolean).join("\n\n"))}\n`;
}
