// A JSON file of issues, from `gh issue list`, `gh search issues` or `gh api`.
import { basename } from "node:path";
import type { Issue } from "../../core/issues/model";
import { count } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { isRecord, parseJson } from "../files";
import { isPullRequest, issueFromJson, repositoryOfJson } from "./issueJson";
import type { LoadedIssues } from "./loaded";

export const EXPORT_HINT =
  "Give a folder of issues, or the output of: gh issue list --state all --limit 10000 --json number,title,body,state,url,labels,comments,createdAt,closedAt";
/** What `gh` gives without `--limit`, and a page of the REST API without `per_page`. */
const DEFAULT_LIMIT = 30;

export function readExport(path: string, text: string, ownRepositories: string[]): LoadedIssues {
  const json = parseJson(text);
  if (!Array.isArray(json)) throw new UserError(`${path} is not a JSON list of issues.`, { hint: EXPORT_HINT });
  // `gh api --paginate --slurp` gives a list of pages.
  const all: unknown[] = json.flat();
  const entries = all.filter((entry) => !isPullRequest(entry));
  const isMixed = new Set(entries.flatMap((entry) => repositoryOfJson(entry) ?? [])).size > 1;
  const issues = entries.map((entry): Issue => {
    const issue = issueFromJson(entry);
    if (!issue) throw new UserError(`${path} has an entry without a number or a title.`, { hint: EXPORT_HINT });
    const repository = repositoryOfJson(entry);
    const isOwn = ownRepositories.some((name) => name.toLowerCase() === repository);
    return {
      ...issue,
      ...(isMixed && repository && { id: `${repository}#${issue.id}` }),
      ...((isMixed || isSearchResult(entry, ownRepositories)) && !isOwn && { foreign: true }),
      file: { path, exported: true },
    };
  });

  const gaps: string[] = [];
  if (!entries.every((entry) => isRecord(entry) && "body" in entry)) {
    gaps.push(`${path} lacks the issues' bodies, where logs are. Export it with body and comments.`);
  }
  // The newest come first, so a list that reaches number 1 was not cut.
  if (all.length === DEFAULT_LIMIT && !all.some((entry) => isRecord(entry) && entry.number === 1)) {
    gaps.push(`${path} has just ${DEFAULT_LIMIT} issues, where gh stops by default. Export it with --limit 10000.`);
  }
  return {
    issues,
    complete: gaps.length === 0,
    scope: `the ${count(issues.length, "issue")} in ${basename(path)}`,
    notes: issues.length > 0 ? gaps : [`${path} lists no issue.`],
  };
}

/** A search may find an issue in any repository, whose owner can write and label it at will. */
function isSearchResult(entry: unknown, ownRepositories: string[]): boolean {
  if (!isRecord(entry)) return false;
  // Of gh's commands, only `search issues` gives an issue's `authorAssociation`.
  const isElsewhere = ownRepositories.length > 0 && repositoryOfJson(entry) !== undefined;
  return "score" in entry || "repository" in entry || ("authorAssociation" in entry && isElsewhere);
}
