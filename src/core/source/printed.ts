// Whether a call can have printed a message.
import { assertionJudge } from "./assertions";
import type { Call, Declaration, GoFile } from "./goFile";

/**
 * - `quotes`: the call holds words of the message that no helper elsewhere is likely to share.
 * - `says`: the call, or a helper that it calls, holds the message's words.
 * - `delegates`: it hands the test to a helper whose words are not in this file.
 * - `may`: nothing speaks for or against it.
 */
export type Likeness = "quotes" | "says" | "delegates" | "may" | "cannot";

const REPORTER =
  /^(?:(?:Error|Fatal|Log|Skip|Fail|Panic|Print|Info|Warn|Warning|Debug|Exit|Msg)(?:f|ln|S|w)?|HandleError|panic)$/;
const VERB = /%[-+# \d.*[\]]{0,12}[a-zA-Z%]/;
const BUILTIN = /^(?:append|cap|clear|close|copy|delete|len|make|max|min|new|cancel|string|u?int\d*|float\d+|byte)$/;
const SILENT_PACKAGE =
  /^(?:time|fmt|errors|strings|strconv|bytes|context|sync|atomic|reflect|cmp|os|filepath|json|sort|slices|maps|rand|http|io)$/;
const SILENT_METHOD =
  /^(?:R?Lock|R?Unlock|Add|Done|Load|Store|Len|String|Err|Parallel|Helper|Name|Context|DeepCopy|V)$/;
const CONSTRUCTOR = /^(?:New|Make|With)(?:[A-Z]|$)/;
const TAKES_ERROR = /\berr :?= /;
const LOGS = /log|err|warn|handle|report|event|trace/i;
const MARKS_HELPER = /\bHelper\(\)|\bGinkgoHelper\(\)|WithOffset\(/;
const PASSES_TEST = /[(,]\s*(?:t|tb|tCtx|\w+\.t|\w+\.T\(\))\s*[,)]/;
/** Fewer letters than this turn up in a message by chance. */
const TELLING_LENGTH = 6;
/** More than `unexpected error:` has. */
const DISTINCT_LENGTH = 18;
const READ_OF_MESSAGE = 8000;

export function likenessJudge(file: GoFile, message: string, logged = false): (call: Call) => Likeness {
  const head = message.slice(0, READ_OF_MESSAGE);
  const folded = fold(head);
  const cut = message.length > head.length;
  const judgeAssertion = assertionJudge(file, head);
  const functions = new Map(file.declarations.filter((each) => !each.receiver).map((each) => [each.name, each]));
  const helpers = new Set(file.declarations.filter((each) => MARKS_HELPER.test(file.code.slice(each.start, each.end))));

  function ownLikeness(call: Call): Likeness {
    const asserted = judgeAssertion(call);
    if (asserted !== undefined) return asserted ? "says" : "cannot";
    const argumentText = file.code.slice(call.start, Math.min(call.end + 1, call.start + 2000));
    if (isSilent(call, argumentText)) return "cannot";

    const passesTest = PASSES_TEST.test(argumentText);
    if (REPORTER.test(call.name) && !passesTest) {
      return reporterLikeness(call, argumentText);
    }
    if (logged) return LOGS.test(`${call.qualifier} ${call.name}`) ? "may" : "cannot";
    const returnsError = TAKES_ERROR.test(
      file.code.slice(Math.max(call.start - 200, file.lineStarts[call.line - 1] ?? 0), call.start),
    );
    if (!passesTest && (returnsError || (call.qualifier && CONSTRUCTOR.test(call.name)))) return "cannot";
    // Go reports a caller's line only if the function that it calls is marked as a helper.
    const callee = call.qualifier ? undefined : functions.get(call.name);
    if (callee) return helpers.has(callee) ? "may" : "cannot";
    return passesTest && !/^(?:assert|require)$/.test(call.qualifier ?? "") ? "delegates" : "may";
  }

  function reporterLikeness({ literals, qualifier }: Call, argumentText: string): Likeness {
    const format = literals.find(({ direct }) => direct)?.text;
    const longest = literals.reduce((most, { text }) => Math.max(most, printedLength(text, folded, cut)), -1);
    const isShown = format === undefined || printedLength(format, folded, cut) >= 0;
    // The testing package puts nothing before a format, where a logger or a wrapper may.
    const opening =
      !logged && qualifier === "t" && /^\(\s*"/.test(argumentText) ? fold(format?.split(VERB)[0] ?? "") : "";
    if (!folded.startsWith(opening)) return isShown ? "may" : "cannot";
    if (longest >= DISTINCT_LENGTH) return "quotes";
    if (longest >= TELLING_LENGTH || (isShown && opening.length > 2)) return "says";
    return isShown ? "may" : "cannot";
  }

  const own = new Map(file.calls.map((call) => [call, ownLikeness(call)]));
  const speakers = helpersThatSay(file, helpers, own);
  return (call) => (speakers.has(call.name) ? "says" : (own.get(call) ?? "cannot"));
}

export function holdsWords(likeness: Likeness | undefined): boolean {
  return likeness === "quotes" || likeness === "says";
}

/** Whether a call lies in a helper, so that Go would report its caller's line in its place. */
export function isInHelper(file: GoFile, declaration: Declaration | undefined): boolean {
  if (!declaration || declaration.name.startsWith("Test")) return false;
  return MARKS_HELPER.test(file.code.slice(declaration.start, declaration.end));
}

function helpersThatSay(file: GoFile, helpers: Set<Declaration>, own: Map<Call, Likeness>): Set<string> {
  const bodies = [...helpers].map(({ name, start, end }) => ({
    name,
    calls: file.calls.filter((call) => start < call.start && call.start < end),
  }));
  const speakers = new Set<string>();
  for (let known = -1; known < speakers.size; ) {
    known = speakers.size;
    for (const { name, calls } of bodies) {
      if (calls.some((call) => holdsWords(own.get(call)) || speakers.has(call.name))) speakers.add(name);
    }
  }
  return speakers;
}

function isSilent({ name, qualifier }: Call, argumentText: string): boolean {
  if (!qualifier) return BUILTIN.test(name);
  if (name === "Error" && argumentText === "()") return true;
  if (name === "Run" && argumentText.includes("func(")) return !MARKS_HELPER.test(argumentText);
  return SILENT_PACKAGE.test(qualifier) || (SILENT_METHOD.test(name) && !PASSES_TEST.test(argumentText));
}

/** How many characters of a format's own text the message shows, in order; -1 where some are missing. */
function printedLength(format: string, message: string, cut: boolean): number {
  let from = 0;
  let length = 0;
  for (const piece of format.split(VERB).map(fold)) {
    const at = message.indexOf(piece, from);
    if (at < 0) return cut && length > 0 ? length : -1;
    from = at + piece.length;
    length += piece.length;
  }
  return length;
}

/** Logs re-indent messages, and structured ones quote them. */
function fold(text: string): string {
  return text.replace(/\\[nt]|[\s\\]/g, "");
}
