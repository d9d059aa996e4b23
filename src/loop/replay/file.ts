// The replay file: a recipe for one flake that works on another checkout. It is untrusted input.
import { readFile, stat } from "node:fs/promises";
import * as z from "zod";
import { signatureSchema } from "../../core/identity/schema";
import { isImportPath } from "../../core/reproduce";
import { UserError } from "../../core/userError";
import { codeOf, decodeText, isRecord, parseJson } from "../../io/files";
import { findKind } from "../choices/kinds";
import { POSITIONS } from "../choices/model";
import { isAllowedFlag, isAllowedVariable } from "./allowed";

export const REPLAY_VERSION = 2;
export const LONGEST_DELAY_MICROS = 60_000_000;
export const MOST_CHOICES = 64;
export const MOST_SIGNATURES = 20;
const LARGEST_FILE = 1 << 20;

const text = (wanted: string, accepts: (value: string) => boolean): z.ZodString =>
  z.string().refine(accepts, `must be ${wanted}`);
const matching = (wanted: string, pattern: RegExp): z.ZodString => text(wanted, (value) => pattern.test(value));
const list = <Item extends z.core.SomeType>(item: Item, most: number): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(most).default([]);
const oneLine = matching("one line of text", /^\P{Cc}*$/u);
const importPath = text("an import path", isImportPath);
const yes = z.literal(true).optional();
const micros = z.int().min(0).max(LONGEST_DELAY_MICROS);
const tally = { hits: z.int().min(0), tries: z.int().min(1) };

/** How to find a site again after edits. */
const anchorSchema = z.object({
  package: importPath,
  file: matching("the base name of a Go file", /^[^/\\:\p{Cc}]+\.go$/u),
  /** The file from the module's root, and the line, when recorded. Only for people: nothing is opened by them. */
  path: text("a path inside the module", (path) => !/^\/|[\\:\p{Cc}]|(?:^|\/)\.\.(?:\/|$)/u.test(path)).optional(),
  line: z.int().min(1),
  func: oneLine,
  statement: z.string(),
  ordinal: z.int().min(0),
  position: z.enum(POSITIONS),
  index: z.int().min(0).optional(),
  expression: z.string().optional(),
  /** The lines of code above, at and below `line`, which tell equal statements apart. */
  around: list(z.string(), 3),
  /** Set where a person chose the statement, which may have no site otherwise. */
  chosen: yes,
});

const pointSchema = anchorSchema.extend({
  pass: z.union([z.literal("every"), z.int32().min(1)], 'must be "every" or a whole number from 1'),
  /** The most passes of the site that one run made. */
  passes: z.int().min(0),
});

const choiceSchema = pointSchema
  .extend({
    kind: text("a kind of choice that this release knows", (name) => findKind(name) !== undefined),
    micros,
    /** The shortest stall that failed every time. `micros` has a margin. */
    leastMicros: micros.optional(),
    others: list(pointSchema, 8),
    settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.undefined()])).default({}),
  })
  .transform((choice, context) => {
    const kind = findKind(choice.kind);
    const settings = kind?.settings.safeParse(choice.settings);
    if (settings?.success && choice.others.length === kind?.others) return { ...choice, settings: settings.data };
    context.addIssue({ code: "custom", message: `must be a whole choice of the kind "${choice.kind}"` });
    return z.NEVER;
  });

const orderedSchema = z.object({ file: oneLine, line: z.int().min(0), text: oneLine, goroutine: oneLine });
const runsSchema = z.object({ runs: z.int().min(0), failed: z.int().min(0) });

const currentSchema = z
  .object({
    format: z.literal("flakelens-replay"),
    version: z.literal(REPLAY_VERSION),
    package: importPath,
    run: oneLine.optional(),
    /** The one test or subtest of `run` that the choices are for. It runs without the others. */
    only: oneLine.optional(),
    goTestFlags: list(text("a flag that is safe to take from a file", isAllowedFlag), 50),
    env: list(
      text("a variable that is safe to take from a file", (pair) => isAllowedVariable(...splitVariable(pair))),
      20,
    ),
    /** The names of flags and variables that the loop was given and that a replay may not hold. */
    omitted: list(oneLine, 200),
    instrument: list(text("a package pattern", isPackagePattern), 200),
    race: z.boolean(),
    leaks: yes,
    gomaxprocs: z.int().min(1).max(1024).optional(),
    contention: yes,
    lingers: yes,
    neighbours: list(matching("the name of a test", /^[\p{L}\p{N}_]+$/u), 10_000),
    shuffleSeed: matching("a number in quotes", /^-?\d{1,19}$/).optional(),
    choices: list(choiceSchema, MOST_CHOICES),
    /** Set where the choices were forced when the failure came, but are not shown to matter. */
    unproven: yes,
    /** Set where there are no choices because all were tried, and none helped. */
    allTried: yes,
    /** The test's own time limit, where a longer one would pass. */
    limit: anchorSchema.optional(),
    ...tally,
    /** The same count with nothing forced. */
    control: z.object(tally).optional(),
    /** The pair whose order decides the test. Only for people: nothing is opened or forced by it. */
    order: z
      .object({
        first: orderedSchema,
        second: orderedSchema,
        confirmed: z.object({ passing: runsSchema, failing: runsSchema }),
      })
      .optional(),
    /** For people. */
    failure: z
      .object({
        kind: z.enum(["assertion", "race", "panic", "timeout", "leak", "build", "log-error", "task"]),
        test: z.string().optional(),
        message: z.string(),
        location: z.object({ file: oneLine, line: z.int().min(0) }).optional(),
      })
      .optional(),
    /** A run fails in the same way if it has one of these. */
    signatures: list(signatureSchema, MOST_SIGNATURES),
    /** The other kinds of failure that the search saw. */
    otherSignatures: list(signatureSchema, MOST_SIGNATURES),
    /** How long a plain run took, and how much longer a failing run waited in vain. */
    plainMillis: z.number().min(0),
    waitedMillis: z.number().min(0),
    /** The digest of the code that failed. */
    code: oneLine.optional(),
  })
  .refine(({ hits, tries }) => hits <= tries, { path: ["hits"], message: "must be tries at most" });

/** Takes any version, and gives the current one. */
export const replaySchema = z.preprocess(migrated, currentSchema);

export type Anchor = z.output<typeof anchorSchema>;
export type StoredPoint = z.output<typeof pointSchema>;
export type StoredChoice = z.output<typeof choiceSchema>;
export type Replay = z.output<typeof currentSchema>;

export async function readReplay(path: string): Promise<Replay> {
  let content: string;
  try {
    const facts = await stat(path);
    if (!facts.isFile()) throw new Error("it is not a file");
    if (facts.size > LARGEST_FILE) throw new Error("it is far too large to be one");
    content = decodeText(await readFile(path));
  } catch (cause) {
    const reason = codeOf(cause) === "ENOENT" ? "there is no such file" : (cause as Error).message;
    throw new UserError(`Could not read the replay ${path}: ${reason}.`, { cause });
  }
  return parseReplay(content, path);
}

export function parseReplay(content: string, name: string): Replay {
  const value = parseJson(content);
  if (value === undefined && content.includes('"flakelens-replay"')) {
    throw new UserError(`The replay ${name} is not valid JSON. It may be cut short, or hold other text too.`);
  }
  if (!isRecord(value) || value.format !== "flakelens-replay") {
    throw new UserError(`${name} is not a Flakelens replay.`, { hint: "`flakelens loop` writes one." });
  }
  if (typeof value.version === "number" && value.version > REPLAY_VERSION) {
    throw new UserError(`${name} is a replay of version ${value.version}, which this release cannot read.`, {
      hint: "Update Flakelens.",
    });
  }
  const { data, error } = replaySchema.safeParse(value);
  if (data) return data;
  throw new UserError(`The replay ${name} was refused: ${complaintOf(error)}.`, { cause: error });
}

/** The first thing that is wrong: `choices[0].file must be the base name of a Go file`. */
export function complaintOf({ issues: [first] }: z.ZodError): string {
  const { path = [], message = "" } = first ?? {};
  return `${z.core.toDotPath(path)}${message.startsWith("must ") ? "" : ":"} ${message}`;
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

/** Version 1 knew only delays, and took the failure's line to be that of its signatures. The result is checked later. */
function migrated(value: unknown): unknown {
  if (!isRecord(value) || value.version !== 1) return value;
  const { delays, delaysRuledOut, signatures, failure } = value;
  const line = isRecord(failure) && isRecord(failure.location) ? failure.location.line : undefined;
  const extended = (items: unknown, more: object): unknown =>
    Array.isArray(items) ? items.map((item) => (isRecord(item) ? { ...more, ...item } : item)) : items;
  return {
    ...value,
    version: 2,
    choices: extended(delays, { kind: "delay" }),
    allTried: delaysRuledOut,
    signatures: extended(signatures, { line }),
  };
}
