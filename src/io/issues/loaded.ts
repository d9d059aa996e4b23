import type { Issue } from "../../core/issues/model";

/** The issues of one folder, export or repository. */
export interface LoadedIssues {
  issues: Issue[];
  /** False where some issues are known to be missing, so that no failure can be called new. */
  complete: boolean;
  /** Which issues these are, to follow "checked against": `the 12 issues of acme/fleet with the label flake`. */
  scope?: string;
  notes: string[];
}
