// Puts what the test printed, and its failure, among its events.
import type { Failure, SourceLocation } from "../../../core/model";
import { firstLineOf } from "../../../core/text/phrases";
import { clip } from "../../../core/text/plainText";
import type { Trace } from "../../choices/model";
import type { RunRecord } from "../../exec/model";
import type { Draft } from "./operations";

/** The testing package's own lines. */
const FRAMING = /^\s*(?:=== [A-Z]+ |--- (?:PASS|FAIL|SKIP|BENCH)|(?:PASS|FAIL)$|(?:ok|FAIL)\s*\t|exit status \d+$|$)/;
const LOGGED = /^\s+(\S+\.go):(\d+): ?(.*)/;
const LONGEST_LINE = 300;

interface Printed {
  /** Where it begins in the output, in bytes. */
  offset: number;
  text: string;
  location?: SourceLocation;
  isFailure: boolean;
}

/** `files` finds the source file that a message names by its base name. */
export function withOutput(
  drafts: Draft[],
  record: RunRecord,
  failure: Failure | undefined,
  trace: Trace,
  files: (name: string) => string | undefined,
): Draft[] {
  const testGoroutine =
    [...trace.goroutines.values()].find(({ isTest }) => isTest)?.id ?? trace.events[0]?.goroutine ?? 1;
  /** By base name and line: the goroutine that was last there, or in a call from there. */
  const lastAt = new Map<string, number>();
  let next = 0;
  const lines = printedIn(record.output, record.failures, failure).map((printed): Draft & { before: number } => {
    for (
      let event = trace.events[next];
      event && !event.unfinished && (event.output ?? 0) <= printed.offset;
      event = trace.events[++next]
    ) {
      for (const place of [event.site, ...(trace.stacks.get(event.stack ?? 0) ?? [])])
        lastAt.set(keyOf(place), event.goroutine);
    }
    const { location, text, isFailure } = printed;
    const last = trace.events[next - 1];
    const goroutine = location
      ? (lastAt.get(keyOf(location)) ?? testGoroutine)
      : isFailure
        ? testGoroutine
        : (last?.goroutine ?? testGoroutine);
    const file = (location && files(location.file)) ?? "";
    const operation = {
      file,
      line: file ? (location?.line ?? 0) : 0,
      kind: isFailure ? "failure" : "log",
      text,
      stack: [],
    };
    return { goroutine, micros: last?.micros ?? 0, operation, mark: isFailure ? "failure" : undefined, before: next };
  });

  const places = new Map(trace.events.map((event, at) => [event, at]));
  const placed = drafts.map((draft) => ({ draft, at: (draft.event && places.get(draft.event)) ?? 0 }));
  const all = [...placed, ...lines.map(({ before, ...draft }) => ({ draft, at: before - 0.5 }))];
  const merged = all.sort((a, b) => a.at - b.at).map(({ draft }) => draft);
  if (failure) return merged;
  const operation = { file: "", line: 0, kind: "pass", text: "the test passes", stack: [] };
  return [...merged, { goroutine: testGoroutine, micros: merged.at(-1)?.micros ?? 0, operation, mark: "pass" }];
}

function printedIn(output: string, failures: Failure[], failure: Failure | undefined): Printed[] {
  const dumps = failures.filter(({ kind }) => kind !== "assertion").map(({ span }) => span);
  const printed: Printed[] = [];
  let offset = 0;
  for (const [index, line] of output.split("\n").entries()) {
    const [, file, number, message] = LOGGED.exec(line) ?? [];
    const location = file ? { file, line: Number(number) } : undefined;
    const isInDump = !location && dumps.some(({ start, end }) => start <= index + 1 && index + 1 <= end);
    const last = printed.at(-1);
    if (index + 1 === failure?.logLine) printed.push(failureAt(offset, failure));
    else if (!location && last?.location && /^ {8}/.test(line)) {
      if (!last.isFailure) last.text = clip(`${last.text} ${line.trim()}`.trim(), LONGEST_LINE);
    } else if (!FRAMING.test(line) && !isInDump) {
      printed.push({ offset, text: clip((message ?? line).trim(), LONGEST_LINE), location, isFailure: false });
    }
    offset += Buffer.byteLength(line) + 1;
  }
  return failure && !printed.some(({ isFailure }) => isFailure) ? [...printed, failureAt(offset, failure)] : printed;
}

function failureAt(offset: number, { message, location }: Failure): Printed {
  return { offset, text: clip(firstLineOf(message), LONGEST_LINE), location, isFailure: true };
}

function keyOf({ file, line }: SourceLocation): string {
  return `${file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1)}:${line}`;
}
