//   TASK [role : name] ***
//   fatal: [host]: FAILED! => {"msg": "…"}
//   failed: [host] (item=a) => {"msg": "…"}
//   ...ignoring
import type { Line } from "../../log/lines";
import { copyOf, indentOf, isBlank } from "../../log/text";
import type { LoggedEvent, Message, TaskResult } from "../../model";
import type { Format, FormatReader, Stream } from "../scan/stream";
import { failureOf } from "../settle/findings";
import { collect } from "./collect";

const TASK = /^(?:TASK:?|RUNNING HANDLER) \[(.*)\](?: \**)?$/;
const RESULT =
  /^(?:fatal|failed): \[([^\]]{1,500})\](?:: (FAILED|UNREACHABLE)!)?(?: (?:=> )?\(item=(.{0,5000}?)\))?(?: =>(?= |$)|: (?=Fail|Data)|$)/;
const RECAP = /^PLAY (?:RECAP|\[)/;
const NEXT =
  /^(?:(?:ok|changed|skipping|fatal|failed|included): |TASK \[|PLAY |RUNNING HANDLER |NO MORE HOSTS|\.\.\.ignoring|FAILED - RETRYING)/;
const HOST_TOTALS = /^(\S+) +: ok=\d+ .*\bfailed=(\d+) .*\brescued=(\d+)/;
const MAX_RESCUES_SHOWN = 3;
const MAX_RESULTS = 200;

export const ansible: Format = { starts: "TRPf.", open: (stream) => new AnsibleReader(stream) };

interface Result {
  result: TaskResult;
  message: Message;
  isRescued?: boolean;
}

interface FailedTask {
  name: string | undefined;
  logLine: number | undefined;
  results: Result[];
}

class AnsibleReader implements FormatReader {
  private task: { name: string; logLine: number } | undefined;
  private results: Result[] = [];
  /** They wait for the recap, which alone tells whether a `rescue` block caught them. */
  private failed: FailedTask[] = [];

  constructor(private readonly stream: Stream) {}

  read(spaced: string, line: Line, indent: number): boolean {
    const text = spaced.trimEnd();
    const name = TASK.exec(text)?.[1];
    if (name !== undefined || RECAP.test(text)) {
      this.stream.endBlock();
      this.endTask();
      if (text.startsWith("PLAY RECAP")) {
        collect(
          this.stream,
          line,
          (next) => next === "" || HOST_TOTALS.test(next),
          (lines) => this.readRecap(lines),
        );
      }
      this.task = name === undefined ? undefined : { name: copyOf(name), logLine: line.logLine };
      return true;
    }
    if (text.startsWith("...ignoring")) {
      // It is printed once for a host, after all its items.
      const host = this.results.at(-1)?.result.host;
      this.results = this.results.filter(({ result }) => result.host !== host);
      return true;
    }
    const [header, host = "", status, item] = RESULT.exec(text) ?? [];
    if (!header) return false;
    // community.general's YAML callback keeps a field or two on the first line.
    const first = text
      .slice(header.length)
      .replace(/^(?: (?:changed|skipped)=\w+)+\s*$/, "")
      .trim();
    let closed = first !== "" && first !== "{";
    const belongs = (next: string, _line: Line, depth: number): boolean => {
      if (closed || (depth <= indent && NEXT.test(next))) return false;
      closed = first === "{" && depth <= indent && next.trimEnd() === "}";
      return first === "{" || depth > indent || next === "" || /^[\w-]+:(?: |$)/.test(next);
    };
    collect(this.stream, line, belongs, (lines) => {
      const rest = lines.slice(1).map((each) => each.text);
      const fields = first === "" ? yamlFields(rest) : jsonFields([first, ...rest].join("\n"));
      const unreachable = status === "UNREACHABLE" || fields.unreachable === "true";
      const stderr = fields.stderr || fields.module_stderr || undefined;
      const said = fields.msg ?? fields.reason ?? fields.censored;
      const result = {
        host: host.split(" -> ", 1)[0] ?? host,
        item,
        unreachable,
        command: fields.cmd,
        stderr,
        message: said,
        logLine: line.logLine,
      };
      const detail = stderr ?? (said === undefined || said === "non-zero return code" ? fields.stdout : undefined);
      const parts = [said === "non-zero return code" && detail ? "" : said, said?.includes(detail ?? "") ? "" : detail];
      const endLogLine = lines.findLast((each) => !isBlank(each.text))?.logLine ?? line.logLine;
      const words = parts.filter(Boolean).join("\n").trim() || [first, ...rest].join("\n").trim() || "The task failed.";
      const message: Message = { text: words, role: "failure", logLine: line.logLine, endLogLine };
      if (this.results.length < MAX_RESULTS) this.results.push(structuredClone({ result, message }));
    });
    return true;
  }

  finish(): void {
    this.endTask();
    const { findings } = this.stream;
    const rescues: LoggedEvent[] = [];
    for (const { name, logLine, results: all } of this.failed.splice(0)) {
      const results = all.filter(({ isRescued }) => !isRescued);
      const [first] = results;
      // A rescue block often ends by failing on purpose, and then what it caught is the real news.
      const caught = all[0]?.message;
      if (!first && caught)
        rescues.push({ level: "error", text: `Rescued: ${name}: ${caught.text}`, count: 1, logLine: caught.logLine });
      if (!first) continue;
      findings.failures.add(
        findings.keep({
          ...failureOf("task", first.message),
          span: { start: logLine ?? first.message.logLine, end: results.at(-1)?.message.endLogLine ?? 0 },
          test: name,
          framework: "ansible" as const,
          messages: results.map(({ message }) => message),
          taskResults: results.map(({ result }) => result),
          before: rescues.splice(0).slice(-MAX_RESCUES_SHOWN),
        }),
      );
    }
  }

  private endTask(): void {
    const results = this.results.splice(0);
    if (results[0] && this.stream.findings.admits(results[0].message.logLine)) {
      this.failed.push({ name: this.task?.name, logLine: this.task?.logLine, results });
    }
  }

  /** A host stops at a failure that is not rescued, so its last `failed` failures are the real ones. */
  private readRecap(lines: Line[]): void {
    for (const { text } of lines) {
      const [, host, failed, rescued] = HOST_TOTALS.exec(text.trim()) ?? [];
      if (!host) continue;
      const own = this.failed
        .map(({ results }) => results.filter(({ result }) => result.host === host && !result.unreachable))
        .filter(({ length }) => length > 0);
      const count = Math.max(0, Math.min(Number(rescued), own.length - Number(failed)));
      for (const result of own.slice(0, count).flat()) result.isRescued = true;
    }
    this.finish();
  }
}

type Fields = Record<string, string | undefined>;

function jsonFields(json: string): Fields {
  try {
    const textOf = (key: string, value: unknown): string =>
      Array.isArray(value)
        ? value.map((part) => textOf("", part)).join(key === "cmd" ? " " : "\n")
        : typeof value === "string"
          ? value
          : JSON.stringify(value);
    return Object.fromEntries(Object.entries(JSON.parse(json)).map(([key, value]) => [key, textOf(key, value)]));
  } catch {
    // Cut or edited: take the strings that can still be told.
    const pairs = [...json.slice(0, 1e6).matchAll(/"(msg|stderr|stdout|cmd)": "([^\n]{0,5000}?)(?<!\\)(?:"|$)/gm)];
    return Object.fromEntries(
      pairs.map(([, key, value]) => [key, value?.replaceAll('\\"', '"').replaceAll("\\n", "\n")]),
    );
  }
}

/** The top-level keys of a result. A real parser would refuse what pastes and Ansible's lossy printer leave. */
function yamlFields(lines: string[]): Fields {
  const depth = indentOf(lines.find((line) => !isBlank(line)) ?? "");
  const values = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of lines) {
    const [, key, rest = ""] = (indentOf(line) <= depth && /^([\w-]+):(?: (.*)|$)/.exec(line.trim())) || [];
    if (key) {
      value = [rest];
      values.set(key, value);
    } else value.push(line.trim());
  }
  const unquoted = (text: string): string =>
    /^'.*'$/s.test(text) ? text.slice(1, -1).replaceAll("''", "'") : text.replace(/^"(.*)"$/s, "$1");
  const textOf = ([first = "", ...rest]: string[]): string =>
    first.startsWith("|")
      ? rest.join("\n").trim()
      : first === ""
        ? rest
            .map((part) => unquoted(part.replace(/^- /, "")))
            .join(" ")
            .trim()
        : unquoted([first.replace(/^>[-+]?$/, ""), ...rest].join(" ").trim());
  return Object.fromEntries([...values].map(([key, parts]) => [key, textOf(parts)]));
}
