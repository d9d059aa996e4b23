// Which of a repository's issues are worth keeping. If the user chose labels, those alone decide.
import type { Issue } from "../../core/issues/model";
import { FLAKE_LABEL } from "../../core/issues/reading/subject";
import { looksLikeTestLog } from "../../core/log/sniff";

const FLAKE_TITLE = /flak|data race|intermittent|\btests?\b.{0,40}\bfail|\bfail.{0,40}\btests?\b/i;
const NAMES_TEST = /\bTest[A-Z_]/;
const SNIFFED_LENGTH = 20_000;

/** For a repository too large to list. A search takes at most five operators. */
export const DEFAULT_SEARCHES = [
  "flaky OR flake OR flakey OR flakes OR flaking OR intermittent in:title",
  "watchflakes in:body",
];

export function isWantedLabel(label: string, chosen: string[]): boolean {
  return chosen.length > 0
    ? chosen.some((name) => name.toLowerCase() === label.toLowerCase())
    : FLAKE_LABEL.test(label);
}

export function isWanted({ title, body, labels }: Pick<Issue, "title" | "body" | "labels">, chosen: string[]): boolean {
  if (labels.some((label) => isWantedLabel(label, chosen))) return true;
  if (chosen.length > 0) return false;
  return (
    FLAKE_TITLE.test(title) ||
    NAMES_TEST.test(title) ||
    body.includes("#!watchflakes") ||
    looksLikeTestLog(body.slice(0, SNIFFED_LENGTH))
  );
}

export function sameLabels(a: string[], b: string[]): boolean {
  const key = (labels: string[]): string =>
    labels
      .map((label) => label.toLowerCase())
      .sort()
      .join("\n");
  return key(a) === key(b);
}
