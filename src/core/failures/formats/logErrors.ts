// klog's errors, which are the failures of a log that holds no test result.
import type { Line } from "../../log/lines";
import { mentionsOf } from "../../log/mentions";
import { copyOf, isBlank } from "../../log/text";
import type { Dump, Failure, Message } from "../../model";
import { dumpIn } from "../../values/dumpIn";
import { identityOf, isSameObject, type ObjectIdentity } from "../../values/sameObject";
import { causeOf } from "../messages/causes";
import type { Journal } from "../scan/journal";
import { type Findings, failureOf } from "../settle/findings";
import { looksLogged, readKlog } from "./loggers";

const MAX_SITES = 5000;
const MAX_REPEATS_KEPT = 5;
const MAX_MESSAGE_LINES = 200;
const MAX_DUMP_LENGTH = 100_000;
const DUMPS_REMEMBERED = 128;
/** How many lines a dump may stand from the error that it is shown with. */
const NEARBY = 2000;
const LONGEST_PREFIX = 200;
const PREFIXED_ERROR = /(?<=[ :])[EF]\d{4} \d\d:\d\d:\d\d\.\d{6} /;

interface Watch {
  failure: Failure;
  dump: Dump;
  identity: ObjectIdentity;
}

export class LogErrors {
  private readonly bySite = new Map<string, Failure>();
  /** Lines that may hold an object, unread until an error comes. */
  private recent: Line[] = [];
  /** By log site, the dumps from before an error that wait for the next of their object. */
  private readonly watches = new Map<string, Watch[]>();
  private open: { message: Message; lines: number; indent: number } | undefined;

  constructor(private readonly findings: Findings) {}

  /** `text` has no indentation. */
  read(whole: string, line: Line, indent: number, journal: Journal): void {
    const text = indent > 0 && this.open ? whole : fromKlogError(whole);
    const first = text.charAt(0);
    const isError = first === "E" || first === "F" || (first === "{" && !text.includes('"v":'));
    const holdsObject = !isError && text.length < MAX_DUMP_LENGTH && text.indexOf("{", 1) > 0;
    const record = isError || (holdsObject && this.watches.size > 0) ? readKlog(text) : undefined;
    if (this.open && !record && this.continues(this.open, text, line, indent)) return;
    this.open = undefined;
    if (holdsObject && (first === "I" || first === "W" || first === "{")) {
      if (this.recent.push({ ...line, text: copyOf(text) }) > 2 * DUMPS_REMEMBERED)
        this.recent = this.recent.slice(-DUMPS_REMEMBERED);
    }
    if (!record?.location) return;
    const site = `${record.location.file}:${record.location.line}`;
    if (!isError) {
      this.pair(site, record.text, line.logLine);
      return;
    }
    const known = this.bySite.get(site);
    if (known && known.messages.length >= MAX_REPEATS_KEPT + (causeOf(record.text)?.id === "conflict" ? 1 : 0)) return;
    if (!known && this.bySite.size >= MAX_SITES) return;
    const { logLine } = line;
    const message = this.findings.keep<Message>({
      text: record.text,
      role: "failure",
      location: record.location,
      logLine,
      endLogLine: logLine,
    });
    this.open = { message, lines: 0, indent };
    if (known) known.messages.push(message);
    else {
      const failure = failureOf("log-error", message);
      failure.before = this.findings.keep(journal.eventsIn(logLine - 100, logLine - 1));
      if (record.level === "fatal") failure.endedRun = true;
      this.bySite.set(copyOf(site), failure);
      this.watch(failure);
    }
  }

  /** Ends the message that further lines could have been added to. */
  interrupt(): void {
    this.open = undefined;
  }

  finish(): void {
    if (this.findings.sawTests || this.findings.failures.list().some(({ kind, test }) => kind !== "task" && test))
      return;
    if (this.bySite.size >= MAX_SITES)
      this.findings.cutShort(`Only the errors of the first ${MAX_SITES} log sites were kept.`);
    for (const failure of this.bySite.values()) {
      const [first] = failure.messages as [Message];
      this.findings.failures.add({
        ...failure,
        message: first.text,
        span: { start: first.logLine, end: first.endLogLine },
      });
    }
  }

  /** klog gives further lines no header, so take only those that are indented or follow an open bracket or colon. */
  private continues(open: NonNullable<LogErrors["open"]>, text: string, line: Line, indent: number): boolean {
    const { message } = open;
    if (isBlank(text) || looksLogged(text) || ++open.lines > MAX_MESSAGE_LINES) return false;
    if (indent <= open.indent && open.lines === 1 && !/(?:[:{[(,]|=<) ?$/.test(message.text.slice(-4))) return false;
    message.text = `${message.text}\n${copyOf(line.text.slice(0, 10_000))}`;
    message.endLogLine = line.logLine;
    return true;
  }

  private watch(failure: Failure): void {
    // The names that the error quotes, or gives as namespace/name.
    const names = [...failure.message.slice(0, 2000).matchAll(/["/]([a-z\d][\w.-]{1,252})(?=\\?"|[\s:,]|$)/g)].map(
      (name) => name[1] ?? "",
    );
    const seen = new Set<string>();
    for (const { text, logLine } of this.recent.slice(-DUMPS_REMEMBERED).reverse()) {
      if (failure.logLine - logLine > NEARBY || seen.size >= 4) break;
      if (names.length > 0 && !names.some((name) => mentionsOf(name)(text).length > 0)) continue;
      const record = readKlog(text);
      const site = `${record?.location?.file}:${record?.location?.line}`;
      const object = record?.location && !seen.has(site) ? dumpIn(record.text) : undefined;
      if (!record || !object) continue;
      const identity = identityOf(object, record.text.replace(object, " "));
      if (identity.name && names.length > 0 && !names.includes(identity.name)) continue;
      seen.add(site);
      this.watches.set(site, [
        ...(this.watches.get(site) ?? []),
        { failure, identity, dump: { label: "before", text: object, logLine } },
      ]);
    }
  }

  private pair(site: string, text: string, logLine: number): void {
    const watches = this.watches.get(site)?.filter(({ failure }) => logLine - failure.logLine <= NEARBY);
    const object = watches?.length ? dumpIn(text) : undefined;
    const waiting = (watches ?? []).filter(({ failure, dump, identity }) => {
      if (!object || object === dump.text || !isSameObject(identity, identityOf(object, text.replace(object, " "))))
        return true;
      failure.dumps = [
        ...(failure.dumps ?? []),
        this.findings.keep({ a: dump, b: { label: "after", text: object, logLine } }),
      ];
      return false;
    });
    if (waiting.length > 0) this.watches.set(site, waiting);
    else this.watches.delete(site);
  }
}

/** grep, stern and others put a name of their own before a line. One logger's line may also quote another's. */
function fromKlogError(text: string): string {
  const at = /^[IWEF]\d|^\{/.test(text) ? -1 : text.slice(0, LONGEST_PREFIX).search(PREFIXED_ERROR);
  return at < 0 || /["=]/.test(text.slice(0, at)) ? text : text.slice(at);
}
