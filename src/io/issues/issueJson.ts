// An issue as `gh` exports it or as the REST API gives it. They differ in the case of names and states.
import type { Issue } from "../../core/issues/model";
import { isRecord } from "../files";

/** GitHub's `author_association` for those who belong to the repository. A `CONTRIBUTOR` only had a change merged. */
const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];

/** Undefined for a pull request, and for what is no issue. */
export function issueFromJson(json: unknown): Issue | undefined {
  if (!isRecord(json) || !/^\d+$/.test(String(json.number)) || typeof json.title !== "string") return undefined;
  if (isPullRequest(json)) return undefined;
  const state = textOf(json.state).toLowerCase();
  const closedAt = state !== "open" && json.closed !== false && textOf(json.closedAt ?? json.closed_at);
  const closed = state === "closed" || json.closed === true || Boolean(closedAt);
  const url = textOf(json.html_url ?? json.url);
  return {
    id: String(json.number),
    title: json.title,
    body: textOf(json.body),
    ...(isByMaintainer(json) && { byMaintainer: true }),
    ...commentsFromJson(json.comments),
    labels: fieldOfEach(json.labels, "name"),
    state: closed ? "closed" : "open",
    ...(!closed && state !== "open" && json.closed !== false && { stateUnknown: true }),
    ...(closedAt && { closedAt }),
    ...(/^https?:\/\/\S+$/.test(url) && { url }),
  };
}

export function commentsFromJson(list: unknown): Pick<Issue, "comments" | "maintainerComments"> {
  const items: unknown[] = Array.isArray(list) ? list : [];
  return {
    comments: fieldOfEach(items, "body"),
    maintainerComments: items.flatMap((item, at) => (isRecord(item) && isByMaintainer(item) ? at : [])),
  };
}

export function isPullRequest(json: unknown): boolean {
  return isRecord(json) && ("pull_request" in json || json.isPullRequest === true);
}

/** `owner/name` in lower case, where the entry shows it. */
export function repositoryOfJson(json: unknown): string | undefined {
  if (!isRecord(json)) return undefined;
  const inUrl = /([^/]+\/[^/]+)\/issues\/\d+$/.exec(textOf(json.html_url ?? json.url))?.[1];
  const named = isRecord(json.repository) ? textOf(json.repository.nameWithOwner) : "";
  return (inUrl ?? named).toLowerCase() || undefined;
}

export function fieldOfEach(list: unknown, field: string): string[] {
  return Array.isArray(list) ? list.map((item) => textOf(isRecord(item) ? item[field] : item)) : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function isByMaintainer(json: Record<string, unknown>): boolean {
  return MAINTAINERS.includes(textOf(json.author_association ?? json.authorAssociation).toUpperCase());
}
