// The blocks that the loop's commands build their answers from.
import type { Failure } from "../../core/model";
import { shellCommand } from "../../core/reproduce";
import { count } from "../../core/text/count";
import { oneLine, printable, withoutRunnerCommands } from "../../core/text/plainText";
import { describeRate } from "../../loop/quantities";
import type { Replay } from "../../loop/replay/file";
import { goTestCommand } from "../../loop/replay/patch";
import type { Rate } from "../../loop/results";
import type { Screen } from "../explain/screen";
import { describeFailure } from "../explain/terminal";
import { wrap } from "../explain/wrap";
import { shown } from "./excerpt";

export type Block = string | undefined | false;

const MOST_FAILURES = 3;
export const MOST_ROWS = 12;

export function failureBlocks(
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

export function describeOneRate(
  title: string,
  { failed, runs, plain }: Rate,
  { paint, width }: Screen,
  log?: string,
): string {
  const rows = [
    plain.runs < runs && `all runs        ${describeRate({ hits: failed, tries: runs })}`,
    plain.runs > 0 && `nothing forced  ${describeRate({ hits: plain.failed, tries: plain.runs })}`,
    log && `log             ${log}`,
  ];
  return [paint.bold(printable(oneLine(title, width))), ...rows.filter(Boolean)].join("\n  ");
}

export function nextSteps(file: string, replay: Replay, { paint }: Screen): string {
  const command = (...words: string[]): string => shellCommand(["flakelens", ...words]);
  const path = shown(file);
  const withoutUs =
    replay.choices.length > 0
      ? ["As a patch", command("replay", path, "--patch")]
      : ["With Go alone", goTestCommand(replay)];
  const steps = [
    ["Replay it", command("replay", path)],
    ...(replay.choices.length > 0
      ? [
          ["Both runs", command("why", path)],
          ["In Delve", command("replay", path, "--debug")],
        ]
      : []),
    // Without the loop's check, a test that leaks passes.
    ...(replay.leaks && replay.failure?.kind === "leak" ? [] : [withoutUs]),
    ["After a fix", command("verify", path)],
  ];
  return steps
    .map(([label = "", line = ""]) => `  ${paint.dim(label.padEnd(14))}${paint.cyan(printable(line))}`)
    .join("\n");
}

export function remarks(notes: string[], screen: Screen): string {
  return notes.map((note) => paragraph(`! ${note}`, screen, screen.paint.yellow)).join("\n");
}

export function paragraph(text: string, { width }: Screen, tint = (line: string): string => line): string {
  return text
    .split("\n")
    .flatMap((line) => wrap(line, width, MOST_ROWS))
    .map((row) => tint(row))
    .join("\n");
}

export function page(blocks: Block[]): string {
  return `${withoutRunnerCommands(blocks.filter(Boolean).join("\n\n"))}\n`;
}
