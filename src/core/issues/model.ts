/** An issue of any tracker, as it was written. */
export interface Issue {
  /** As in `KnownIssue`. */
  id: string;
  title: string;
  body: string;
  /** Set where the tracker says that a maintainer wrote the title and the body. */
  byMaintainer?: true;
  comments: string[];
  /** The positions in `comments` of those that a maintainer wrote. */
  maintainerComments?: number[];
  labels: string[];
  state: "open" | "closed";
  /** Set where an export does not say. The issue is then shown as open. */
  stateUnknown?: true;
  /** Set where it may not be the project's: a search found it elsewhere, or the sync did not check. */
  foreign?: true;
  closedAt?: string;
  url?: string;
  /** The file that holds it: its own, or an export of many. */
  file?: { path: string; exported?: true };
}

/** An issue that a failure resembles. */
export interface KnownIssue {
  /** `417`; `owner/name#417` where several repositories are in use; a file's name without its extension. */
  id: string;
  title: string;
  url?: string;
  /** `same` needs evidence that singles the issue out. */
  confidence: "same" | "related";
  reasons: string[];
  state: "open" | "closed";
  closedAt?: string;
  /** For a local issue: its file, and the 1-based line that matched. In an export, that is a line of `issueText`. */
  local?: { path: string; line: number; exported?: true };
  /** Set where a person confirmed the match. */
  confirmed?: true;
}

/** `#417`, `owner/name#417`, or a file's name. */
export function issueLabel({ id }: { id: string }): string {
  return /^\d+$/.test(id) ? `#${id}` : id;
}

/** A stable key for an issue. Its id is not stable: that changes when a second repository comes into use. */
export function issueKey({ id, url }: { id: string; url?: string }): string {
  return url ?? id;
}
