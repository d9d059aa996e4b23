// How a failure stands with the issue tracker, in words.
import { issueLabel, type KnownIssue } from "../issues/model";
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

/** A local issue may have a file name in place of a number. Its title says more. */
function numberOf(id: string): string | undefined {
  if (/^\d+$/.test(id)) return `#${id}`;
  return /#\d+$/.test(id) ? id : undefined;
}

/** The verdict in a word: `#417`, `known` or `new`. Nothing where the issues were not checked. */
export function badgeOf(issues: KnownIssue[], issuesChecked: boolean): string | undefined {
  const same = issues.find(({ confidence }) => confidence === "same");
  if (!same) return issuesChecked ? "new" : undefined;
  return `${numberOf(same.id) ?? "known"}${same.state === "closed" ? " (closed)" : ""}`;
}

/** `known #417`, `known #417 (closed)` or `related #417`. */
export function issueStanding(issue: KnownIssue): string {
  const closed = issue.state === "closed" ? " (closed)" : "";
  return `${issue.confidence === "same" ? "known" : "related"} ${issueLabel(issue)}${closed}`;
}

/** What the tracker says of a row in a few words; nothing where no tracker was asked. */
export function describeStanding(knownIssues: KnownIssue[], issuesChecked: boolean): string | undefined {
  const [best] = knownIssues;
  if (!best) return issuesChecked ? "new" : undefined;
  return best.confidence === "same" || !issuesChecked ? issueStanding(best) : `new, ${issueStanding(best)}`;
}

/** What to say of a failure that no issue is the same as. */
export const STANDINGS = {
  new: { verdict: "New failure", meaning: "None of the issues that were read reports it." },
  unchecked: { verdict: "Not checked", meaning: "Not all issues were read, so it may be known." },
};

export function verdictWithout(issues: KnownIssue[], issuesChecked: boolean): string | undefined {
  if (issues.some(({ confidence }) => confidence === "same")) return undefined;
  return STANDINGS[issuesChecked ? "new" : "unchecked"].verdict;
}
