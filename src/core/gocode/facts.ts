// What the source says of a test's messages: `t.Log` or `t.Error`, which value is which, and who called a helper.
import type { Failure, Message, SourceLocation } from "../model";
import { type Clue, clueFor } from "./clue";
import { callsInside, fitLine, linesOf, testOf } from "./fit";
import { formatOf } from "./format";
import { type Call, declarationAt, type GoFile } from "./goFile";
import { calleesOf, type GoPackages, isHelper, linkHelpers } from "./helpers";
import { Judge, type Judgement, Likeness } from "./likeness";
import { effectOf, passesTest } from "./reporters";
import { isTest } from "./tests";

export interface GoWorkspace extends GoPackages {
  /** The file of one of a failure's locations, where the workspace clearly has it. */
  fileOf(location: SourceLocation, failure: Failure): Promise<GoFile | undefined>;
  /** The file that declares a failure's test, and its name. */
  fileOfTest(failure: Failure): Promise<{ file: GoFile; name: string } | undefined>;
}

interface JudgedLine extends Judgement {
  file: GoFile;
  /** Whether the call is still on the line that the log gives. */
  inPlace: boolean;
}

/** A poll may say the same thousands of times, and what it says first and last is enough to know its call. */
const MOST_JUDGED_AT_A_LINE = 8;

/** The failure's messages, with `known` and `format` set where the source shows them. */
export async function messagesWithFacts(failure: Failure, workspace: GoWorkspace): Promise<Message[]> {
  const findings = await findCalls(failure, workspace);
  const all = [...findings.values()];
  const shifted = new Set(all.filter(({ inPlace }) => !inPlace).map(({ file }) => file));
  const worded = new Set(
    all.filter((each) => each.inPlace && each.likeness >= Likeness.Asserts).map(({ file }) => file),
  );

  const messages: Message[] = [];
  for (const message of failure.messages) {
    const finding = findings.get(message);
    // `t.Fatal(err)` fits any message, so it counts only in a file that is this test's, and shows no sign of a shift.
    const isTrusted =
      finding &&
      (finding.likeness >= Likeness.Asserts ||
        (!shifted.has(finding.file) && (worded.has(finding.file) || message.location?.file.endsWith("_test.go"))));
    messages.push(isTrusted ? await withFacts(message, finding, workspace) : message);
  }
  return messages;
}

async function findCalls(failure: Failure, workspace: GoWorkspace): Promise<Map<Message, JudgedLine>> {
  const findings = new Map<Message, JudgedLine>();
  const byLine = new Map<string, JudgedLine[]>();
  for (const message of failure.messages) {
    const { location, text } = message;
    if (!location?.file.endsWith(".go") || message.known) continue;
    const site = `${location.file}:${location.line}`;
    const earlier = byLine.get(site) ?? [];
    byLine.set(site, earlier);
    const alone = {
      ...failure,
      kind: "assertion" as const,
      location,
      message: text,
      messages: [message],
      before: [],
      stack: [],
    };
    let finding = earlier.find(
      ({ printers }) => new Judge({ message: text }).best(printers).likeness >= Likeness.Says && printers.length === 1,
    );
    if (!finding && earlier.length < MOST_JUDGED_AT_A_LINE) {
      const file = await workspace.fileOf(location, alone);
      finding =
        file &&
        (await findCall(
          file,
          { ...clueFor(location, { ...alone, goroutines: [], accesses: [] }), message: text },
          workspace,
        ));
      if (finding) earlier.push(finding);
    }
    finding ??= earlier.every((each) => each.printers[0] === earlier[0]?.printers[0]) ? earlier[0] : undefined;
    if (finding) findings.set(message, finding);
  }
  return findings;
}

async function findCall(file: GoFile, clue: Clue & { message: string }, packages: GoPackages): Promise<JudgedLine> {
  await linkForClue(file, clue, packages);
  const fit = fitLine(file, clue);
  const calls = fit.verdict === "changed" ? [] : file.calls.filter(({ line }) => line === fit.line);
  const outermost = calls.filter((call) => !calls.some((other) => other.start < call.start && call.start < other.end));
  const judge = new Judge(clue);
  // In `t.Log(describe(x))`, only a helper or an assertion among the arguments can be the one that printed.
  const printing = calls.filter((call) => outermost.includes(call) || judge.likenessOf(call) > Likeness.May);
  return { ...judge.best(printing), file, inPlace: fit.verdict === "fits" };
}

/** Finds the helpers that the clue's line calls and, where the line does not hold its words, those of its test. */
export async function linkForClue(file: GoFile, clue: Clue, packages: GoPackages): Promise<void> {
  if (clue.message === undefined) return;
  await linkHelpers(
    file.calls.filter(({ line }) => line === clue.line),
    packages,
  );
  const fit = fitLine(file, clue);
  if (fit.verdict === "fits" && fit.matches) return;
  await linkHelpers(callsInside(file.calls, testOf(file, clue)).filter(passesTest), packages);
}

async function withFacts(message: Message, { printers, likeness }: JudgedLine, packages: GoPackages): Promise<Message> {
  const effects = new Set(printers.map(effectOf));
  // Beside a helper's `t.Fatal`, a call that is not even given the test is unlikely to be what printed.
  const isOrdinary = (call: Call): boolean => effectOf(call) !== undefined || !passesTest(call);
  if (effects.has("fails") && likeness < Likeness.Asserts && printers.every(isOrdinary)) effects.delete(undefined);
  const [effect] = effects;
  if (!effect || effects.size > 1) return message;
  const format =
    effect === "fails" && printers.length === 1 ? await formatOf(printers[0] as Call, packages) : undefined;
  return { ...message, role: effect === "fails" ? "failure" : "context", known: "source", ...(format && { format }) };
}

/** Where a failure's line is in a function that its test calls from one line only: that line. */
export async function callerOf(failure: Failure, workspace: GoWorkspace): Promise<SourceLocation | undefined> {
  const { location } = failure;
  const file = location && (await workspace.fileOf(location, failure));
  const fit = file && fitLine(file, clueFor(location, failure));
  if (!file || !fit || fit.verdict === "changed") return undefined;
  const holder = declarationAt(file, fit.line);
  const home = holder && !isTest(holder) ? await workspace.fileOfTest(failure) : undefined;
  if (!holder || !home) return undefined;

  const named = callsInside(home.file.calls, testOf(home.file, failure)).filter(({ name }) => name === holder.name);
  await linkHelpers(named, workspace);
  const [line, ...others] = linesOf(named.filter((call) => calleesOf(call).includes(holder) && !isHelper(holder)));
  return line !== undefined && others.length === 0 ? { file: home.name, line } : undefined;
}
