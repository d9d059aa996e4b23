// A log site is the `file.go:N` that klog or `t.Log` puts before what it prints.
import type { Dump } from "../../core/model";
import { dumpIn } from "../../core/values/dumpIn";
import { identityOf, type ObjectIdentity } from "../../core/values/sameObject";
import type { LogLine } from "./numbered";

const SITE = /(?<![\w.-])([\w.-]{1,200}\.go:\d{1,7})(?:\] |: |:$|\t)/g;
const HEADER_LENGTH = 400;
const TEST_MARKER = /^\s*(?:=== [A-Z]+|--- [A-Z]+:|(?:ok|FAIL|PASS)\b)/;

export interface SiteEntry {
  /** `pool.go:40` */
  site: string;
  dump: Dump | undefined;
  object: ObjectIdentity;
  logLine: number;
}

/** What a log site printed, for the entry that holds `logLine`. `lines` are clean, and surround it. */
export function entryAt(lines: LogLine[], logLine: number): SiteEntry | undefined {
  let start = lines.findLastIndex((line) => line.logLine <= logLine);
  while (start >= 0 && !headerOf(lines[start]?.text ?? "")) start--;
  const first = lines[start];
  const header = first && headerOf(first.text);
  if (!first || !header) return undefined;

  const following = lines.slice(start + 1);
  const end = following.findIndex(({ text }) => !continues(text));
  const rest = end < 0 ? following : following.slice(0, end);
  if ((rest.at(-1) ?? first).logLine < logLine) return undefined;

  const entry = [first.text.slice(header.end), ...rest.map((line) => line.text)].join("\n");
  const text = dumpIn(entry);
  const dump = text ? { label: `line ${first.logLine}`, text, logLine: first.logLine } : undefined;
  return {
    site: header.site,
    dump,
    object: text ? identityOf(text, entry.replace(text, " ")) : {},
    logLine: first.logLine,
  };
}

/** The last site among a line's headers: a logger that writes through `t.Log` comes after the helper's own. */
function headerOf(text: string): { site: string; end: number } | undefined {
  const head = text.slice(0, HEADER_LENGTH).split(/[{"]/, 1)[0] ?? "";
  const last = [...head.matchAll(SITE)].at(-1);
  return last?.[1] ? { site: last[1], end: last.index + last[0].length } : undefined;
}

const continues = (text: string): boolean => /^[\s})\]]/.test(text) && !headerOf(text) && !TEST_MARKER.test(text);
