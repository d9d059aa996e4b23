// One line of klog, zap, slog or logrus.
import type { SourceLocation } from "../../model";

export interface LogRecord {
  level: "info" | "warning" | "error" | "fatal";
  text: string;
  location?: SourceLocation;
}

const KLOG = /^([IWEF])\d{4} \d\d:\d\d:\d\d\.\d{6}(?:(?: +\d+)? +([^\s:\]]{1,300}):(\d+))?\] ?/;
/** CockroachDB's descendant of glog: the year, a goroutine, a path, then tags and a counter. */
const COCKROACH =
  /^([IWEF])\d{6} \d\d:\d\d:\d\d\.\d{6} (?:\d+ )?(?:\d+@)?(\S{1,300}\.go):(\d+) +(?:⋮ )?(?:\[[^\]]{0,500}\] +)?(?:\d+ [ !=+|])?/;
const KLOG_LEVELS = { I: "info", W: "warning", E: "error", F: "fatal" } as const;
const JSON_LEVEL = /"(?:level|severity|lvl|L)": ?"(?:warn|err|fatal|d?panic)/i;
const KEYED_LEVEL = /(?:^| )(?:level|lvl)=(warn|err|fatal|panic)\w* /i;
// zap's console form, slog's default form, logrus on a terminal, and the e2e framework's lines.
const WORD_LEVEL =
  /^(?:[\d/:.,TZ+e-]{8,40}[ \t]{1,4}){0,2}(?:\[?(WARN|WARNING|ERROR|ERRO|FATAL|FATA|DPANIC)\]?(?:\[[^\]]{1,40}\]|:)?|(?<=[ \t])(warn|error|fatal)(?=\t| {4}))[ \t]+/;
const CALLER = /^(?:[\w.-]{1,80}[ \t]{1,4})?(\S{1,300}\.go):(\d+)[ \t]+/;

/** klog or glog, as text or as Kubernetes' JSON. */
export function readKlog(text: string): LogRecord | undefined {
  if (text.startsWith('{"ts":')) {
    const fields = objectIn(text);
    if (typeof fields?.ts !== "number" || typeof fields.msg !== "string" || "level" in fields) return undefined;
    // Only info lines carry a verbosity.
    return recordOf("v" in fields ? "info" : "error", fields);
  }
  const [header, letter, file, line] = KLOG.exec(text) ?? COCKROACH.exec(text) ?? [];
  if (!header) return undefined;
  const level = KLOG_LEVELS[letter as keyof typeof KLOG_LEVELS];
  return { level, text: text.slice(header.length), location: file ? { file, line: Number(line) } : undefined };
}

/** A warning or an error of any of the loggers. */
export function readWarning(text: string): LogRecord | undefined {
  const first = text.charAt(0);
  if (first === "I") return undefined;
  if (first === "{" && JSON_LEVEL.test(text)) {
    const fields = objectIn(text);
    return fields && recordOf(levelOf(String(fields.level ?? fields.severity ?? fields.lvl ?? fields.L)), fields);
  }
  if (first === "{" && text.includes('"v":')) return undefined;
  const klog = readKlog(text);
  if (klog || first === "{") return klog?.level === "info" ? undefined : klog;

  const keyed = KEYED_LEVEL.exec(text.slice(0, 120));
  if (keyed) {
    const rest = text.slice(keyed.index + keyed[0].length);
    const caller = /(?:^| )(?:source|caller|file)="?(\S{1,300}\.go:\d+)/.exec(text)?.[1];
    return {
      level: levelOf(keyed[1] ?? ""),
      text: rest.replace(/^(?:source=\S+ )?msg=/, ""),
      location: placeOf(caller),
    };
  }
  const word = WORD_LEVEL.exec(text);
  if (!word) return undefined;
  const rest = text.slice(word[0].length);
  const [caller = "", file, line] = CALLER.exec(rest) ?? [];
  const location = file ? { file, line: Number(line) } : undefined;
  return { level: levelOf(word[1] ?? word[2] ?? ""), text: rest.slice(caller.length), location };
}

/** Whether the line has a logger's header, of any level. */
export function looksLogged(text: string): boolean {
  return /^(?:[IWEF]\d{4}(?:\d\d)? \d\d:|\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:|\d\d:\d\d:\d\d|\{"(?:level|ts|time)"|(?:time|level|ts)=|\[?(?:TRACE|DEBUG?|INFO|WARN)\b|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d)/.test(
    text,
  );
}

function levelOf(word: string): LogRecord["level"] {
  return /^warn/i.test(word) ? "warning" : "error";
}

function placeOf(caller: unknown): SourceLocation | undefined {
  const [, file, line] = /^(.{1,500}):(\d+)$/.exec(typeof caller === "string" ? caller : "") ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const HEADER_FIELDS = new Set([
  "ts",
  "time",
  "level",
  "severity",
  "lvl",
  "v",
  "caller",
  "msg",
  "message",
  "stacktrace",
]);

function recordOf(level: LogRecord["level"], fields: Record<string, unknown>): LogRecord | undefined {
  try {
    const pairs = Object.entries(fields)
      .filter(([key]) => !HEADER_FIELDS.has(key))
      .map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
    const text = JSON.stringify(fields.msg ?? fields.message ?? "") + pairs.join("");
    return { level, text, location: placeOf(fields.caller) };
  } catch {
    // Nested too deeply to be written out again.
    return undefined;
  }
}

/** The time that Kubernetes' e2e framework puts before each line, as the source of a pattern. */
export const E2E_STAMP = String.raw`[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d\.\d{3}: `;
