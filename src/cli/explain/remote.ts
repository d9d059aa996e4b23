// Addresses on the command line. Loaded only where there is one.

import { shellCommand } from "../../core/reproduce";
import { UserError } from "../../core/userError";
import { withoutUser } from "../../io/ci/address";
import { download } from "../../io/ci/downloads";
import { branchLogs } from "../../io/ci/github/branch";
import type { RemoteLogs, Session } from "../../io/ci/model";
import { remoteLogs } from "../../io/ci/remoteLogs";
import { tokenFor } from "../../io/github/token";
import { readLogStream } from "../../io/logs/read";
import type { LogFinder } from "../../io/many/findLogs";
import { unreadable } from "../../io/many/model";
import type { InputOptions } from "./model";
import { warn } from "./screen";

export function addAddress(finder: LogFinder, address: string, options: InputOptions): Promise<void> {
  return add(finder, withoutUser(address), () => remoteLogs(address, sessionOf(options)));
}

export function addFailedChecks(finder: LogFinder, options: InputOptions): Promise<void> {
  return add(finder, "--failed-checks", () => branchLogs(process.cwd(), sessionOf(options)));
}

function sessionOf({ maxSize, timeout, signal }: InputOptions): Session {
  return {
    limits: { megabytes: maxSize, silentSeconds: timeout },
    env: process.env,
    signal,
    githubToken: (host) => tokenFor(host),
    onWait: (seconds) => warn(`The server is busy: waiting ${seconds} s.`),
  };
}

async function add(finder: LogFinder, given: string, find: () => Promise<RemoteLogs>): Promise<void> {
  const fail = (name: string, error: unknown): void => finder.include({ logs: [unreadable(name, error)], notes: [] });
  try {
    const { logs, notes, unfinished, unlinked, elsewhere = [] } = await find();
    for (const { name: own, url, commit, time, zipped, bytes } of logs) {
      const name = URL.canParse(given) && new URL(given).href === url ? given : own;
      if (zipped) await finder.addZip(name, (await download({ name: own, url, zipped, bytes })).path);
      else
        finder.include({ logs: [{ name, url, commit, time, read: (how) => readLogStream(bytes(), how) }], notes: [] });
    }
    // They count as unread, so that neither the exit status nor --fail-on new calls such a commit green.
    for (const { name, url } of elsewhere) {
      const hint = `To read it: ${shellCommand(["flakelens", "explain", url])}`;
      fail(name, new UserError("It failed outside GitHub Actions.", { hint }));
    }
    if (unfinished && logs.length + elsewhere.length === 0) {
      throw new UserError("Its jobs are still running, and none has failed so far.");
    }
    finder.include({ logs: [], notes });
    if (unlinked) throw new UserError(`A check failed that has no log to read. ${notes.join(" ")}`);
  } catch (error) {
    fail(given, error);
  }
}
