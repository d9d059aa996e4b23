// Which of Gomega's matchers prints which words: `matchers/` and `internal/async_assertion.go`.
import { type Call, callOf } from "./goFile";
import type { PrintedMessage } from "./printedMessage";

const WORDINGS: [says: RegExp, matcher: string][] = [
  [/^(?:not )?to equal\b/m, "Equal"],
  [/^(?:not )?to be equivalent to$/m, "BeEquivalentTo"],
  [/^(?:not )?to be identical to$/m, "BeIdenticalTo"],
  [/^(?:not )?to be true$/m, "BeTrue"],
  [/^(?:not )?to be false$/m, "BeFalse"],
  [/^(?:not )?to be nil$/m, "BeNil"],
  [/^(?:not )?to be zero-valued$/m, "BeZero"],
  [/^(?:not )?to be empty$/m, "BeEmpty"],
  [/^(?:not )?to have length\b/m, "HaveLen"],
  [/^(?:not )?to contain substring$/m, "ContainSubstring"],
  [/^(?:not )?to have prefix$/m, "HavePrefix"],
  [/^(?:not )?to have suffix$/m, "HaveSuffix"],
  [/^(?:not )?to match regular expression$/m, "MatchRegexp"],
  [/^(?:not )?to consist of$/m, "ConsistOf"],
  [/^(?:not )?to contain element matching$/m, "ContainElement"],
  [/^(?:not )?to have key\b/m, "HaveKey"],
  [/^(?:not )?to match error\b/m, "MatchError"],
  [/^(?:not )?to receive (?:some|any)thing\.|ReceiveMatcher's channel \*must\* receive/m, "Receive"],
  [/^to be (?:closed|open)$/m, "BeClosed"],
  [/^Unexpected error:$|^Expected an error to have occurred\./m, "HaveOccurred"],
  [/^Expected success, but got an error:$/m, "Succeed"],
];

const MATCHERS = new Set(WORDINGS.map(([, matcher]) => matcher));
const VERBS = new Set(["To", "ToNot", "NotTo", "Should", "ShouldNot"]);
/** Gomega reports the line of `To` or `Should`, never that of these calls around it. */
const SURROUNDINGS =
  /^(?:Expect|Ω|Eventually|Consistently|By|[FPX]?(?:It|Specify|Describe|Context|When)|(?:Just)?(?:Before|After)Each)$/;
/** A failure inside `Eventually`'s function has the inner matcher's words, but the outer matcher's line. */
const FAILED_INSIDE = /^(?:The (?:function|matcher) passed to \w+ |Assertion in callback at )/m;
const POLLERS: [says: RegExp, poller: string][] = [
  [/^Timed out after \d/, "Eventually"],
  [/^Failed after \d/, "Consistently"],
];
const CHAIN_START = /^(?:Expect|Ω|Eventually|Consistently)/;

/** Judges a call against Gomega's own wording. Undefined where that says nothing of the call. */
export function gomegaJudge({ head }: PrintedMessage): (call: Call) => boolean | undefined {
  const failed = WORDINGS.filter(([says]) => says.test(head)).map(([, matcher]) => matcher);
  if (failed.length === 0 || FAILED_INSIDE.test(head)) return () => undefined;
  const poller = POLLERS.find(([says]) => says.test(head))?.[1];

  /** Gives `Eventually` for the last call of `Eventually(f).WithTimeout(d).Should(m)`. */
  function chainStartOf(verb: Call): string | undefined {
    let call: Call | undefined = verb;
    while (call?.qualifier === ")") call = callOf(call.file, call.operand);
    return CHAIN_START.exec(call?.name ?? "")?.[0];
  }

  return (call) => {
    if (!VERBS.has(call.name)) return SURROUNDINGS.test(call.name) ? false : undefined;
    // `Receive(Equal(1))` fails in the words of either.
    const outer = callOf(call.file, call.arguments[0]);
    const inner = outer?.name === "Receive" ? callOf(call.file, outer.arguments[0]) : undefined;
    const matchers = [outer?.name ?? "", ...(inner ? [inner.name] : [])];
    if (poller && (chainStartOf(call) ?? poller) !== poller) return false;
    if (matchers.some((matcher) => failed.includes(matcher))) return true;
    return matchers.every((matcher) => MATCHERS.has(matcher)) ? false : undefined;
  };
}
