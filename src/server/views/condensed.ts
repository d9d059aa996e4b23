// A log's failures and nothing else, drawn from the analysis in the manner of `go test`.
import type { Analysis, Failure, FailureKind, Frame, LoggedEvent, Message, SourceLocation } from "../../core/model";
import { count, grouped } from "../../core/text/count";
import { describeAccess, describeGroup, firstLineOf, outcomeOf } from "../../core/text/phrases";
import { clip, oneLine } from "../../core/text/plainText";
import { remark, type ViewLine } from "./viewLine";

const HEADINGS: Record<FailureKind, string> = {
  assertion: "FAIL",
  race: "DATA RACE",
  panic: "PANIC",
  timeout: "TIMEOUT",
  leak: "LEAK",
  build: "BUILD FAILED",
  "log-error": "ERROR",
  task: "TASK FAILED",
};

// VS Code stops colouring at 20 MB or 300,000 lines.
const MOST_CHARACTERS = 12 * 2 ** 20;
const MOST_LINES = 200_000;
const MOST_LINES_OF_ONE = 5000;
const LONGEST_LINE = 100_000;
const INDENT = "    ";

export function drawCondensed(name: string, analysis: Analysis): ViewLine[] {
  const { failures, notes, lineCount } = analysis;
  const lines = [`${name}: ${outcomeOf(failures.length, analysis)} (${count(lineCount, "line")} read)`, ...notes].map(
    remark,
  );
  let characters = 0;
  for (const [index, failure] of failures.entries()) {
    const roomy = characters < MOST_CHARACTERS && lines.length < MOST_LINES;
    const body = roomy ? shortened(bodyOf(failure)) : [briefOf(failure)];
    lines.push({ text: "" });
    for (const line of [headingOf(failure), ...body]) {
      lines.push({ ...line, failure: index });
      characters += line.text.length;
    }
  }
  return lines;
}

function headingOf({ kind, test, package: importPath, logLine }: Failure): ViewLine {
  const title = `--- ${HEADINGS[kind]}${test ? `: ${oneLine(test, 1000)}` : ""}`;
  const lead = `${title} (${importPath ? `${oneLine(importPath, 300)}, ` : ""}`;
  const text = `${lead}log line ${grouped(logLine)})`;
  return { text, logLine, jump: { start: lead.length, end: text.length - 1 } };
}

function briefOf({ location, message, logLine }: Failure): ViewLine {
  return { text: `${INDENT}${prefixOf(location)}${oneLine(firstLineOf(message), 200)}`, logLine };
}

function bodyOf(failure: Failure): ViewLine[] {
  const { stack = [], accesses = [], goroutines = [], taskResults = [], dumps = [] } = failure;
  const stackIsAGroup = goroutines.some((group) => group.stack[0]?.logLine === stack[0]?.logLine);
  return [
    ...saidBy(failure).flatMap(messageLines),
    ...frameLines(stackIsAGroup ? [] : stack, 2),
    ...taskResults.flatMap(({ host, item, unreachable, command, stderr, message, logLine }) => [
      ...block(1, `Host ${host}${unreachable ? " (unreachable)" : ""}:`, logLine),
      ...Object.entries({ item, command, stderr, message }).flatMap(([label, text]) =>
        text ? block(2, `${label}: ${text}`, logLine) : [],
      ),
    ]),
    ...accesses.flatMap((access) => [
      ...titled(`${describeAccess(access)}:`, frameLines(access.stack, 2), access.logLine),
      ...titled(`Where ${access.goroutine} started:`, frameLines(access.originStack, 2)),
    ]),
    ...goroutines.flatMap((group) => [
      ...block(1, `${describeGroup(group)}:`, group.logLine),
      ...frameLines(group.stack, 2),
      ...frameLines(group.createdBy ? [{ ...group.createdBy, func: `created by ${group.createdBy.func}` }] : [], 2),
    ]),
    ...dumps.flatMap(({ a, b }) =>
      [a, b].flatMap(({ label, text, logLine }) => block(1, `${label}: ${text}`, logLine)),
    ),
    ...titled("Logged before:", failure.before.flatMap(eventLines)),
  ];
}

type Said = Pick<Message, "text" | "location" | "trace" | "logLine"> & Partial<Message>;

/** The test's messages, with the failure's own among them where it is none of those. */
function saidBy({ kind, messages, message, location, logLine, taskResults }: Failure): Said[] {
  if (taskResults?.length) return [];
  const isAmongThem = messages.some((said) => said.logLine === logLine || said.text === message);
  if (isAmongThem) return messages;
  // Other kinds take their location from a stack.
  const own = {
    text: message,
    logLine,
    location: ["assertion", "build", "log-error"].includes(kind) ? location : undefined,
  };
  return [...messages, own].sort((first, second) => first.logLine - second.logLine);
}

function messageLines({ text, location, trace = [], logLine, endLogLine }: Said): ViewLine[] {
  const callers = trace.length > 1 ? trace.flatMap(({ file, line }) => block(2, `at ${file}:${line}`, logLine)) : [];
  return [...block(1, `${prefixOf(location)}${text}`, logLine, endLogLine), ...callers];
}

function eventLines({ level, text, location, count: times, logLine }: LoggedEvent): ViewLine[] {
  const repeats = times > 1 ? ` ×${grouped(times)}` : "";
  return block(2, `${level.toUpperCase()}${repeats} ${prefixOf(location)}${text}`, logLine);
}

function frameLines(frames: Frame[], depth: number): ViewLine[] {
  return frames.flatMap(({ func, file, line, logLine }) => block(depth, `${func}()  ${file}:${line}`, logLine));
}

function titled(title: string, lines: ViewLine[], logLine?: number): ViewLine[] {
  return lines.length > 0 ? [{ text: `${INDENT}${title}`, logLine }, ...lines] : [];
}

function block(depth: number, text: string, logLine: number, endLogLine = logLine): ViewLine[] {
  return text.split(/\r\n|\r|\n/).map((line, index) => ({
    text: `${INDENT.repeat(index === 0 ? depth : depth + 1)}${clip(line, LONGEST_LINE)}`.trimEnd(),
    logLine: Math.min(logLine + index, endLogLine),
  }));
}

const prefixOf = (location?: SourceLocation): string => (location ? `${location.file}:${location.line}: ` : "");

/** Keeps both ends: a dump's first groups matter most, and a test's last messages. */
function shortened(lines: ViewLine[]): ViewLine[] {
  if (lines.length <= MOST_LINES_OF_ONE) return lines;
  const half = MOST_LINES_OF_ONE / 2;
  const gap = { text: `${INDENT}… ${count(lines.length - MOST_LINES_OF_ONE, "line")} left out` };
  return [...lines.slice(0, half), gap, ...lines.slice(-half)];
}
