// What a stream printed outside tests' messages: its last lines as they are, and the warnings among older ones.
import type { Line } from "../log/lines";
import { copyOf } from "../log/text";
import type { LoggedEvent, Message } from "../model";
import { causeOf } from "./causes";
import { readWarning } from "./loggers";

const MAX_EVENTS = 5000;
const MAX_EVENTS_SHOWN = 50;
const MAX_EVENT_LENGTH = 2000;
const MAX_LINES = 100_000;
const LINES_ALWAYS_KEPT = 30;

export class Journal {
  private lines: Line[] = [];
  private events: LoggedEvent[] = [];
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

  /** Lets go of the lines that were here at the last sweep, and of the chunks that they are slices of. */
  sweep(): void {
    this.forget(Math.max(0, Math.min(this.countAtSweep, this.lines.length - LINES_ALWAYS_KEPT)));
    for (const line of this.lines.slice(0, LINES_ALWAYS_KEPT)) line.text = copyOf(line.text);
    this.countAtSweep = this.lines.length;
  }

  /** The last lines after `logLine`, `most` at most. */
  after(logLine: number, most: number): Line[] {
    let from = this.lines.length;
    while (this.lines.length - from < most && (this.lines[from - 1]?.logLine ?? -1) > logLine) from--;
    return this.lines.slice(from);
  }

  /** The warnings and errors from `start` to `end`, with those among a test's own messages. */
  eventsIn(start: number, end: number, messages: Message[] = []): LoggedEvent[] {
    this.search(this.lines.length);
    const own = messages.flatMap((message) => {
      const event = message.role === "context" ? eventOf(message.text, message.logLine) : undefined;
      return event ? [{ ...event, location: event.location ?? message.location }] : [];
    });
    const logged = this.events.slice(this.firstFrom(start), this.firstFrom(end + 1));
    return fewest([...logged, ...own], MAX_EVENTS_SHOWN);
  }

  private firstFrom(logLine: number): number {
    let [low, high] = [0, this.events.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.events[middle]?.logLine ?? 0) < logLine) low = middle + 1;
      else high = middle;
    }
    return low;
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
      const event = line && eventOf(line.text.trimStart(), line.logLine);
      if (!event) continue;
      if (event.text.endsWith("=<")) event.text += this.valueAfter(this.searched);
      event.text = copyOf(event.text);
      if (event.location) event.location.file = copyOf(event.location.file);
      if (this.events.push(event) > MAX_EVENTS) this.events = fewest(this.events, MAX_EVENTS / 5);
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

function eventOf(text: string, logLine: number): LoggedEvent | undefined {
  const record = readWarning(text);
  if (!record) return undefined;
  const level = record.level === "warning" ? "warning" : "error";
  return { level, text: record.text.slice(0, MAX_EVENT_LENGTH), location: record.location, count: 1, logLine };
}

/** Counts repeats at their last occurrence. Past `most`, keeps conflicts, then other known causes, then the latest. */
function fewest(events: LoggedEvent[], most: number): LoggedEvent[] {
  const merged = new Map<string, LoggedEvent>();
  for (const event of events) {
    const key = `${event.location?.file}:${event.location?.line} ${event.text.replace(/\d+/g, "")}`;
    const earlier = merged.get(key);
    const cause = earlier ? earlier.cause : (event.cause ?? causeOf(event.text)?.id);
    merged.set(key, { ...event, cause, count: event.count + (earlier?.count ?? 0) });
  }
  const weightOf = ({ cause }: LoggedEvent): number => (cause === "conflict" ? 2 : cause ? 1 : 0);
  return [...merged.values()]
    .sort((a, b) => weightOf(b) - weightOf(a) || b.logLine - a.logLine)
    .slice(0, most)
    .sort((a, b) => a.logLine - b.logLine);
}
