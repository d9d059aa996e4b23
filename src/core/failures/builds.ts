// Compiler and vet errors may stand far from their package's `FAIL`, even in another stream, so they are joined last.
import type { Line } from "../log/lines";
import { copyOf } from "../log/text";
import type { Failure, Message } from "../model";
import { bareFailure, type Findings, failureOf } from "./findings";
import { isSamePackage } from "./ledger";

export const BUILD_ERROR =
  /^(?:vet(?:\.exe)?: )?((?:(?:[A-Za-z]:|\.{0,2})[\\/][^:]{1,500}|[^\s:]{1,500})\.(?:go|s|c|h|cc|cpp|mod)):(\d+)(?::\d+)?: (.*)/;
const MAX_ERRORS = 50;

interface ErrorGroup {
  /** Absent where the header was lost. */
  package?: string;
  errors: Message[];
  used?: true;
}

export class Builds {
  private readonly groups: ErrorGroup[] = [];
  private readonly failed: { package: string; text: string; logLine: number }[] = [];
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
      if (this.groups.length < 10_000) this.groups.push(this.findings.keep({ package: pkg, errors }));
    }
  }

  fail(pkg: string, { text, logLine }: Line, repeats: boolean): void {
    if (repeats && this.failed.some((other) => other.package === pkg)) return;
    if (this.findings.admits(logLine)) this.failed.push({ package: copyOf(pkg), text: copyOf(text), logLine });
  }

  blame(pkg: string, culprit: string): void {
    this.culprits.set(pkg, culprit.split(" ", 1)[0] ?? culprit);
  }

  finish(): void {
    const named = new Set(this.failed.map((failed) => failed.package));
    for (const { package: pkg, text, logLine } of this.failed) {
      const own = this.nearest(logLine, (group) => group.package === pkg);
      const group =
        own ??
        this.nearest(logLine, (group) => group.package !== undefined && group.package === this.culprits.get(pkg)) ??
        this.nearest(logLine, ({ package: other, errors }) => !other && isSamePackage(pkg, folderOf(errors[0]))) ??
        // A package that it imports did not build.
        this.nearest(logLine, (group) => !named.has(group.package ?? "") && isCompilers(group)) ??
        this.nearest(logLine, isCompilers);
      if (group) group.used = true;
      const reason = text.includes("[setup failed]")
        ? "The package could not be set up."
        : "The package did not build.";
      this.findings.failures.add({
        ...(group ? failureIn(group) : bareFailure("build", reason, logLine)),
        package: pkg,
        endedRun: true,
      });
    }
    const reported = new Set(this.groups.filter(({ used }) => used).map(({ errors }) => placeOf(errors[0])));
    for (const group of this.groups) {
      if (reported.has(placeOf(group.errors[0])) || named.has(group.package ?? "") || !isCompilers(group)) continue;
      reported.add(placeOf(group.errors[0]));
      this.findings.failures.add({ ...failureIn(group), package: group.package });
    }
  }

  private nearest(logLine: number, fits: (group: ErrorGroup) => boolean): ErrorGroup | undefined {
    return (
      this.groups.findLast((group) => (group.errors[0]?.logLine ?? 0) <= logLine && fits(group)) ??
      this.groups.find(fits)
    );
  }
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
