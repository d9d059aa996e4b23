import type { Connection } from "vscode-languageserver";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";

export interface IssueService {
  checked(): boolean;
  match(failure: Failure): KnownIssue[];
  onDidChange(listener: () => void): void;
}

export function createIssueService(_connection: Connection): IssueService {
  return { checked: () => false, match: () => [], onDidChange: () => {} };
}
