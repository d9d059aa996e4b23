import type { Connection } from "vscode-languageserver";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { describeError } from "../../core/userError";
import { FindIssueRequest, LoadIssuesRequest } from "../protocol/issues";
import { LiveTracker } from "./liveTracker";

export interface IssueService {
  checked(): boolean;
  /** Which issues were checked, or why some were not. */
  note(): string | undefined;
  match(failure: Failure): KnownIssue[];
  onDidChange(listener: () => void): void;
}

export function createIssueService(connection: Connection): IssueService {
  const listeners: (() => void)[] = [];
  const live = new LiveTracker({
    onChange: () => {
      for (const listener of listeners) listener();
    },
    onError: (error) => connection.console.error(`Reading the issues: ${describeError(error)}`),
  });
  connection.onRequest(LoadIssuesRequest, ({ folders }) => live.load(folders));
  connection.onRequest(FindIssueRequest, ({ typed }) => live.index.find(typed) ?? null);
  return {
    checked: () => live.tracker.checked,
    note: () => live.tracker.scope ?? live.tracker.notes[0],
    match: (failure) => live.tracker.match(failure),
    onDidChange: (listener) => void listeners.push(listener),
  };
}
