// Which source lines a failure marks.
import { topUserFrame } from "../failures/stacks/frames";
import type { Failure, RaceAccess, SourceLocation } from "../model";
import { samePlace } from "./clue";

export type Mark = { location: SourceLocation; logLine: number } & (
  | { role: "failure"; message: string; primary: boolean; guessed: boolean }
  | { role: "caller"; callee: SourceLocation }
  | { role: "access"; access: RaceAccess; other?: RaceAccess }
  | { role: "origin"; access: RaceAccess }
);

const MOST_MESSAGES = 20;

export function marksOf(failure: Failure): Mark[] {
  const accesses = failure.accesses ?? [];
  const marks: Mark[] = [];
  for (const access of accesses) {
    const other = accesses.find((each) => each !== access);
    // An access inside a dependency is marked on the user's call that led there.
    const location = topUserFrame(access.stack);
    if (location) marks.push({ role: "access", access, other, location, logLine: access.logLine });
  }
  if (marks.length > 0) {
    for (const access of accesses) {
      if (access.origin)
        marks.push({ role: "origin", access, location: access.origin, logLine: access.origin.logLine });
    }
    return marks;
  }

  const { location, logLine, message } = failure;
  if (location)
    marks.push({ role: "failure", primary: true, guessed: failure.guessed ?? false, location, logLine, message });
  const [caller] = failure.callers ?? [];
  if (location && caller) marks.push({ role: "caller", callee: location, location: caller, logLine });
  for (const { role, known, location, logLine, text } of failure.messages) {
    if (marks.length >= MOST_MESSAGES) break;
    if (role !== "failure" || !location || marks.some((mark) => samePlace(mark.location, location))) continue;
    marks.push({ role: "failure", primary: false, guessed: !known, location, logLine, message: text });
  }
  return marks;
}
