import type { KnownIssue } from "../issues/model";
import { oneLine } from "../text/plainText";

/** `Known: #417 title`, `Known, but closed: #417 title` or `Related: #12 title`. */
export function describeIssue(issue: KnownIssue, titleLimit = 60): string {
  return `${standingOf(issue)}: ${nameOfIssue(issue, titleLimit)}`;
}

export function standingOf({ confidence, state }: KnownIssue): string {
  if (confidence === "related") return state === "closed" ? "Related, closed" : "Related";
  return state === "closed" ? "Known, but closed" : "Known";
}

export function nameOfIssue({ id, title }: KnownIssue, titleLimit: number): string {
  return oneLine(`${numberOf(id) ?? ""} ${oneLine(title, titleLimit) || id}`, titleLimit + 80);
}

/** Nothing for an issue that is a file with a name, which says less than its title does. */
function numberOf(id: string): string | undefined {
  if (/^\d+$/.test(id)) return `#${id}`;
  return /#\d+$/.test(id) ? id : undefined;
}

/** The verdict in a word: `#417`, `known` or `new`. Nothing while it is open. */
export function badgeOf(issues: KnownIssue[], issuesChecked: boolean): string | undefined {
  const same = issues.find(({ confidence }) => confidence === "same");
  if (!same) return issuesChecked ? "new" : undefined;
  return `${numberOf(same.id) ?? "known"}${same.state === "closed" ? " (closed)" : ""}`;
}

/** What to say of a failure that no issue is the same as. */
export function verdictWithout(
  issues: KnownIssue[],
  issuesChecked: boolean,
): "New failure" | "Not checked" | undefined {
  if (issues.some(({ confidence }) => confidence === "same")) return undefined;
  return issuesChecked ? "New failure" : "Not checked";
}
