import * as vscode from "vscode";
import { count } from "../../core/text/count";
import { withoutLinks } from "../../core/text/plainText";
import { describeError, UserError } from "../../core/userError";
import { SignInWouldHelp } from "../../io/github/errors";
import { fullName, type Repository, repositoryUrl } from "../../io/github/repository";
import { repositoriesFor } from "../../io/issues/scope";
import { describeSync, type SyncResult, syncIssues } from "../../io/issues/sync";
import type { App } from "../app";
import { networkEnvironment } from "../network";
import type { IssueLoader } from "./loader";
import { trackerOptions } from "./settings";
import { askForTracker } from "./setUp";
import { canSignIn, editorTokenFor, sessionToken } from "./signIn";

interface Target {
  repository: Repository;
  labels: string[];
}

const SIGN_IN = "Sign In and Continue";
const SETTINGS = "Open Settings";

export async function syncCommand(app: App, loader: IssueLoader): Promise<void> {
  const hasTracker = (await targets()).length > 0 || trackerOptions().some(({ path }) => path);
  if (!hasTracker && !(await askForTracker())) return;
  const results: SyncResult[] = [];
  let allSynced = true;
  for (const target of await targets()) {
    const result = await syncTarget(target).catch(async (error: unknown) => {
      // What a cancelled or refused sync has fetched is matched too.
      await loader.load();
      if (!(error instanceof UserError)) throw error;
      const message = `${fullName(target.repository)} was not synced: ${describeError(error)}`;
      void vscode.window.showErrorMessage(withoutLinks(message));
    });
    if (!result) {
      allSynced = false;
      continue;
    }
    app.output.info(describeSync(result));
    results.push(result);
  }
  if (!allSynced && results.length === 0) return;
  const { issues, checked, notes } = await loader.load();
  const summary = results.length > 0 ? results.map(describeSync) : [`Read ${count(issues, "issue")}.`];
  if (checked) void vscode.window.showInformationMessage(withoutLinks(summary.join(" ")));
  else void offerSettings(notes.join(" "));
}

async function targets(): Promise<Target[]> {
  const found = new Map<string, Target>();
  for (const options of trackerOptions()) {
    for (const repository of await repositoriesFor(options)) {
      found.set(repositoryUrl(repository).toLowerCase(), { repository, labels: options.labels ?? [] });
    }
  }
  return [...found.values()];
}

/** A public repository needs no sign-in, so it is only offered once GitHub has refused. */
async function syncTarget(target: Target): Promise<SyncResult | undefined> {
  const { host } = target.repository;
  try {
    return await withProgress(target, () => editorTokenFor(host, { ask: false }));
  } catch (error) {
    if (!(error instanceof SignInWouldHelp) || !canSignIn(host)) throw error;
    if (!(await vscode.window.showWarningMessage(withoutLinks(describeError(error)), SIGN_IN))) return undefined;
    const token = await sessionToken(host, true);
    return token ? withProgress(target, async () => token) : undefined;
  }
}

function withProgress(
  { repository, labels }: Target,
  findToken: () => Promise<string | undefined>,
): Thenable<SyncResult> {
  const title = `Syncing the issues of ${fullName(repository)}`;
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    const controller = new AbortController();
    cancellation.onCancellationRequested(() => controller.abort());
    const onProgress = (message: string): void => progress.report({ message });
    const [token, env] = [await findToken(), networkEnvironment()];
    return syncIssues(repository, { token, env, labels, signal: controller.signal, onProgress });
  });
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showWarningMessage(withoutLinks(message), SETTINGS)) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "flakelens.issues");
  }
}
