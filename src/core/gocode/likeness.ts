// Whether a call can have printed a message.
import type { Call, GoFile, GoFunction } from "./goFile";
import { gomegaJudge } from "./gomega";
import { calleesOf, helpersPassedTo, isHelper } from "./helpers";
import { PrintedMessage } from "./printedMessage";
import { isStringLiteral, nodesIn, stringOf } from "./syntax";
import { testifyJudge } from "./testify";

/**
 * - `quotes`: the call holds words of the message that no helper elsewhere is likely to share.
 * - `says`: the call, or a helper that it calls, holds the message's words.
 * - `delegates`: it hands the test to a helper whose words are not in this file.
 * - `may`: nothing speaks for or against it.
 */
export type Likeness = "quotes" | "says" | "delegates" | "may" | "cannot";

const REPORTER =
  /^(?:(?:Error|Fatal|Log|Skip|Fail|Panic|Print|Info|Warn|Warning|Debug|Exit|Msg)(?:f|ln|S|w)?|HandleError|panic)$/;
const BUILTIN = /^(?:append|cap|clear|close|copy|delete|len|make|max|min|new|cancel|string|u?int\d*|float\d+|byte)$/;
const SILENT_PACKAGE =
  /^(?:time|fmt|errors|strings|strconv|bytes|context|sync|atomic|reflect|cmp|os|filepath|json|sort|slices|maps|rand|http|io)$/;
const SILENT_METHOD =
  /^(?:R?Lock|R?Unlock|Add|Done|Load|Store|Len|String|Err|Parallel|Helper|Name|Context|DeepCopy|V)$/;
const CONSTRUCTOR = /^(?:New|Make|With)(?:[A-Z]|$)/;
const TAKES_ERROR = /\berr :?= /;
/** The testing package reports a helper that these were given at their own line. */
const RUNS_FUNCTION = /^(?:Run|Cleanup)$/;
const STARTS_LATER = /^\s*(?:defer|go) [\w.]+$/;
const LOGS = /log|err|warn|handle|report|event|trace/i;
const PASSES_TEST = /[(,]\s*(?:t|tb|tCtx|\w+\.t|\w+\.T\(\))\s*[,)]/;
/** Fewer letters than this turn up in a message by chance. */
const TELLING_LENGTH = 6;
/** More than `unexpected error:` has. */
const DISTINCT_LENGTH = 18;

export function likenessJudge(file: GoFile, text: string, logged = false): (call: Call) => Likeness {
  const message = new PrintedMessage(text);
  const [byTestify, byGomega] = [testifyJudge(file, message), gomegaJudge(file, message)];

  function ownLikeness(call: Call): Likeness {
    const asserted = byTestify(call) ?? byGomega(call);
    if (asserted !== undefined) return asserted ? "says" : "cannot";
    const argumentText = file.text.slice(call.start, Math.min(call.end + 1, call.start + 2000));
    if (RUNS_FUNCTION.test(call.name) && argumentText.includes("func(")) {
      return helpersPassedTo(file, call).length > 0 ? "may" : "cannot";
    }
    if (!call.name || isSilent(call, argumentText)) return "cannot";

    const passesTest = PASSES_TEST.test(argumentText);
    if (REPORTER.test(call.name) && !passesTest) return reporterLikeness(call, argumentText);
    if (logged) return LOGS.test(`${call.qualifier} ${call.name}`) ? "may" : "cannot";
    const callees = call.qualifier ? [] : calleesOf(file, call);
    if (callees.length > 0) return callees.some(isHelper) ? "may" : "cannot";

    const lead = file.text.slice(Math.max(call.start - 200, file.lineStarts[call.line - 1] ?? 0), call.start);
    if (!passesTest && (TAKES_ERROR.test(lead) || (call.qualifier && CONSTRUCTOR.test(call.name)))) return "cannot";
    // In `defer setUp(t)()`, the first call runs on this line.
    if (STARTS_LATER.test(lead) && !"(.".includes(file.text[call.end + 1] ?? "\n")) return "cannot";
    return passesTest && !/^(?:assert|require)$/.test(call.qualifier ?? "") ? "delegates" : "may";
  }

  function reporterLikeness({ arguments: values, qualifier }: Call, argumentText: string): Likeness {
    const literals = values
      .flatMap((value) => [...nodesIn(value, ({ type }) => type !== "block" && type !== "literal_value")])
      .filter(isStringLiteral);
    const format = values.map((value) => stringOf(file, value)).find(Boolean) ?? "";
    const isShown = message.lengthShown(format) >= 0;
    // The testing package puts nothing before a format, where a logger or a wrapper may.
    const opening = !logged && qualifier === "t" && /^\(\s*"/.test(argumentText) ? message.lengthOfOpening(format) : 0;
    if (opening < 0) return isShown ? "may" : "cannot";
    const longest = literals.reduce(
      (most, literal) => Math.max(most, message.lengthShown(stringOf(file, literal) ?? "")),
      -1,
    );
    if (longest >= DISTINCT_LENGTH) return "quotes";
    if (longest >= TELLING_LENGTH || (isShown && opening > 2)) return "says";
    return isShown ? "may" : "cannot";
  }

  const own = new Map(file.calls.map((call) => [call, ownLikeness(call)]));
  const speakers = new Set<GoFunction>();
  const likeness = (call: Call): Likeness => {
    const runs = RUNS_FUNCTION.test(call.name) ? helpersPassedTo(file, call) : [];
    const callsSpeaker = [...runs, ...calleesOf(file, call)].some((callee) => speakers.has(callee));
    return callsSpeaker ? "says" : (own.get(call) ?? "cannot");
  };
  // A helper says what the helpers that it calls say.
  for (let known = -1; known < speakers.size; ) {
    known = speakers.size;
    for (const helper of file.functions.filter(isHelper))
      if (helper.calls.map(likeness).some(holdsWords)) speakers.add(helper);
  }
  return likeness;
}

export function holdsWords(likeness: Likeness): boolean {
  return likeness === "quotes" || likeness === "says";
}

function isSilent({ name, qualifier }: Call, argumentText: string): boolean {
  if (!qualifier) return BUILTIN.test(name);
  if (name === "Error" && argumentText === "()") return true;
  return SILENT_PACKAGE.test(qualifier) || (SILENT_METHOD.test(name) && !PASSES_TEST.test(argumentText));
}
