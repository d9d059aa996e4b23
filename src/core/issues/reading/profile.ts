// An issue, read once: the failures that were pasted into it, and what its prose says.
import { looksLogged } from "../../failures/formats/loggers";
import { analyse } from "../../failures/reader";
import { wordsOf } from "../../identity/words";
import type { Failure } from "../../model";
import { type IssuePart, partsOf } from "../issueText";
import type { Issue } from "../model";
import { parseScript, type Rule } from "../rules/parse";
import { complaintOf, type Evidence, evidenceOf } from "./evidence";
import { pastedLines } from "./paste";
import { disowning, duplicateOf } from "./references";
import { withoutContrasts } from "./sentences";
import { type ProseLine, packagesIn, type Subject, subjectOf } from "./subject";

/** A failure that an issue shows. */
export interface Sighting {
  evidence: Evidence;
  line: number;
  inComment: boolean;
  /** Set where the discussion says that it does not belong to this issue. */
  disowned?: { movedTo?: string };
}

/** A line of prose as its words, joined and surrounded by spaces. */
export interface Passage {
  words: string;
  line: number;
  inComment: boolean;
}

export interface Profile extends Subject {
  issue: Issue;
  sightings: Sighting[];
  /** The title first. */
  passages: Passage[];
  packages: string[];
  rules: Rule[];
  duplicateOf?: string;
}

const PART_LENGTH = 1_000_000;
const LINE_LENGTH = 1000;
const MAX_PROSE_LINES = 300;
const MAX_SIGHTINGS = 100;
/** Most comments are talk, and this is much cheaper than the reader. */
const MAY_HOLD_FAILURE = /FAIL|Fail(?:ure)?\b|panic|fatal|DATA RACE|\.go:\d|goroutine|<failure|failed: \[/;
const LOOSE_MESSAGE = /^[\s>`]*([\w.-]{1,100}\.go):(\d+): +(\S.*)/;
/** A logger's line below the level of an error, or a step that a test announces. */
const CHATTER =
  /^(?:[\d:.TZ+-]{8,40}\s+)?(?:INFO|DEBUG|WARN|I\d{4} )|^Skipping |^(?:Creat|Start|Launch|Runn|Wait|Delet|Stopp)ing (?:(?!fail|err|time)[^:])*(?:: [\d.:]+)?$/;
const NOT_PROSE =
  /^[\s>]*(?:```|~~~|(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|SKIP)|ok\s|PASS$|\?\s|[IW]\d{4} )|\/[a-z-]+(?: \S+)?$|_No response_|#!watchflakes|\w+ <- )/;
const LINK_OR_TAG = /https?:\/\/\S+|<\/?[a-z][^<>]{0,200}>/g;

export function profileOf(issue: Issue): Profile {
  const parts = partsOf(issue).map(readPart);
  for (const [at, { sightings }] of parts.entries()) {
    if (at === 0 || sightings.length === 0) continue;
    const next = parts[at + 1];
    const talk = [parts[at], next?.sightings.length ? undefined : next].flatMap((part) => part?.prose ?? []);
    const disowned = disowning(talk.map(({ text }) => text).join("\n"));
    if (disowned) for (const sighting of sightings) sighting.disowned = disowned;
  }
  const prose = parts.flatMap((part) => part.prose).slice(0, MAX_PROSE_LINES);
  const affirmed = prose.map((line) => ({ ...line, text: withoutContrasts(line.text.replace(LINK_OR_TAG, " ")) }));
  const title = issue.title.slice(0, LINE_LENGTH);
  const sightings = distinct(parts.flatMap((part) => part.sightings));
  const subject = subjectOf(
    { ...issue, title },
    affirmed,
    sightings.some(({ inComment }) => !inComment),
  );
  const lines = [{ text: title, line: 1, inComment: false }, ...affirmed];
  return {
    issue,
    ...subject,
    sightings,
    passages: lines.flatMap(passageOf),
    packages: packagesIn(lines.map(({ text }) => text)),
    rules: parseScript(issue.body),
    duplicateOf: duplicateOf(issue),
  };
}

function readPart({ text: whole, firstLine, isComment: inComment }: IssuePart): {
  sightings: Sighting[];
  prose: ProseLine[];
} {
  const lines = pastedLines(whole.slice(0, PART_LENGTH));
  const text = lines.map((line) => line.text).join("\n");
  const failures = MAY_HOLD_FAILURE.test(text) ? analyse(text).failures.slice(0, MAX_SIGHTINGS) : [];
  const sightings = failures.map((failure) => ({
    evidence: pastedEvidence(failure),
    line: firstLine + (lines[failure.logLine - 1]?.at ?? 0),
    inComment,
  }));
  const prose: ProseLine[] = [];
  for (const [at, pasted] of lines.entries()) {
    if (prose.length === MAX_PROSE_LINES) break;
    const shown = pasted.text.slice(0, LINE_LENGTH).trimEnd();
    if (shown === "" || failures.some(({ span }) => span.start <= at + 1 && at < span.end) || NOT_PROSE.test(shown))
      continue;
    const line = firstLine + pasted.at;
    const loose = failures.some(isTestFailure) ? undefined : looseEvidence(shown);
    if (loose) sightings.push({ evidence: loose, line, inComment });
    else prose.push({ text: shown, line, inComment });
  }
  return { sightings, prose };
}

function isTestFailure({ kind }: Failure): boolean {
  return kind !== "log-error";
}

/** A paste that was cut short may hold only what the test logged, and not why it failed. */
function pastedEvidence(failure: Failure): Evidence {
  const evidence = evidenceOf(failure);
  const isChatter = failure.kind === "assertion" && CHATTER.test(failure.message);
  return isChatter ? { ...evidence, complaints: [], cause: undefined } : evidence;
}

/** People often paste just the line that failed. */
function looseEvidence(pasted: string): Evidence | undefined {
  const [, file, line, text] = LOOSE_MESSAGE.exec(pasted) ?? [];
  if (!file || !text || looksLogged(text)) return undefined;
  const complaint = complaintOf({ text, location: { file, line: Number(line) } });
  return { kind: "assertion", complaints: [complaint], fields: [], sites: [] };
}

/** A robot posts one failure hundreds of times. */
function distinct(sightings: Sighting[]): Sighting[] {
  const first = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const key = JSON.stringify(sighting.evidence);
    if (!first.has(key) && first.size < MAX_SIGHTINGS) first.set(key, sighting);
  }
  return [...first.values()];
}

function passageOf({ text, line, inComment }: ProseLine): Passage[] {
  const words = wordsOf(text);
  return words.length > 0 ? [{ words: ` ${words.join(" ")} `, line, inComment }] : [];
}
