// A Ginkgo failure without its header, as report pages show it and people quote it:
//
//   /src/pool_test.go:12
//   Expected
//       <int>: 0
//   to equal
//       <int>: 1
//   /src/pool_test.go:14
//
// A whole log streams such lines too, so they count only where nothing else gives a failure's message.
import type { Line } from "../../log/lines";
import { FENCE } from "../../log/pastes";
import { indentOf, isBlank } from "../../log/text";
import type { Failure } from "../../model";
import type { Journal } from "../scan/journal";
import type { Format } from "../scan/stream";
import { lacksMessage } from "../settle/halves";
import { placeIn } from "../stacks/frames";
import { readPageBlock } from "./ginkgoPage";
import { FAILED_AT, readCutFailure, readFailuresV2, readFailureV1, readTimeline } from "./ginkgoSpec";
import { titleAbove } from "./ginkgoTitles";
import { E2E_STAMP, looksLogged } from "./loggers";

const GOMEGA = /^(?:Expected(?: error:| success, but.*)?|Unexpected error:|(?:Timed out|Failed) after [\d.]+s\.)$/;
/** Markdown takes a value's type for an HTML tag, and leaves only its colon. */
const GOMEGA_VALUE = /^\s*(?:<.{1,300}>: ?|: \S)/;
/** Lines that only Ginkgo and Kubernetes' e2e framework print, and only for a failure. */
const SURE_START = new RegExp(
  String.raw`^(?:(?:\[PANICKED\] )?Test Panicked$|(?:\[FAILED\] )?(?:Timed out|Failed) after \d+\.\d{3}s\.(?: |$)|${E2E_STAMP}FAIL: )`,
);
/** How that framework stamps a failure that Ginkgo then reports. */
const STAMPED = new RegExp(`^${E2E_STAMP}(?!INFO:|WARNING:)`);
/** Markdown shows an unfenced report as one line. */
const JOINED = /(?:Expected(?: error:)?|Unexpected error:) +<.{1,300}>: |\S In \[[\w ()]+\] at: /;
const JOINT = /(?<=\S) +(?=In \[[\w ()]+\] at: |\/\S{1,500}\.go:\d+$)|(?<=^\S{1,500}\.go:\d{1,7}) +/;
const LINES_SEARCHED = 2000;
const MAX_MESSAGE_LINES = 200;
const MAX_DESCRIPTION_LINES = 5;
const NEAR = 20;
const MAX_EXCERPTS = 20;

export const ginkgoExcerpt: Format = {
  starts: "",
  open: (stream) => ({
    read: () => false,
    finish(): void {
      const { findings, record, journal } = stream;
      const [named, ...others] = record.others;
      const wantsMessage = named !== undefined && others.length === 0 && lacksMessage(named);
      if (!wantsMessage && (findings.sawTests || stream.tests.open.size > 0 || named)) return;
      // Gomega in a plain test, pasted without its indentation.
      if (journal.after(0, LINES_SEARCHED).some(({ text }) => /^\S+_test\.go:\d+:/.test(text))) return;
      for (const failure of excerptsIn(journal).slice(0, wantsMessage ? 1 : undefined)) {
        if (wantsMessage && lacksMessage(failure)) return;
        // Without its name it is joined to the header that lacks a message.
        const isNamed = wantsMessage && named.test?.endsWith(failure.test ?? "");
        stream.add({ ...failure, test: isNamed ? undefined : failure.test, framework: "ginkgo" });
        findings.sawTests = true;
      }
    },
  }),
};

export function excerptsIn(journal: Journal): Failure[] {
  const lines = journal.after(0, LINES_SEARCHED).flatMap(unjoined);
  const failures: Failure[] = [];
  for (let at = 0, free = 0; at < lines.length && failures.length < MAX_EXCERPTS; at++) {
    const isBlock = lines[at]?.text.trimStart().startsWith("{");
    if (!isBlock && !opensMessage(lines, at)) continue;
    const start = isBlock ? at : Math.max(free, startOfDescription(lines, at));
    const own = lines.slice(start, isBlock ? endOfBlock(lines, at) : endOfMessage(lines, at));
    const failure = isBlock ? readPageBlock(own) : readMessage(own);
    if (!failure) continue;
    failures.push({ ...failure, test: titleAbove(lines, failure.logLine) });
    free = start + own.length;
    at = free - 1;
  }
  if (failures.length > 0) return failures;
  return readTimeline(lines).map((failure) => ({ ...failure, test: titleAbove(lines, failure.logLine) }));
}

function unjoined(line: Line): Line[] {
  const isJoined = line.text.length < 5000 && JOINED.test(line.text) && !looksLogged(line.text.trimStart());
  return isJoined ? line.text.split(JOINT).map((text) => ({ ...line, text })) : [line];
}

/** A frame of a stack has an offset, unless it was inlined. */
function isPlace(line: Line | undefined): boolean {
  return (
    line !== undefined && !line.text.includes(" +0x") && /^\s*\S+$/.test(line.text.trimEnd()) && !!placeIn(line.text)
  );
}

function closesMessage(line: Line | undefined): boolean {
  return isPlace(line) || FAILED_AT.test(line?.text.trim() ?? "");
}

function opensMessage(lines: Line[], at: number): boolean {
  const line = lines[at] as Line;
  const text = line.text.trim();
  if (SURE_START.test(text)) return true;
  // systemd prints `[FAILED]` too, so it needs more to go with it.
  const isMarked = /^\[FAILED\] (?!in \[|\[\d)\S/.test(text);
  if (isMarked && (JOINED.test(text) || titleAbove(lines.slice(Math.max(0, at - NEAR), at), line.logLine))) return true;
  const isGomegas = isMarked || GOMEGA.test(text);
  const above = lines[at - 1];
  if (!isGomegas && !isPlace(above)) return text.startsWith("Expected") && JOINED.test(text);
  if (isPlace(above) && (isGomegas || STAMPED.test(text) || JOINED.test(text))) return true;
  const rest = lines.slice(at + 1, endOfMessage(lines, at));
  if (isGomegas) return closesMessage(rest.at(-1)) || rest.some((each) => GOMEGA_VALUE.test(each.text));
  // Any words count between the spec's place and the failure's. A heading's lines are indented ever further, and a
  // stack's places further than its calls.
  const isLevel = [above, rest.at(-1)].every((each) => each && indentOf(each.text) === indentOf(line.text));
  const isWords = /\S \S/.test(text) && !/^\S+\(.*\)$|^created by |^\[|^STEP: |\]$/.test(text) && !looksLogged(text);
  return isLevel && isWords && isPlace(rest.at(-1)) && !rest.some((each) => isBlank(each.text));
}

/** Gomega prints an assertion's description above its own words. A place or a fence shows where that begins. */
function startOfDescription(lines: Line[], at: number): number {
  if (!GOMEGA.test(lines[at]?.text.trim() ?? "")) return at;
  for (let start = at; start > 0 && start >= at - MAX_DESCRIPTION_LINES; start--) {
    const above = lines[start - 1] as Line;
    if (isPlace(above) || above.text === FENCE) return start;
    if (isBlank(above.text) || looksLogged(above.text) || /\[It\]|expand_less|STEP: /.test(above.text)) break;
  }
  return at;
}

/** After the place that closes it, and a panic's stack. Without a place it ends with its paragraph. */
function endOfMessage(lines: Line[], at: number): number {
  const rest = lines.slice(at, at + MAX_MESSAGE_LINES);
  const fence = rest.findIndex(({ text }) => text === FENCE);
  const pasted = fence < 0 ? rest : rest.slice(0, fence);
  const place = pasted.findIndex(closesMessage);
  const panicked = /Test Panicked/.test(rest[0]?.text ?? "");
  if (place >= 0 && !panicked) return at + place + 1;
  const gap = panicked
    ? -1
    : pasted.findIndex(({ text }, index) => isBlank(text) && !/^\s/.test(pasted[index + 1]?.text ?? ""));
  return at + (gap < 0 ? pasted.length : gap);
}

/** After the brace that closes one of Prow's blocks, or the end of the paste. */
function endOfBlock(lines: Line[], at: number): number {
  const rest = lines.slice(at, at + MAX_MESSAGE_LINES);
  const end = rest.findIndex(({ text }) => text === FENCE || /^\}$|\.go:\d+\}$/.test(text.trimEnd()));
  return at + (end < 0 ? rest.length : end + Number(rest[end]?.text !== FENCE));
}

function readMessage(lines: Line[]): Failure | undefined {
  const state = /Test Panicked/.test(lines[0]?.text ?? "") ? "Panic" : "Failure";
  return readFailuresV2(lines, state)[0] ?? (lines.some(isPlace) ? readFailureV1(lines, state) : readCutFailure(lines));
}
