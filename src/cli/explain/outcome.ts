// How a report ends, in plain words that each output escapes in its own way.
import { count, grouped } from "../../core/text/count";
import type { Explained } from "./model";

const MOST_REMARKS = 20;

/** Holds no text from a log. */
export function closingLine({ failureCount, ranking, logs, issuesChecked, match }: Explained): string {
  if (logs.length === 0) return "No job failed.";
  const unread = logs.filter(({ error }) => error).length;
  const partly = logs.filter(({ complete }) => !complete).length - unread;
  const where = logs.length > 1 ? ` in ${count(logs.length - unread, "log")}` : "";
  const gaps = [
    unread > 0 && ` ${count(unread, "log")} could not be read.`,
    partly > 0 && ` ${logs.length > 1 ? count(partly, "log") : "The log"} could not be read to the end.`,
  ];
  const gap = gaps.filter(Boolean).join("");
  if (failureCount === 0) {
    return `${ranking.runs.length > 0 ? "No failure found" : "No test result or failure found"}${where}.${gap}`;
  }
  const flakes = ranking.rows.flatMap((row) => row.flakes);
  const distinct = flakes.length < failureCount ? `, ${grouped(flakes.length)} distinct` : "";
  const known = flakes.filter(({ example }) => match(example).some(({ confidence }) => confidence === "same")).length;
  const standing = issuesChecked ? `: ${grouped(known)} known, ${grouped(flakes.length - known)} new` : "";
  return `${count(failureCount, "failure")}${where}${distinct}${standing}.${gap}`;
}

/** What a reader must know to trust the report. A log that could not be read is named on standard error instead. */
export function remarksOf({ logs, unexplained, notes }: Explained): string[] {
  const aboutLogs = logs
    .filter(({ error }) => !error)
    .sort((a, b) => Number(a.complete) - Number(b.complete))
    .flatMap((log) => log.notes.map((note) => (logs.length > 1 ? `${log.name}: ${note}` : note)));
  const aboutPackages = unexplained.map((name) => `${name} failed, and no failure was found in it.`);
  return capped([...notes, ...aboutPackages, ...aboutLogs]);
}

/** What `--fail-on new` decided, then each of its objections. */
export function verdictLines({ objections, failureCount }: Explained): string[] {
  if (!objections) return [];
  if (objections.length > 0) return ["Failed by --fail-on new:", ...capped(objections)];
  return failureCount > 0 ? ["Passed by --fail-on new: every failure is an open, known issue."] : [];
}

function capped(lines: string[]): string[] {
  const more = lines.length - MOST_REMARKS;
  return more > 0 ? [...lines.slice(0, MOST_REMARKS), `… and ${grouped(more)} more`] : lines;
}
