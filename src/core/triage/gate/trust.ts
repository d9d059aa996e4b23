// Anyone can file an issue or a comment on GitHub, so only some of a tracker's text may let a failure pass.
import type { Issue } from "../../issues/model";

/**
 * An issue with only the text that a maintainer wrote, and its body where it has one of `labels`. A file in a local
 * folder is the user's own. The issue itself is returned where nothing had to go.
 */
export function trustedPartOf(issue: Issue, labels: string[]): Issue {
  if (issue.file && !issue.file.exported) return issue;
  const isLabelled = issue.labels.some((label) => labels.some((name) => name.toLowerCase() === label.toLowerCase()));
  const trustsBody = !issue.foreign && (issue.byMaintainer || isLabelled);
  const comments = issue.foreign ? [] : issue.comments.filter((_, at) => issue.maintainerComments?.includes(at));
  if (trustsBody && comments.length === issue.comments.length) return issue;
  return { ...issue, ...(!trustsBody && { title: "", body: "" }), comments };
}
