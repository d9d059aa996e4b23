// Whether a call can have printed a message, by itself or through helpers.
import type { Call } from "./goFile";
import { gomegaJudge } from "./gomega";
import { calleesOf, helpersPassedTo, isHelper } from "./helpers";
import { PrintedMessage } from "./printedMessage";
import { isAssertion, isMethodOfTest, passesTest } from "./reporters";
import { isStringLiteral, nodesIn, stringOf, textOf } from "./syntax";
import { isTestifyWording, testifyJudge } from "./testify";

export enum Likeness {
  Cannot,
  /** Nothing speaks for or against it. */
  May,
  /** It hands the test to a function whose source is not at hand. */
  Delegates,
  /** It is the kind of assertion that prints such a message. */
  Asserts,
  /** It holds some of the message's words. */
  Says,
  /** It holds so many of them that no helper elsewhere is likely to share them. */
  Quotes,
}

export interface Judgement {
  likeness: Likeness;
  /** The call itself or, for a helper, the calls inside it that can have printed the message. */
  printers: Call[];
}

export interface Printed {
  message: string;
  /** A logger printed it, and not the testing package. */
  logged?: boolean;
  /** Whether the library's own trace shows a helper between the line and the assertion. Absent without a trace. */
  throughHelper?: boolean;
}

const REPORTER =
  /^(?:(?:Error|Fatal|Log|Skip|Fail|Panic|Print|Info|Warn|Warning|Debug|Exit|Msg)(?:f|ln|S|w)?|HandleError|panic)$/;
const BUILTIN = /^(?:|append|cap|clear|close|copy|delete|len|make|max|min|new|cancel|string|u?int\d*|float\d+|byte)$/;
const SILENT_PACKAGE =
  /^(?:time|fmt|errors|strings|strconv|bytes|context|sync|atomic|reflect|cmp|os|filepath|json|sort|slices|maps|rand|http|io)$/;
const SILENT_METHOD =
  /^(?:R?Lock|R?Unlock|Add|Done|Load|Store|Len|String|Err|Parallel|Helper|Name|Context|DeepCopy|V|T|Failed|Fail|FailNow)$/;
const CONSTRUCTOR = /^(?:New|Make|With)(?:[A-Z]|$)/;
/** The testing package reports a helper that these were given at their own line. */
const RUNS_FUNCTION = /^(?:Run|Cleanup)$/;
const LOGS = /log|err|warn|handle|report|event|trace/i;
/** Fewer letters than this turn up in a message by chance. */
const TELLING_LENGTH = 6;
/** More than `unexpected error:` has. */
const DISTINCT_LENGTH = 18;
const CANNOT: Judgement = { likeness: Likeness.Cannot, printers: [] };

export class Judge {
  private readonly message: PrintedMessage;
  private readonly byLibrary: ((call: Call) => boolean | undefined)[];
  private readonly isTestifys: boolean;
  private readonly judged = new Map<Call, Judgement>();

  constructor(private readonly printed: Printed) {
    this.message = new PrintedMessage(printed.message);
    this.isTestifys = isTestifyWording(this.message);
    this.byLibrary = [testifyJudge(this.message), gomegaJudge(this.message)];
  }

  likenessOf(call: Call): Likeness {
    return this.of(call).likeness;
  }

  /** The best of several calls. Where none holds the message's words, any that may have printed it counts. */
  best(calls: Call[]): Judgement {
    const all = calls.map((call) => this.of(call));
    const likeness = all.reduce((most, each) => Math.max(most, each.likeness), Likeness.Cannot);
    const least = likeness >= Likeness.Asserts ? likeness : Likeness.May;
    return { likeness, printers: all.filter((each) => each.likeness >= least).flatMap(({ printers }) => printers) };
  }

  private of(call: Call): Judgement {
    let judgement = this.judged.get(call);
    if (!judgement) {
      // A helper may call itself.
      this.judged.set(call, CANNOT);
      judgement = this.throughHelpers(call) ?? { likeness: this.ownLikeness(call), printers: [call] };
      this.judged.set(call, judgement);
    }
    return judgement;
  }

  private throughHelpers(call: Call): Judgement | undefined {
    const runs = RUNS_FUNCTION.test(call.name) && call.arguments.some(({ type }) => type === "func_literal");
    const callees = runs ? helpersPassedTo(call) : isMethodOfTest(call) ? [] : calleesOf(call);
    const helpers = callees.filter(isHelper);
    if (this.printed.logged || isAssertion(call)) return undefined;
    // A method of that name in the package may be another type's, so it proves nothing unless it is a helper.
    if (helpers.length === 0) return runs || (callees.length > 0 && !callees[0]?.receiver) ? CANNOT : undefined;
    const inside = this.best(helpers.flatMap((helper) => helper.calls));
    if (inside.likeness === Likeness.Cannot) return call.qualifier && !runs ? undefined : CANNOT;
    // `logf(t, "took %v", d)` holds the words that its helper lacks.
    const sentences = call.arguments
      .flatMap((node) => stringOf(call.file, node) ?? [])
      .filter((text) => text.includes(" "));
    return { ...inside, likeness: Math.max(inside.likeness, this.likenessOfWords(sentences)) };
  }

  private ownLikeness(call: Call): Likeness {
    const asserted = this.byLibrary.map((judge) => judge(call)).find((verdict) => verdict !== undefined);
    const isWrapped = this.printed.throughHelper && !isHelper(call.holder);
    if (asserted !== undefined && !isWrapped) return asserted ? Likeness.Asserts : Likeness.Cannot;
    if (isWrapped && isAssertion(call)) return Likeness.Cannot;
    const delegates = passesTest(call);
    // testify's trace starts at this line, so it is the assertion's own.
    if (this.printed.throughHelper === false && this.isTestifys && !delegates) return Likeness.Cannot;
    if (isSilent(call, delegates)) return Likeness.Cannot;
    if (REPORTER.test(call.name) && !delegates) return this.likenessOfReporter(call);
    if (this.printed.logged) return LOGS.test(`${call.qualifier} ${call.name}`) ? Likeness.May : Likeness.Cannot;
    // What runs later is reported elsewhere. In `defer setUp(t)()`, the first call still runs on this line.
    if (/^(?:defer|go)_statement$/.test(call.node.parent?.type ?? "")) return Likeness.Cannot;
    if (delegates) return isAssertion(call) || this.printed.throughHelper === false ? Likeness.May : Likeness.Delegates;
    return returnsError(call) || (call.qualifier && CONSTRUCTOR.test(call.name)) ? Likeness.Cannot : Likeness.May;
  }

  private likenessOfReporter(call: Call): Likeness {
    const { file, arguments: values } = call;
    const format = values.map((value) => stringOf(file, value)).find(Boolean) ?? "";
    const isShown = this.message.lengthShown(format) >= 0;
    // The testing package puts nothing before a format, where a logger or a wrapper may.
    const opens = !this.printed.logged && isMethodOfTest(call) && stringOf(file, values[0]) !== undefined;
    const opening = opens ? this.message.lengthOfOpening(format) : 0;
    if (opening < 0) return isShown ? Likeness.May : Likeness.Cannot;
    if (opens && !isShown) return Likeness.Cannot;
    const literals = values
      .flatMap((value) => [...nodesIn(value, ({ type }) => type !== "block" && type !== "literal_value")])
      .filter(isStringLiteral);
    const byWords = this.likenessOfWords([format, ...literals.map((literal) => stringOf(file, literal) ?? "")]);
    return Math.max(byWords, !isShown ? Likeness.Cannot : opening > 2 ? Likeness.Says : Likeness.May);
  }

  private likenessOfWords(formats: string[]): Likeness {
    const longest = formats.reduce((most, format) => Math.max(most, this.message.lengthShown(format)), -1);
    if (longest >= DISTINCT_LENGTH) return Likeness.Quotes;
    return longest >= TELLING_LENGTH ? Likeness.Says : Likeness.Cannot;
  }
}

function isSilent({ name, qualifier, arguments: values }: Call, delegates: boolean): boolean {
  if (!qualifier) return BUILTIN.test(name);
  if (name === "Error" && values.length === 0) return true;
  return SILENT_PACKAGE.test(qualifier) || (SILENT_METHOD.test(name) && !delegates);
}

/** A function that hands its error back leaves it to the caller to report. */
function returnsError({ file, node }: Call): boolean {
  const [targets] = node.parent?.field === "right" ? (node.parent.parent?.children ?? []) : [];
  return textOf(file, targets?.children.at(-1)) === "err";
}
