// An issue's body and comments, split into the failures that were pasted and the prose around them.
import { looksLogged } from "../../failures/formats/loggers";
import { analyse } from "../../failures/reader";
import { failureOf } from "../../failures/settle/findings";
import type { Failure } from "../../model";
import { type IssuePart, partsOf } from "../issueText";
import type { Issue } from "../model";
import { pastedLines } from "./paste";
import { disowning } from "./references";

/** A line of `issueText`. */
export interface Place {
  line: number;
  inComment: boolean;
}

export interface Paste extends Place {
  failure: Failure;
  /** Set where the discussion says that it does not belong to this issue. */
  disowned?: { movedTo?: string };
}

export interface ProseLine extends Place {
  text: string;
}

export interface Thread {
  pastes: Paste[];
  /** Pasted tests that failed through a subtest, with what they said themselves. */
  parents: Failure[];
  prose: ProseLine[];
}

const PART_LENGTH = 1_000_000;
const LINE_LENGTH = 1000;
const MAX_PROSE_LINES = 300;
const MAX_PASTES = 100;
/** Most comments are talk, and this is much cheaper than the reader. */
const MAY_HOLD_FAILURE = /FAIL|Fail(?:ure)?\b|panic|fatal|DATA RACE|\.go:\d|goroutine|<failure|failed: \[/;
const LOOSE_MESSAGE = /^[\s>`]*([\w.-]{1,100}\.go):(\d+): +(\S.*?)`*$/;
const NOT_PROSE =
  /^[\s>]*(?:```|~~~|(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|SKIP)|ok\s|PASS$|\?\s|[IW]\d{4} )|\/[a-z-]+(?: \S+)?$|_No response_|#!watchflakes|\w+ <- )/;

export function readThread(issue: Issue): Thread {
  const parts = partsOf(issue).map(readPart);
  for (const [at, { pastes }] of parts.entries()) {
    if (at === 0 || pastes.length === 0) continue;
    const reply = parts[at + 1]?.pastes.length ? undefined : parts[at + 1];
    const talk = [parts[at], reply].flatMap((part) => part?.prose ?? []);
    const disowned = disowning(talk.map(({ text }) => text).join("\n"));
    if (disowned) for (const paste of pastes) paste.disowned = disowned;
  }
  const inTitle = looseFailure(issue.title.slice(0, LINE_LENGTH).replace(/^.*?(?=\b[\w.-]+_test\.go:\d)/, ""), 1);
  return {
    pastes: [
      ...parts.flatMap(({ pastes }) => pastes),
      ...(inTitle ? [{ failure: inTitle, line: 1, inComment: false }] : []),
    ],
    parents: parts.flatMap(({ parents }) => parents),
    prose: parts.flatMap(({ prose }) => prose).slice(0, MAX_PROSE_LINES),
  };
}

function readPart({ text: whole, firstLine, isComment: inComment }: IssuePart): Thread {
  const lines = pastedLines(whole.slice(0, PART_LENGTH));
  const text = lines.map((line) => line.text).join("\n");
  const analysis = MAY_HOLD_FAILURE.test(text) ? analyse(text) : undefined;
  const failures = analysis?.failures.slice(0, MAX_PASTES) ?? [];
  const placeOf = (logLine: number): Place => ({ line: firstLine + (lines[logLine - 1]?.at ?? 0), inComment });
  const pastes: Paste[] = failures.map((failure) => ({ failure, ...placeOf(failure.logLine) }));
  const showsTest = failures.some(({ kind }) => kind !== "log-error");
  const prose: ProseLine[] = [];
  for (const [at, pasted] of lines.entries()) {
    if (prose.length === MAX_PROSE_LINES) break;
    const shown = pasted.text.slice(0, LINE_LENGTH).trimEnd();
    const isInFailure = failures.some(({ span }) => span.start <= at + 1 && at < span.end);
    if (shown === "" || isInFailure || NOT_PROSE.test(shown)) continue;
    const failure = showsTest || pastes.length >= MAX_PASTES ? undefined : looseFailure(shown, at + 1);
    if (failure) pastes.push({ failure, ...placeOf(at + 1) });
    else prose.push({ text: shown, ...placeOf(at + 1) });
  }
  return { pastes, parents: analysis?.dismissed ?? [], prose };
}

/** People often paste just the line that failed. */
function looseFailure(pasted: string, logLine: number): Failure | undefined {
  const [, file, line, text] = LOOSE_MESSAGE.exec(pasted) ?? [];
  if (!file || !text || looksLogged(text)) return undefined;
  const location = { file, line: Number(line) };
  return failureOf("assertion", { text, role: "failure", location, logLine, endLogLine: logLine });
}
