// One test run of the editor: its sweeps, one after the other, and their results on the tree's items.
import { resolve } from "node:path";
import * as vscode from "vscode";
import { describeError } from "../../core/userError";
import { runCli } from "../../io/cliProcess";
import { blamedLineOf } from "../../loop/sweep/places";
import { failsSweep, type SweepEvent, type SweepResult, type SweptTest } from "../../loop/sweep/result";
import {
  describeCounts,
  describeEffort,
  describeProgress,
  describeSelection,
  summaryOf,
} from "../../loop/sweep/sentences";
import type { App } from "../app";
import { trackerOptions } from "../issues/settings";
import { budgetOptions, instrumentOptions, recordedEnvOptions, workerOptions } from "../loop/options";
import { prepareGo } from "../loop/session";
import type { SweepJob } from "./jobs";
import { locationOf, messagesOf } from "./messages";
import { childrenOf, type TestTree } from "./testTree";

type OnReplay = (item: vscode.TestItem, file: string | undefined) => void;

/** Showing a test as queued reads its file, which for a whole repository would keep the editor busy. */
const MOST_QUEUED = 500;

export class SweepRun {
  private readonly results: SweepResult[] = [];
  private readonly buildErrors = new Map<string, string>();
  /** Finding an item may read a file, and results must keep their order. */
  private shown: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly tree: TestTree,
    private readonly request: vscode.TestRunRequest,
    private readonly run: vscode.TestRun,
    private readonly onReplay: OnReplay,
  ) {}

  /** Gives the closing line, unless the run has failures to show or was stopped. One job's error spares the others. */
  async sweep(jobs: SweepJob[]): Promise<string | undefined> {
    const stopper = new AbortController();
    this.run.token.onCancellationRequested(() => stopper.abort());
    const errors: unknown[] = [];
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Sweep" }, async (progress) => {
      for (const job of jobs) {
        if (this.run.token.isCancellationRequested) break;
        await this.sweepOne(job, stopper.signal, progress).catch((error: unknown) => {
          errors.push(error);
          this.print(describeError(error));
        });
      }
    });
    await this.shown;
    const closing = this.close();
    if (errors.length > 0) throw errors[0];
    return stopper.signal.aborted ? undefined : closing;
  }

  private async sweepOne(
    job: SweepJob,
    signal: AbortSignal,
    progress: vscode.Progress<{ message: string }>,
  ): Promise<void> {
    const { go, env, testEnv, testFlags } = await prepareGo(job.cwd);
    const located = { directory: job.cwd };
    const args = [
      ...[
        "sweep",
        ...job.args,
        `--go=${go}`,
        ...timeOptions(job),
        ...issueOptions(job),
        ...recordedEnvOptions(testEnv),
      ],
      ...[workerOptions, budgetOptions, instrumentOptions].flatMap((options) => options(located)),
      // The user's come last, since they may end in `-args`.
      ...["--", ...(job.goTestFlags ?? []), ...testFlags],
    ];
    this.app.output.info(`In ${job.cwd}: flakelens ${args.join(" ")}`);
    const onEvent = (event: SweepEvent): void => {
      if (event.type === "sweeping") progress.report({ message: describeProgress(event) });
      else this.shown = this.shown.then(() => this.show(event)).catch((error) => this.app.output.error(error));
    };
    const answer = await runCli(this.app.context.asAbsolutePath("dist/cli.js"), {
      args,
      cwd: job.cwd,
      env,
      signal,
      onEvent,
    });
    if (answer) this.results.push(answer.result);
  }

  private async show(event: SweepEvent): Promise<void> {
    if (event.type === "swept") await this.showTest(event.test);
    if (event.type === "buildError") {
      this.buildErrors.set(event.package, event.error);
      this.print(event.error);
    }
    if (event.type !== "selected" || event.tests.length === 0) return;
    this.print(describeSelection(event));
    for (const test of event.tests.length > MOST_QUEUED ? [] : event.tests) {
      const item = test.isSuite ? undefined : await this.tree.itemOf(test, false);
      for (const asked of item ? this.askedOf(item) : []) this.run.enqueued(asked);
    }
  }

  private async showTest(test: SweptTest): Promise<void> {
    const { outcome, replay } = test;
    const isFinding = test.failures.length > 0 || replay !== undefined;
    const item = await this.tree.itemOf(test, isFinding || outcome === "error");
    const said = isFinding ? summaryOf(test) : describeEffort(test);
    // A finding that fails nothing has no message, so its output is drawn on its line.
    const at = isFinding && !failsSweep(test) ? (blamedLineOf(test) ?? test) : undefined;
    this.print(
      `${test.test}: ${outcome}${test.alsoOnBase ? ", also on the base" : ""}. ${said}`,
      item,
      at && locationOf(at),
    );
    if (!item) return;
    const asked = this.askedOf(item);
    const named = descendantsOf(item).filter((each) => test.failures.some((failure) => this.names(each, failure.test)));
    for (const each of isFinding && named.length > 0 && failsSweep(test) ? named : asked) {
      this.onReplay(each, replay?.file);
      if (failsSweep(test)) this.run.failed(each, messagesOf(test));
      else if (outcome === "passed") this.run.passed(each);
      else if (outcome === "error")
        this.run.errored(each, new vscode.TestMessage(this.buildErrors.get(test.package) ?? said));
      else this.run.skipped(each);
    }
  }

  /** A sweep reports on the whole test, also where only some of its subtests were asked for. */
  private askedOf(item: vscode.TestItem): vscode.TestItem[] {
    const inside = descendantsOf(item).filter((each) => this.request.include?.includes(each));
    return inside.length > 0 && !this.request.include?.includes(item) ? inside : [item];
  }

  private names(item: vscode.TestItem, printed = ""): boolean {
    const scope = this.tree.scopeOf(item);
    return (
      scope?.kind === "test" &&
      (scope.test.suite ? printed.endsWith(`/${scope.test.name}`) : printed === scope.test.name)
    );
  }

  private close(): string | undefined {
    const tests = this.results.flatMap((result) => result.tests);
    const base = this.results.find((result) => result.base)?.base;
    for (const note of new Set(this.results.flatMap(({ notes }) => notes))) this.print(note);
    const onBase = tests.some(({ alsoOnBase }) => alsoOnBase) ? ` What failed does so on ${base?.ref} too.` : "";
    const closing =
      tests.length > 0 ? `Swept: ${describeCounts(tests)}.` : `No test is affected by the changes since ${base?.ref}.`;
    if (tests.length > 0 || base) this.print(closing);
    this.run.end();
    return tests.some(failsSweep) || (tests.length === 0 && !base) ? undefined : closing + onBase;
  }

  /** The output is a terminal, which would obey a test's control characters. */
  private print(text: string, item?: vscode.TestItem, location?: vscode.Location): void {
    const lines = text.split("\n").map((line) => line.replace(/\p{Cc}/gu, " "));
    this.run.appendOutput(`${lines.join("\r\n")}\r\n`, location, item);
  }
}

function descendantsOf(item: vscode.TestItem): vscode.TestItem[] {
  return childrenOf(item).flatMap((child) => [child, ...descendantsOf(child)]);
}

function timeOptions({ cwd }: SweepJob): string[] {
  const maxTime = vscode.workspace.getConfiguration("flakelens.sweep", vscode.Uri.file(cwd)).get("maxTime", "");
  return maxTime ? [`--max-time=${maxTime}`] : [];
}

function issueOptions({ cwd }: SweepJob): string[] {
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd))?.uri.fsPath;
  const { path, repositories = [] } = trackerOptions().find(({ directory }) => directory === folder) ?? {};
  return [
    ...(path ? [`--issues=${resolve(folder ?? cwd, path)}`] : []),
    ...repositories.map((name) => `--repo=${name}`),
  ];
}
