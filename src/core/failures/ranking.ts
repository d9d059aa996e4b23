// `t.Log` and `t.Error` print alike, so the failing lines are told by their form, their words and their place.
import { looksLogged } from "./loggers";
import type { TestMessage } from "./messages";

/** The score from which a message reads as a failure by itself, and that from which it leaves little doubt. */
export const LIKELY = 3;
export const CLEAR = 6;
const CERTAIN = 20;

export const RACE_COMPLAINT = /^race detected during execution of (?:test|benchmark)/;
const FAILED_THROUGH_SUBTEST = /subtest may have called FailNow on a parent test/;

const LIBRARY_FORMS = [
  /^assertion failed: |^(?:comment:\n(?:.*\n){1,5})?error:\n {2}\S|^FAIL:\s|^test panicked: /,
  /^(?:.*\n){0,2}(?:Expected(?: error:| success, but.*)?|Unexpected error:)\n\s+</,
  /^(?:Timed out|Failed) after \d[\d.]*m?s\.|^TempDir RemoveAll cleanup|^(?:missing|aborting test due to missing) call\(s\)/,
  /^Unexpected call to |found unexpected goroutines|[Ll]eaked goroutine|appears to have leaked/,
];

const COMPARISONS = [
  /\b(?:got|have|actual|received|obtained|found|was|saw)\b[\s\S]*\b(?:want(?:ed|s)?|expect(?:ed|ing)?|exp)\b/i,
  /\b(?:want(?:ed)?|expect(?:ed|ing|s)?|exp)\b[\s\S]*\b(?:got|have|actual|received|obtained|found|saw|but|was)\b/i,
  /[,;:] want(?:ed)?\b|[,;] expected\b|-want\b|-got\b|-expected\b|^(?:\S+ )?expected\b|\bunexpected(?:ly)?\b|\bmismatch/i,
  /\bnot equal\b| != |\bdiffers?\b|\b(?:does|did|do)(?: not|n't) match\b|\n\s*A: |\bdiff:|\bshould(?: not|n't)? (?:have|be)\b/i,
];

const GAVE_UP =
  /\btimed? ?out\b|\bdeadline exceeded\b|\bnever\b|\bg(?:ave|iving) up\b|\bafter \d+ (?:attempts|retries|tries)/i;
const TROUBLE =
  /\b(?:fail(?:ed|ure|s)?|err(?:or)?|fatal|cannot|can't|could(?: not|n't)|unable|(?:did|does|was|is|were|has)(?: not|n't)|wrong|incorrect|invalid|bad|missing|expected|should|must|refused|denied|no such|not found|too (?:many|few|long|slow)|exceed(?:s|ed)|leaked|lost|already|still|instead|EOF|broken|panic(?:ked)?|cannot be|stuck|corrupt(?:ed)?|duplicate|twice|not)\b/i;
const HARMLESS =
  /^\W{0,3}(?:warn(?:ing)?|note|info|debug|skip(?:ping)?|PASS|ok)\b|\bwill (?:be )?(?:re)?tr(?:y|ied)\b|\bretrying\b|\btry(?:ing)? again in\b|\bignor(?:ing|ed)\b|\bas (?:expected|planned)\b|\b(?:got|received|saw) (?:the |an )?expected\b|\(expected\)|\bnon-fatal\b|\bcontinuing\b|\bfalling back\b|\byet\b|\bso far\b|\b(?:still|keep) (?:waiting|polling)\b|, waiting\b|\bsuccessfully\b|\b(?:no|0|without) (?:errors?|failures?)\b|\berr(?:or)?[=:] ?<nil>$|^(?:attempt|try|retry|poll) #?\d/i;
const PROGRESS =
  /^(?:[A-Za-z]+ing\b[^:]*$|(?:step|test case|case|scenario|given|when|then)\b[^:]*$|[=*#>-]{2})|\.\.\.$/i;
const TEARDOWN = /\b(?:clean(?:ing|ed)? ?up|tear(?:ing)? ?down|shutting down|stopp(?:ing|ed)|dumping|collecting)\b/i;
const RELAYED = /^(?:\S{1,20} )?[\w/.-]{1,200}\.go:\d+:? /;
/** `doing something: the error`, which is how most `t.Fatalf` calls read. */
const WRAPPED_ERROR = /^[^:]{1,80}: [a-zA-Z][^:]*(?: [a-z]|: )/;

function scoreOf(message: TestMessage): number {
  if (message.certainty) return CERTAIN;
  const text = message.text.length > 700 ? `${message.text.slice(0, 400)} ${message.text.slice(-300)}` : message.text;
  if (LIBRARY_FORMS.some((form) => form.test(text))) return CERTAIN;
  const first = text.split("\n", 1)[0]?.trim() ?? "";
  const file = message.location?.file ?? "";
  const logged = looksLogged(first) || (RELAYED.test(first) && !file.endsWith("_test.go"));

  let score = WRAPPED_ERROR.test(first) ? 1 : 0;
  if (COMPARISONS.some((form) => form.test(text)) || comparesFarApart(message.text)) score = CLEAR + 1;
  else if (GAVE_UP.test(first) && !/\btimeout(?: of|[=:])? ?\d|with (?:a )?timeout/i.test(first)) score = CLEAR;
  else if (TROUBLE.test(first)) score += LIKELY + (/\b(?:fail|err|fatal|cannot|could|unable)/i.test(first) ? 1 : 0);

  if (logged) return Math.min(score, LIKELY) - 6;
  if (HARMLESS.test(first.replace(/"[^"]*"|\{.*/g, "")) && !/\bg(?:ave|iving) up\b/i.test(first))
    return Math.min(score - 6, 0);
  if (PROGRESS.test(first) && first === text.trim() && !/, want\b|\bbut\b/.test(first)) score = Math.min(score - 2, 2);
  if (TEARDOWN.test(first) && score < CLEAR) score -= 2;
  return /log/i.test(file) && !file.endsWith("_test.go") ? score - 3 : score;
}

/** Two long dumps put `got` and `want` beyond the part that is searched. */
function comparesFarApart(text: string): boolean {
  return text.length > 700 && /\b(?:got|actual|have)\b/i.test(text) && /\b(?:want|expected)\b/i.test(text);
}

/** Sets the role of the failing messages, and returns them. None that scores below `least` is one. */
export function markFailures(messages: TestMessage[], least = Number.NEGATIVE_INFINITY): TestMessage[] {
  const said = messages.filter(({ text }) => !RACE_COMPLAINT.test(text) && !FAILED_THROUGH_SUBTEST.test(text));
  const marked = said.filter(({ certainty }) => certainty === "marked");
  const failing = marked.length > 0 ? marked : guess(said, least);
  for (const message of failing) message.role = "failure";
  return failing;
}

function guess(messages: TestMessage[], least: number): TestMessage[] {
  const siteOf = ({ location }: TestMessage): string => `${location?.file}:${location?.line}`;
  const counts = new Map<string, number>();
  for (const message of messages) counts.set(siteOf(message), (counts.get(siteOf(message)) ?? 0) + 1);

  // One line that speaks again and again before a timeout is the body of a poll.
  const gaveUpAt = messages.findLastIndex((message) => counts.get(siteOf(message)) === 1 && GAVE_UP.test(message.text));
  const scored = messages
    .map((message, index) => {
      const score = scoreOf(message);
      const polls = index < gaveUpAt && (counts.get(siteOf(message)) ?? 0) > 1 && score < CERTAIN;
      return { message, score: polls ? Math.min(score, 0) : score };
    })
    .filter(({ score }) => score >= least);

  const clear = scored.filter(({ score }) => score >= CLEAR);
  if (clear.length > 0) return clear.map(({ message }) => message);
  // Most tests stop at their failure, so later words count for more, and a line that spoke once for more still.
  const weightOf = ({ message, score }: (typeof scored)[number]): number =>
    (score >= LIKELY ? LIKELY + (score - LIKELY) / 4 : Math.min(score, 0) + Math.max(score, 0) / 4) +
    (message === messages.at(-1) ? 0.6 : 0) +
    (counts.get(siteOf(message)) === 1 ? 0.1 : 0);
  const best = scored.reduce<(typeof scored)[number] | undefined>(
    (most, next) => (most && weightOf(most) > weightOf(next) ? most : next),
    undefined,
  );
  if (!best) return [];
  const isLike = ({ message, score }: (typeof scored)[number]): boolean =>
    message === best.message || (score >= LIKELY && siteOf(message) === siteOf(best.message));
  return scored.filter(isLike).map(({ message }) => message);
}
