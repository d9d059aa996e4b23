// What a stream printed outside tests' messages: its last lines as they are, and the warnings among older ones.
import type { Line } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { LoggedEvent, Message } from "../../model";
import { type LogRecord, readWarning } from "../formats/loggers";
import { CONFLICT, causeOf } from "../messages/causes";
import { firstFrom } from "./lists";

const MAX_EVENTS = 5000;
const MAX_EVENTS_SHOWN = 50;
/** Of a long test's events, only conflicts and this many of the last are considered. */
const MAX_EVENTS_WEIGHED = 300;
const MAX_EVENT_LENGTH = 2000;
/** Kept low so that lines are collected while still in V8's young generation. */
const MAX_LINES = 5000;
const LINES_ALWAYS_KEPT = 30;

/** An event, and what it has in common with its repeats. */
interface Entry {
  event: LoggedEvent;
  key: string;
  /** Whether its cause has been looked for, which most events never need. */
  examined?: true;
}

export class Journal {
  private lines: Line[] = [];
  private events: Entry[] = [];
  /** How many of `lines` have been searched for warnings. */
  private searched = 0;
  private countAtSweep = 0;

  add(line: Line): void {
    if (this.lines.push(line) > MAX_LINES) this.forget(MAX_LINES / 2);
  }

  clear(): void {
    if (this.lines.length > 0) this.lines = [];
    if (this.events.length > 0) this.events = [];
    this.searched = this.countAtSweep = 0;
  }

  /** Drops the lines that have been here since the last sweep: each keeps a whole chunk of the log in memory. */
  sweep(): void {
    this.forget(Math.max(0, Math.min(this.countAtSweep, this.lines.length - LINES_ALWAYS_KEPT)));
    for (const line of this.lines.slice(0, LINES_ALWAYS_KEPT)) line.text = copyOf(line.text);
    this.countAtSweep = this.lines.length;
  }

  /** The last lines after `logLine`, `most` at most. */
  after(logLine: number, most: number = MAX_LINES): Line[] {
    let from = this.lines.length;
    while (this.lines.length - from < most && (this.lines[from - 1]?.logLine ?? -1) > logLine) from--;
    return this.lines.slice(from);
  }

  /** The warnings and errors from `start` to `end`, with those among a test's own messages. */
  eventsIn(start: number, end: number, messages: Message[] = []): LoggedEvent[] {
    this.search(this.lines.length);
    const own = messages.flatMap(({ text, logLine, location }) => {
      const record = readWarning(text);
      return record ? [entryOf({ ...record, location: record.location ?? location }, logLine)] : [];
    });
    const logged = this.events.slice(this.firstFrom(start), this.firstFrom(end + 1));
    const conflicts = logged.slice(0, -MAX_EVENTS_WEIGHED).filter(({ event }) => event.text.includes(CONFLICT));
    const weighed = [...conflicts.slice(-MAX_EVENTS_WEIGHED), ...logged.slice(-MAX_EVENTS_WEIGHED), ...own];
    return fewest(weighed, MAX_EVENTS_SHOWN).map(({ event }) => event);
  }

  private firstFrom(logLine: number): number {
    return firstFrom(this.events, logLine, ({ event }) => event.logLine);
  }

  private forget(count: number): void {
    this.search(count);
    this.lines = this.lines.slice(count);
    this.searched -= count;
    this.countAtSweep = Math.max(0, this.countAtSweep - count);
  }

  private search(upTo: number): void {
    for (; this.searched < upTo; this.searched++) {
      const line = this.lines[this.searched];
      const record = line && readWarning(line.text.trimStart());
      if (!record) continue;
      if (record.text.endsWith("=<")) record.text += this.valueAfter(this.searched);
      if (this.events.push(entryOf(record, line.logLine)) > MAX_EVENTS)
        this.events = fewest(this.events, MAX_EVENTS / 5);
    }
  }

  /** klog puts a value of several lines between `=<` and ` >`. */
  private valueAfter(index: number): string {
    const next = this.lines.slice(index + 1, index + 20).map(({ text }) => `\n${text}`);
    return next
      .slice(0, next.findIndex((text) => text.trimStart().startsWith(">")) + 1)
      .join("")
      .slice(0, MAX_EVENT_LENGTH);
  }
}

function entryOf({ level, text: whole, location: place }: LogRecord, logLine: number): Entry {
  const text = copyOf(whole.slice(0, MAX_EVENT_LENGTH));
  const location = place && { file: copyOf(place.file), line: place.line };
  return {
    event: {
      level: level === "warning" ? level : "error",
      text,
      location,
      count: 1,

      logLine,
    },
    key: `${location?.file}:${location?.line} ${text.replace(/\d+/g, "")}`,
  };
}

/** Counts repeats at their last occurrence. Past `most`, keeps conflicts, then other known causes, then the latest. */
function fewest(entries: Entry[], most: number): Entry[] {
  const merged = new Map<string, { last: Entry; count: number }>();
  for (const entry of entries) {
    merged.set(entry.key, { last: entry, count: entry.event.count + (merged.get(entry.key)?.count ?? 0) });
  }
  for (const { last } of merged.values()) {
    const cause = last.examined ? undefined : causeOf(last.event.text);
    if (cause) last.event.cause = cause.id;
    last.examined = true;
  }
  const weightOf = ({ event }: Entry): number => (event.cause === "conflict" ? 2 : event.cause ? 1 : 0);
  return [...merged.values()]
    .sort((a, b) => weightOf(b.last) - weightOf(a.last) || b.last.event.logLine - a.last.event.logLine)
    .slice(0, most)
    .map(({ last, count }) => (count === last.event.count ? last : { ...last, event: { ...last.event, count } }))
    .sort((a, b) => a.event.logLine - b.event.logLine);
}
