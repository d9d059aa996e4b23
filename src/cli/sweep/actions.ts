// From the flags of `sweep` to the engine, and from its result to an answer.
import { placeOf } from "../../core/text/phrases";
import { printable, withoutRunnerCommands } from "../../core/text/plainText";
import { openTracker, type Tracker } from "../../io/issues/tracker";
import { openToolchain } from "../../loop/build/toolchain";
import type { Context } from "../../loop/context";
import { keepReplay } from "../../loop/replay/keep";
import type { SweepEvent } from "../../loop/sweep/result";
import { type ScopeRequest, scopeOf } from "../../loop/sweep/scope";
import { identityOf, type SelectedTest } from "../../loop/sweep/selection";
import { type SubtestsEvent, subtestsOf } from "../../loop/sweep/subtests";
import { sweep } from "../../loop/sweep/sweep";
import { warn } from "../explain/screen";
import { type CommonFlags, settingsOf, splitWords } from "../loop/options";
import { type Answer, inSessionOf } from "../loop/session";
import { secretsOfShard } from "../loop/shardSecrets";
import { mergeSweeps } from "./merge";
import { maskedReport, type OutputFlags, render, saveResults, secretsInLogsOf } from "./present";
import { sweepLines } from "./progress";
import { exitStatusOf, reportOf, type SweepReport } from "./report";

interface SweepFlags extends CommonFlags, OutputFlags, Pick<ScopeRequest, "changed" | "run" | "skip" | "shard"> {
  list?: boolean;
  maxTime?: number;
  maxRuns?: number;
  seed?: number;
  issues?: string;
  repo?: string[];
}

/** No name of a commit looks like this. */
const PACKAGE_PATTERN = /^\.\.?(?:$|[\\/])|^\/|\.\.\.$|\.go$/;

export function sweepAction(words: string[], flags: SweepFlags): Promise<void> {
  const { operands, goTestFlags, json: jsonFlag } = splitWords(words, flags);
  const json = jsonFlag || flags.format === "json";
  const { run, skip, shard, changed } = flags;
  // In `--changed ./...`, the option parser takes the pattern for the base.
  const tookPattern = typeof changed === "string" && PACKAGE_PATTERN.test(changed);
  const request: ScopeRequest = {
    ...{ run, skip, shard, audience: process.send ? "editor" : "terminal" },
    patterns: tookPattern ? [changed, ...operands] : operands,
    changed: tookPattern || changed === "" ? true : changed,
  };
  const errorJson = (error: string): object => ({ outcome: "error", error, shard, tests: [], findings: [] });

  return inSessionOf<SweepEvent>({ json, errorJson, linesOf: sweepLines }, async ({ signal, onEvent }) => {
    const settings = settingsOf(flags, goTestFlags);
    // A shard's logs are uploaded too.
    if (shard) secretsOfShard(flags);
    if (flags.list) return list(request, settings, signal);
    const open = (): Promise<Tracker> =>
      openTracker({ path: flags.issues, repositories: flags.repo, directory: process.cwd() });
    // A wrong path is an error now, and not after the search.
    let tracker = flags.issues || flags.repo ? await open() : undefined;
    const result = await sweep({
      ...{
        ...request,
        ...settings,
        signal,
        onEvent,
        maxMillis: flags.maxTime,
        maxRuns: flags.maxRuns,
        seed: flags.seed,
      },
      async knownIssuesOf(failure) {
        tracker ??= await open().catch(() => undefined);
        return tracker?.match(failure) ?? [];
      },
    });
    const failures = result.tests.flatMap((test) => test.failures);
    const printed = await secretsInLogsOf(result.tests);
    const answer = await answerOf(reportOf(result), [failures, settings.setup.env, printed], { ...flags, json });
    return { ...answer, event: { type: "sweepResult", result } };
  });
}

/** The replays are in the documents, and get files on this machine. */
export function mergeSweepsAction(
  documents: Parameters<typeof mergeSweeps>[0],
  notes: string[],
  flags: OutputFlags,
): Promise<void> {
  const json = flags.json || flags.format === "json";
  return inSessionOf<never>({ json }, async () => {
    const report = mergeSweeps(documents);
    report.notes.push(...notes);
    for (const { replay } of report.tests) if (replay) replay.file = await keepReplay(replay.recipe, undefined);
    return answerOf(report, [], { ...flags, json });
  });
}

export function subtestsAction(goTestFlags: string[], flags: CommonFlags & { of: string }): Promise<void> {
  return inSessionOf<SubtestsEvent>({ json: flags.json }, async ({ signal }) => {
    const result = await subtestsOf(flags.of, settingsOf(flags, goTestFlags).setup, signal);
    return { exitCode: 0, event: { type: "subtests", result }, json: () => result, text: () => linesOf(result.all) };
  });
}

async function answerOf(report: SweepReport, seen: unknown, flags: OutputFlags): Promise<Answer<never>> {
  const masked = maskedReport(report, seen);
  let exitCode = exitStatusOf(report);
  if (flags.save) {
    await saveResults(masked, flags.save).catch((error: Error) => {
      warn(error.message);
      exitCode ||= 2;
    });
  }
  const text = flags.json ? "" : await render(report, masked, flags);
  return { exitCode, json: () => masked, text: () => text };
}

async function list(
  request: ScopeRequest,
  { setup }: Pick<Context, "setup">,
  signal: AbortSignal,
): Promise<Answer<never>> {
  const { packages, comparison } = await scopeOf(request, await openToolchain(setup, signal), setup.goTestFlags);
  const tests = packages.flatMap((each) => each.tests);
  const unread = packages.filter(({ error }) => error);
  for (const { error = "" } of unread) warn(error);
  return {
    exitCode: unread.length > 0 ? 2 : 0,
    json: () => ({ base: comparison?.base, tests: tests.map(identityOf) }),
    text: () => linesOf(tests.map((test) => `${test.package} ${test.name}${whyTaken(test)}`)),
  };
}

function whyTaken({ reaches, specsAt, file, line }: SelectedTest): string {
  if (!reaches) return "";
  if (reaches.file === file && reaches.line === line) return " (changed)";
  const where = reaches.line ? ` at ${placeOf({ file: reaches.file, line: reaches.line })}` : "";
  return ` (${specsAt ? "some specs reach" : "reaches"} ${reaches.name}${where})`;
}

function linesOf(lines: string[]): string {
  return withoutRunnerCommands(lines.map((line) => `${printable(line)}\n`).join(""));
}
