import { diffsOf } from "../../core/diff/diffsOf";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { findingOf } from "../../core/report/analysedFailure";
import { Secrets } from "../../core/secrets/mask";
import { grouped } from "../../core/text/count";
import { Gate, unexplainedPackages } from "../../core/triage/gate/gate";
import { Triage } from "../../core/triage/triage";
import { UserError } from "../../core/userError";
import { openTracker, type Tracker } from "../../io/issues/tracker";
import type { FoundLog, Inputs } from "../../io/many/model";
import { readEach } from "../../io/many/readEach";
import { inputsOf } from "./inputs";
import { JsonWriter } from "./jsonWriter";
import type { Explained, ExplainOptions, LogStatus } from "./model";
import { ProgressLine } from "./progress";
import { print, screenOf, warn } from "./screen";

const EXIT = { passed: 0, failed: 1, couldNotRun: 2 };

/** Runs `flakelens explain`, and returns its exit status. */
export async function explain(names: string[], options: ExplainOptions): Promise<number> {
  const tracker = await openTracker({ path: options.issues, repositories: options.repo, directory: process.cwd() });
  const gate = gateOf(tracker, options);
  const inputs = await inputsOf(names, options);

  const json = options.json || options.format === "json" ? new JsonWriter() : undefined;
  const isOneFile = names.length === 1 && inputs.logs.length === 1 && inputs.logs[0]?.name === names[0];
  // The JSON of a single file has no ranking, so its passing tests need not be recorded.
  const ranked = !(json && isOneFile);
  const leavesMachine = options.format === "github" || options.format === "markdown";
  const secrets = leavesMachine ? new Secrets().learn(process.env) : undefined;
  const report = await read(inputs, { tracker, json, ranked, gate, secrets });

  const nothingRead = report.logs.length > 0 && report.logs.every(({ error }) => error);
  if (json) json.finish(report, ranked);
  else if (!nothingRead) await present(report, options, secrets);
  return nothingRead ? EXIT.couldNotRun : exitStatusOf(report);
}

function gateOf({ index, decisions }: Tracker, { failOn, exitStatus, trustLabel }: ExplainOptions): Gate | undefined {
  if (failOn === "new") {
    if (index.size === 0) warn("No issues to check against, so every failure is new.");
    return new Gate({ index, decisions, exitStatus, trustedLabels: trustLabel });
  }
  if (exitStatus === undefined && !trustLabel) return undefined;
  throw new UserError("--exit-status and --trust-label count only with --fail-on new.");
}

interface Listeners {
  tracker: Tracker;
  ranked: boolean;
  json?: JsonWriter;
  gate?: Gate;
  secrets?: Secrets;
  signal?: AbortSignal;
}

export async function read(
  inputs: Inputs,
  { tracker, ranked, json, gate, secrets, signal }: Listeners,
): Promise<Explained> {
  const triage = new Triage<FoundLog>();
  const match = remembering(tracker);
  const logs: LogStatus[] = [];
  const unexplained = new Set<string>();
  let failureCount = 0;

  const progress = new ProgressLine();
  const show = (bytes: number): void =>
    progress.show(() => {
      const position = inputs.logs.length > 1 ? `${grouped(logs.length + 1)}/${grouped(inputs.logs.length)} ` : "";
      return `Reading ${position}(${(bytes / 1e6).toFixed(1)} MB) ${inputs.logs[logs.length]?.name}`;
    });
  const how = {
    onPass: ranked ? triage.onPass : undefined,
    onStart: () => show(0),
    onProgress: show,
    onText: secrets?.skimmer(),
    roots: [process.cwd()],
    signal,
  };
  for await (const { log, analysis, error } of readEach(inputs.logs, how)) {
    const { failures, complete, notes } = analysis;
    if (error || json) progress.clear();
    if (error) warn(secrets ? secrets.learn(error).hide(error) : error);
    secrets?.learn(failures);
    const matches = json ? failures.map(match) : [];
    await json?.add(log.name, failures, matches);
    gate?.add(log.name, analysis);
    if (ranked) triage.add(log, analysis);
    logs.push({ ...log, complete, notes, error });
    for (const name of unexplainedPackages(analysis)) unexplained.add(name);
    failureCount += failures.length;
  }
  progress.clear();

  const ranking = triage.rank();
  return {
    logs,
    ranking,
    failureCount,
    match,
    findingOf: (failure) => findingOf(failure, diffsOf(failure), match(failure)),
    issuesChecked: tracker.checked,
    issueNotes: failureCount > 0 ? [tracker.scope ?? [], tracker.notes].flat() : [],
    unexplained: [...unexplained],
    objections: gate?.objections(),
    passes: (failure) => gate?.passes(failure) ?? false,
    notes: [...inputs.notes, ...ranking.notes],
  };
}

function remembering(tracker: Tracker): (failure: Failure) => KnownIssue[] {
  const matches = new WeakMap<Failure, KnownIssue[]>();
  return (failure) => {
    const known = matches.get(failure) ?? tracker.match(failure);
    matches.set(failure, known);
    return known;
  };
}

async function present(report: Explained, { format, all = false }: ExplainOptions, secrets?: Secrets): Promise<void> {
  const masked = secrets && (await import("./maskedRun")).maskRun(report, secrets);
  if (masked && format === "markdown") return print((await import("./markdown")).summaryMarkdown(masked));
  print((await import("./terminalReport")).describeReport(masked ?? report, all, screenOf()));
  if (masked) await (await import("./github")).reportToGitHub(masked);
}

function exitStatusOf({ objections, failureCount, logs }: Explained): number {
  if (objections) return objections.length > 0 ? EXIT.failed : EXIT.passed;
  if (failureCount > 0) return EXIT.failed;
  return logs.some(({ complete }) => !complete) ? EXIT.couldNotRun : EXIT.passed;
}
