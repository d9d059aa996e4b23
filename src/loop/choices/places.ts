// Places in words.
import { ordinal } from "../quantities";
import type { Place } from "./model";

export function fileAndLine({ file, line }: Pick<Place, "file" | "line">): string {
  return `${file.split(/[/\\]/).at(-1)}:${line}`;
}

/** `at pool.go:18`, or `here`. */
export function at(name: string, preposition = "at"): string {
  return name === "here" ? name : `${preposition} ${name}`;
}

/** `before pool.go:18`, `after n.Load() at tally.go:7`. */
export function moment({ position, expression }: Place, name: string): string {
  if (position === "within") return `after ${expression} ${at(name)}`;
  if (position === "inside") return at(name, "on entering");
  if (position === "deferred") return at(name, "before the deferred call of");
  return at(name, position === "after" ? "after" : "before");
}

/** ` (2nd pass)`. The first pass, and every pass, go without saying. */
export function whichPass({ pass }: Place): string {
  return pass === "every" || pass === 1 ? "" : ` (${ordinal(pass)} pass)`;
}
