import { describeError, UserError } from "../../core/userError";
import { fullName } from "../../io/github/repository";
import { tokenFor } from "../../io/github/token";
import { repositoriesFor } from "../../io/issues/scope";
import { describeSync, type SyncResult, syncIssues } from "../../io/issues/sync";

export interface SyncFlags {
  repo?: string[];
  label?: string[];
  fresh?: boolean;
  json?: boolean;
}

const INTERRUPTED = "The sync was interrupted. What it fetched is kept, and the next one goes on from there.";
const CLEAR_LINE = "\r\x1b[K";

export async function sync({ repo, label, fresh, json }: SyncFlags): Promise<void> {
  const repositories = await repositoriesFor({ repositories: repo, directory: process.cwd() });
  if (repositories.length === 0) {
    throw new UserError(`No git remote of ${process.cwd()} is on GitHub.`, {
      hint: "Name the repository with --repo owner/name, or with its URL for GitHub Enterprise.",
    });
  }
  const signal = interruption();
  const results: SyncResult[] = [];
  const errors: { repository: string; message: string }[] = [];
  for (const repository of repositories) {
    const token = await tokenFor(repository.host);
    const onProgress = progressPrinter(fullName(repository));
    const labels = label ?? (fresh ? [] : undefined);
    try {
      const result = await syncIssues(repository, { token, signal, labels, fresh, onProgress }).finally(clearProgress);
      results.push(result);
      if (!json) console.log(describeSync(result));
    } catch (error) {
      if (signal.aborted) throw new UserError(INTERRUPTED);
      if (!(error instanceof UserError)) throw error;
      errors.push({ repository: fullName(repository), message: describeError(error) });
    }
  }
  if (json) console.log(JSON.stringify({ schema: 1, repositories: results, errors }, undefined, 2));
  if (errors.length > 0) {
    throw new UserError(errors.map(({ repository, message }) => `${repository} was not synced: ${message}`).join("\n"));
  }
}

function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  // Not `once`: the libraries that clean up at a signal end the process if theirs is the only listener left.
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}

/** A terminal gets one line that changes; a CI log only the waits. */
function progressPrinter(name: string): (message: string) => void {
  let last = "";
  return (message) => {
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${name}: ${message}`);
    else if (message.startsWith("waiting") && message !== last) console.error(`${name}: ${message}`);
    last = message;
  };
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}
