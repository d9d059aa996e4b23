// An issue as `gh` exports it or as the REST API gives it. They differ in the case of names and states.
import type { Issue } from "../../core/issues/model";
import { isRecord } from "../files";

/** Undefined for a pull request, and for what is no issue. */
export function issueFromJson(json: unknown): Issue | undefined {
  if (!isRecord(json) || !Number.isInteger(json.number) || typeof json.title !== "string") return undefined;
  if ("pull_request" in json) return undefined;
  const closed = textOf(json.state).toLowerCase() === "closed";
  const closedAt = closed && textOf(json.closedAt ?? json.closed_at);
  const url = textOf(json.html_url ?? json.url);
  return {
    id: String(json.number),
    title: json.title,
    body: textOf(json.body),
    comments: fieldOfEach(json.comments, "body"),
    labels: fieldOfEach(json.labels, "name"),
    state: closed ? "closed" : "open",
    ...(closedAt && { closedAt }),
    ...(/^https?:\/\/\S+$/.test(url) && { url }),
  };
}

export function fieldOfEach(list: unknown, field: string): string[] {
  return Array.isArray(list) ? list.map((item) => textOf(isRecord(item) ? item[field] : item)) : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
