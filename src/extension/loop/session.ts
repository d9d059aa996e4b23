import * as vscode from "vscode";
import type { Failure } from "../../core/model";
import { describeError, UserError } from "../../core/userError";
import { type Answer, runCli } from "../../io/cliProcess";
import { describeDoubt } from "../../loop/doubts";
import type { LoopEvent } from "../../loop/events";
import type { App } from "../app";
import { asOpened } from "./asOpened";
import { CodeWatch } from "./codeWatch";
import { type GoSetup, goSetup } from "./goSettings";
import { activityOf } from "./progress";
import { type Activity, fromStored, type LoopedTest, type LoopState, STORAGE_KEY, toStored } from "./state";

export interface Job {
  subject: LoopedTest;
  args(setup: GoSetup): string[];
  hunt?: Failure;
  onEvent?(event: LoopEvent): void;
  /** Opens the answer's files before the job counts as ended, so that they cover nothing that the user opens next. */
  reveal?(answer: Answer): Promise<void>;
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new UserError("Flakelens runs no tests in Restricted Mode, since that would run this workspace's code.", {
    hint: "To allow it, use Workspaces: Manage Workspace Trust.",
  });
}

/** Reads the Go settings for a folder, and saves the sources that are to be built. */
export async function prepareGo(directory: string): Promise<GoSetup> {
  requireTrust();
  const uri = vscode.Uri.file(directory);
  const settings = vscode.workspace.getConfiguration("go", uri);
  const folder = vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.[0];
  const setup = await goSetup((name) => settings.get(name), folder?.uri.fsPath ?? directory);
  if (vscode.workspace.getConfiguration("testing").get("saveBeforeTest", true)) {
    await Promise.all(unsavedSources().map((document) => document.save()));
  }
  return setup;
}

/** The one job that runs at a time, and what the last ones found. */
export class LoopSession implements vscode.Disposable {
  private current: LoopState | undefined;
  private running: { abort: AbortController; ended: Promise<unknown> } | undefined;
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly starts = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  readonly onDidStart = this.starts.event;
  readonly code = new CodeWatch(() => {
    const { code, finding } = this.current ?? {};
    return [code, finding?.code, finding?.verdict?.code].filter((each) => each !== undefined);
  });
  activity: Activity | undefined;
  /** The failure that the last job hunted. */
  hunted: Failure | undefined;

  constructor(private readonly app: App) {
    this.current = fromStored(app.context.workspaceState.get(STORAGE_KEY));
    this.code.onDidChange(() => this.changes.fire());
    this.code.check(0);
  }

  get state(): LoopState | undefined {
    return this.current;
  }

  set(state: LoopState | undefined): void {
    this.current = state;
    void this.app.context.workspaceState.update(STORAGE_KEY, state && toStored(state));
    this.code.check(0);
    this.changes.fire();
  }

  update(change: Partial<LoopState>): void {
    if (this.current) this.set({ ...this.current, ...change });
  }

  showResult(change: Partial<LoopState>, notes: string[]): void {
    this.note(notes);
    this.update(asOpened(change));
  }

  /** Stops the job before it. Undefined where this one was stopped with nothing to tell, or gave way to another. */
  async run(job: Job): Promise<Answer | undefined> {
    const setup = await prepareGo(job.subject.directory);
    const earlier = this.running;
    const abort = new AbortController();
    earlier?.abort.abort();
    const isLatest = (): boolean => this.running?.abort === abort;
    const ended = Promise.resolve(earlier?.ended).then(() => this.start(job, setup, abort.signal, isLatest));
    this.running = { abort, ended: ended.catch(() => {}) };

    try {
      const answer = await ended;
      if (isLatest() && answer) await job.reveal?.(answer).catch((error) => this.app.output.error(error));
      if (isLatest() && !answer) this.update({ outcome: { tone: "neutral", title: "Stopped" } });
      return isLatest() ? answer : undefined;
    } catch (error) {
      if (isLatest())
        this.update({ outcome: { tone: "error", title: "Could not run", sentence: describeError(error) } });
      throw error;
    } finally {
      if (isLatest()) {
        this.running = undefined;
        this.show(undefined);
      }
    }
  }

  /** Resolves once the job's processes are gone. */
  async stop(): Promise<void> {
    if (!this.running) return;
    this.running.abort.abort();
    this.show({ title: "Stopping…", brief: "stopping" });
    await this.running.ended;
  }

  dispose(): void {
    this.running?.abort.abort();
    vscode.Disposable.from(this.code, this.changes, this.starts).dispose();
  }

  private start(job: Job, setup: GoSetup, signal: AbortSignal, isLatest: () => boolean): Promise<Answer | undefined> {
    const { subject, hunt } = job;
    this.hunted = hunt;
    const isSameTest =
      this.current?.subject.directory === subject.directory && this.current.subject.title === subject.title;
    const notes = unsavedSources().map(
      ({ uri }) => `${vscode.workspace.asRelativePath(uri)} has unsaved changes, which were not built.`,
    );
    const { finding, otherFlakes } = (isSameTest && this.current) || {};
    this.set({ subject, logs: [], notes, finding, otherFlakes });
    this.show({ title: "Starting…", brief: "starting" });
    this.starts.fire();

    const args = job.args(setup);
    this.app.output.info(`In ${subject.directory}: flakelens ${args.join(" ")}`);
    const onEvent = (event: LoopEvent): void => {
      if (!isLatest()) return;
      if (event.type === "doubt") this.note([describeDoubt(event.doubt)]);
      const activity = activityOf(event);
      if (activity && !signal.aborted) this.show(activity);
      job.onEvent?.(event);
    };
    const request = { args, cwd: subject.directory, env: setup.env, hunt, signal, onEvent };
    return runCli(this.app.context.asAbsolutePath("dist/cli.js"), request);
  }

  private note(notes: string[]): void {
    this.update({ notes: [...new Set([...(this.current?.notes ?? []), ...notes])] });
  }

  private show(activity: Activity | undefined): void {
    this.activity = activity;
    this.changes.fire();
  }
}

function unsavedSources(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) =>
      isDirty && uri.scheme === "file" && /(?:\.go|\/go\.mod|\/go\.work)$|\/testdata\//.test(uri.path),
  );
}
