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
  /** For an issue that is a local file: its path, and the 1-based line that matched. */
  local?: { path: string; line: number };
  /** Set where a person confirmed the match. */
  confirmed?: true;
}
