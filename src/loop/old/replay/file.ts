// The replay file: a recipe for one flake that works on another checkout. It is untrusted input.
import { readFile, stat } from "node:fs/promises";
import type { Signature } from "../../../core/identity/signature";
import type { FailureKind, SourceLocation } from "../../../core/model";
import { isImportPath } from "../../../core/reproduce";
import { UserError } from "../../../core/userError";
import { isAllowedFlag, isAllowedVariable } from "../../replay/allowed";
import { anyText, integer, list, number, oneOf, optional, record, type Shape, ShapeError, text } from "../../shape";
import type { Tally } from "../../statistics";
import type { Setting, Site } from "../model";

export const REPLAY_VERSION = 1;
export const LONGEST_DELAY_MICROS = 60_000_000;
export const MOST_DELAYS = 64;
const LARGEST_FILE = 1 << 20;

/** How to find a site again after edits. */
export interface Anchor extends Pick<Site, "package" | "func" | "statement" | "ordinal" | "position"> {
  /** A base name. */
  file: string;
  /** The file from the module's root, and the line, when recorded. Only for people: nothing is opened by them. */
  path?: string;
  line: number;
  /** The lines of code above, at and below `line`, which tell equal statements apart. */
  around: string[];
  /** Set where a person chose the statement, which may have no site otherwise. */
  chosen?: true;
}

export interface RecordedDelay extends Anchor {
  pass: number | "every";
  /** The most passes of the site that one run made. */
  passes: number;
  micros: number;
}

export interface Replay extends Tally, Setting {
  format: "flakelens-replay";
  version: typeof REPLAY_VERSION;
  package: string;
  run?: string;
  goTestFlags: string[];
  /** `NAME=value`. */
  env: string[];
  /** The names of flags and variables that the loop was given and that a replay may not hold. */
  omitted: string[];
  instrument: string[];
  race: boolean;
  neighbours: string[];
  delays: RecordedDelay[];
  /** Set where there are no delays because none was found to help, and all were tried. */
  delaysRuledOut?: true;
  /** For people. */
  failure?: { kind: FailureKind; test?: string; message: string; location?: SourceLocation };
  /** A run fails in the same way if it has one of these. */
  signatures: Signature[];
  /** How long a run without delays took, and how much longer a failing run waited in vain. */
  plainMillis: number;
  waitedMillis: number;
}

const line = text();
const matching = (wanted: string, pattern: RegExp): Shape<string> => text(wanted, (value) => pattern.test(value));
const importPath = text("an import path", isImportPath);
const kind = oneOf<FailureKind>("assertion", "race", "panic", "timeout", "leak", "build", "log-error", "task");
const yes = optional(oneOf(true));

const delayShape = record<RecordedDelay>({
  package: importPath,
  file: matching("the base name of a Go file", /^[^/\\:\p{Cc}]+\.go$/u),
  path: optional(text("a path inside the module", (path) => !/^\/|[\\:\p{Cc}]|(?:^|\/)\.\.(?:\/|$)/u.test(path))),
  line: integer(1),
  func: line,
  statement: anyText,
  ordinal: integer(0),
  position: oneOf("before", "after", "inside", "deferred"),
  around: list(anyText, 3),
  chosen: yes,
  pass: (value, path) => (value === "every" ? value : integer(1, 2 ** 31 - 1)(value, path)),
  passes: integer(0),
  micros: integer(0, LONGEST_DELAY_MICROS),
});

export const signatureShape = record<Signature>({
  kind,
  test: optional(anyText),
  package: optional(anyText),
  error: optional(anyText),
  paths: optional(list(anyText, 100)),
  wanted: optional(anyText),
  line: optional(integer(0)),
  files: list(anyText, 100),
  functions: list(anyText, 100),
  message: anyText,
});

export const replayShape = record<Replay>({
  format: oneOf("flakelens-replay"),
  version: oneOf(REPLAY_VERSION),
  package: importPath,
  run: optional(line),
  goTestFlags: list(text("a flag that is safe to take from a file", isAllowedFlag), 50),
  env: list(
    text("a variable that is safe to take from a file", (pair) => isAllowedVariable(...splitVariable(pair))),
    20,
  ),
  omitted: list(line, 200),
  instrument: list(text("a package pattern", isPackagePattern), 200),
  race: oneOf(true, false),
  gomaxprocs: optional(integer(1, 1024)),
  contention: yes,
  lingers: yes,
  neighbours: list(matching("the name of a test", /^[\p{L}\p{N}_]+$/u), 10_000),
  shuffleSeed: optional(matching("a number in quotes", /^-?\d{1,19}$/)),
  delays: list(delayShape, MOST_DELAYS),
  delaysRuledOut: yes,
  hits: integer(0),
  tries: integer(1),
  failure: optional(
    record({
      kind,
      test: optional(anyText),
      message: anyText,
      location: optional(record<SourceLocation>({ file: line, line: integer(0) })),
    }),
  ),
  signatures: list(signatureShape, 20),
  plainMillis: number(0),
  waitedMillis: number(0),
});

export async function readReplay(path: string): Promise<Replay> {
  let content: string;
  try {
    const facts = await stat(path);
    if (!facts.isFile()) throw new Error("it is not a file");
    if (facts.size > LARGEST_FILE) throw new Error("it is far too large to be one");
    content = await readFile(path, "utf8");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "there is no such file" : message;
    throw new UserError(`Could not read the replay ${path}: ${reason}.`, { cause });
  }
  return parseReplay(content, path);
}

export function parseReplay(content: string, name: string): Replay {
  const value = parseJson(content);
  if (value?.format !== "flakelens-replay") {
    throw new UserError(`${name} is not a Flakelens replay.`, { hint: "`flakelens loop` writes one." });
  }
  if (typeof value.version === "number" && value.version > REPLAY_VERSION) {
    throw new UserError(`${name} is a replay of version ${value.version}, which this release cannot read.`, {
      hint: "Update Flakelens.",
    });
  }
  try {
    const replay = replayShape(value, "");
    if (replay.hits > replay.tries) throw new ShapeError("hits must be tries at most");
    return replay;
  } catch (cause) {
    if (!(cause instanceof ShapeError)) throw cause;
    throw new UserError(`The replay ${name} was refused: ${cause.message}.`, { cause });
  }
}

export function formatReplay(replay: Replay): string {
  return `${JSON.stringify(replay, null, 2)}\n`;
}

export function isPackagePattern(pattern: string): boolean {
  return isImportPath(pattern.replace(/\/?\.\.\.$/, ""));
}

export function splitVariable(pair: string): [name: string, value: string] {
  const [name = "", ...rest] = pair.split("=");
  return [name, rest.join("=")];
}

function parseJson(content: string): { format?: unknown; version?: unknown } | undefined {
  try {
    return JSON.parse(content.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}
