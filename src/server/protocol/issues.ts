import { RequestType } from "vscode-languageserver";
import type { Issue } from "../../core/issues/model";
import type { TrackerOptions } from "../../io/issues/scope";

export interface IssueStatus {
  issues: number;
  checked: boolean;
  notes: string[];
  /** The notes that are about a setting or a file that the user should mend. */
  faults: string[];
}

/** Says where each workspace folder's issues are. Answers once they have been read again. */
export const LoadIssuesRequest = new RequestType<{ folders: TrackerOptions[] }, IssueStatus, void>(
  "flakelens/issues/load",
);

/** The issue with this id or URL, as a person would type it. */
export const FindIssueRequest = new RequestType<{ typed: string }, Issue | null, void>("flakelens/issues/find");
