// One diff's changes as Markdown, to be pasted into an issue or a review.
import { describeChange } from "../../diff/describe";
import type { Change, ObjectDiff } from "../../diff/model";
import type { Secrets } from "../../secrets/mask";
import { count } from "../../text/count";
import { codeBlock, codeSpan, escapeMarkdown } from "../../text/plainText";

export interface CopiedDiff {
  /** The test, or what else was compared. */
  title: string;
  /** `pool_test.go:171` */
  source?: string;
  labels: NonNullable<ObjectDiff["labels"]>;
  changes: Change[];
  /** Whether side `b` is on the left. */
  swapped: boolean;
}

const MOST_CHANGES = 200;

export function changesMarkdown(diff: CopiedDiff, secrets: Secrets): string {
  const { title, source, labels, changes, swapped } = secrets.hide({
    ...diff,
    changes: diff.changes.slice(0, MOST_CHANGES),
  });
  const lines = changes.map((change) => describeChange(swapped ? reversed(change) : change));
  if (diff.changes.length > changes.length)
    lines.push(`… and ${count(diff.changes.length - changes.length, "more change")}`);
  const legend = escapeMarkdown(swapped ? `${labels.b} → ${labels.a}` : `${labels.a} → ${labels.b}`);
  const heading = `${codeSpan(title)}${source ? ` at ${codeSpan(source)}` : ""}: **${count(diff.changes.length, "change")}** (${legend})`;
  return lines.length > 0 ? `${heading}\n\n${codeBlock(lines.join("\n"))}\n` : `${heading}\n`;
}

function reversed(change: Change): Change {
  const { a, b, types } = change;
  return { ...change, a: b, b: a, types: types && { a: types.b, b: types.a } };
}
