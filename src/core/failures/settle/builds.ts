// Compiler and vet errors may stand far from their package's `FAIL`, even in another stream, so they are joined last.
import type { Line } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { Failure, Message } from "../../model";
import { appendTo, firstFrom } from "../scan/lists";
import { endsOfPath } from "../scan/packages";
import { bareFailure, type Findings, failureOf } from "./findings";

export const BUILD_ERROR =
  /^(?:vet(?:\.exe)?: )?((?:(?:[A-Za-z]:|\.{0,2})[\\/][^:]{1,500}|[^\s:]{1,500})\.(?:go|s|c|h|cc|cpp|mod)):(\d+)(?::\d+)?: (.*)/;
const MAX_ERRORS = 50;
const MAX_GROUPS = 10_000;

interface ErrorGroup {
  /** Absent where the header was lost. */
  package?: string;
  errors: Message[];
}

export class Builds {
  private readonly groups: ErrorGroup[] = [];
  private readonly failed: { package: string; text: string; logLine: number }[] = [];
  private readonly named = new Set<string>();
  private readonly culprits = new Map<string, string>();

  constructor(private readonly findings: Findings) {}

  /** The lines under a `# pkg` header. Without one, errors are grouped by their folder. */
  addErrors(pkg: string | undefined, lines: Line[]): void {
    const groups = new Map<string, Message[]>();
    let last: Message | undefined;
    for (const { text, logLine } of lines) {
      const [, file, line, rest] = BUILD_ERROR.exec(text.trim()) ?? [];
      if (file === undefined && last) Object.assign(last, { text: `${last.text}\n${text}`, endLogLine: logLine });
      else if (file !== undefined || pkg !== undefined) {
        const location = file === undefined ? undefined : { file, line: Number(line) };
        const role = /^(?:warning|note): /.test(rest ?? "") ? "context" : "failure";
        last = { text: rest ?? text.trim(), role, location, logLine, endLogLine: logLine };
        const key = pkg ?? folderOf(last);
        groups.set(key, [...(groups.get(key) ?? []), last].slice(0, MAX_ERRORS));
      }
    }
    for (const errors of groups.values()) {
      if (this.groups.length < MAX_GROUPS) this.groups.push(this.findings.keep({ package: pkg, errors }));
    }
  }

  fail(pkg: string, { text, logLine }: Line, repeats: boolean): void {
    if (repeats && this.named.has(pkg)) return;
    this.named.add(pkg);
    if (this.findings.admits(logLine)) this.failed.push({ package: copyOf(pkg), text: copyOf(text), logLine });
  }

  blame(pkg: string, culprit: string): void {
    this.culprits.set(pkg, culprit.split(" ", 1)[0] ?? culprit);
  }

  finish(): void {
    const compilers = this.groups.filter(isCompilers);
    const imported = compilers.filter((group) => !this.named.has(group.package ?? ""));
    const byName = new Map<string, ErrorGroup[]>();
    for (const group of this.groups) appendTo(byName, group.package ?? folderOf(group.errors[0]), group);

    const reported = new Set<string>();
    for (const { package: pkg, text, logLine } of this.failed) {
      const names = [pkg, this.culprits.get(pkg) ?? pkg, ...endsOfPath(pkg), "."];
      // A package with no errors of its own failed because one that it imports did not build.
      const groups = [...names.map((name) => byName.get(name)), imported, compilers].find((each) => each?.length);
      const group = groups && (groups[firstFrom(groups, logLine + 1, startOf) - 1] ?? groups[0]);
      if (group) reported.add(placeOf(group.errors[0]));
      const reason = text.includes("[setup failed]")
        ? "The package could not be set up."
        : "The package did not build.";
      const failure = group ? failureIn(group) : bareFailure("build", reason, logLine);
      this.findings.failures.add({ ...failure, package: pkg, endedRun: true });
    }
    for (const group of imported) {
      if (reported.has(placeOf(group.errors[0]))) continue;
      reported.add(placeOf(group.errors[0]));
      this.findings.failures.add({ ...failureIn(group), package: group.package });
    }
  }
}

function startOf({ errors }: ErrorGroup): number {
  return errors[0]?.logLine ?? 0;
}

/** cgo's warnings, and a heading in Markdown, also stand under a `#`. */
function isCompilers({ errors }: ErrorGroup): boolean {
  return errors.some(
    ({ location, role, text }) =>
      role === "failure" && location && !/^(?:can inline|inlining call|.* escapes to heap)/.test(text),
  );
}

function placeOf(error: Message | undefined): string {
  return `${error?.location?.file}:${error?.location?.line} ${error?.text}`;
}

function folderOf(error: Message | undefined): string {
  const parts = (error?.location?.file ?? "").split(/[\\/]/).slice(0, -1);
  return parts.filter((part) => part !== "." && part !== "..").join("/") || ".";
}

function failureIn({ errors }: ErrorGroup): Failure {
  const first = (errors.find(({ role, location }) => role === "failure" && location) ?? errors[0]) as Message;
  const span = { start: errors[0]?.logLine ?? first.logLine, end: errors.at(-1)?.endLogLine ?? first.endLogLine };
  return { ...failureOf("build", first), span, messages: errors };
}
