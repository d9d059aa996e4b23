// How much a message reads like a failure, for when the source cannot be asked. Measure any change to these
// lists with `bench/guess.ts`: longer ones have done worse on real tests.
import { looksLogged, readWarning } from "../formats/loggers";
import { hasLibraryForm } from "./libraries";
import type { TestMessage } from "./messages";

/** From the least like a failure to the most. */
export enum Reading {
  /** A logger's line that the test passed on. */
  Relayed,
  /** It narrates a step, or says that nothing is wrong yet. */
  Progress,
  /** It gives figures, or quotes another program. */
  Remark,
  Neutral,
  /** It names trouble. */
  Likely,
  /** It compares two values, or gives up. */
  Clear,
  /** An assertion library printed it. */
  Certain,
}

const COMPARES =
  /\b(?:want(?:ed)?|expect(?:ed|ing)?|unexpected(?:ly)?|mismatch|instead of|should have)\b| != |\n\s*A: /i;
const GAVE_UP = /\b(?:timed ?out|time ?out (?:\w+ing|when|while|after)|never)\b/i;
const TROUBLE =
  /\b(?:fail(?:ed|ure)?|err(?:or)?|cannot|unable|wrong|incorrect|invalid|bad|missing|too|no|not|should|exceeded|refused|timeout|EOF)\b|n't\b/i;
/** A note, or trouble after which the test goes on: `dial failed, using the fake`. */
const HARMLESS =
  /^\W{0,3}(?:warn(?:ing)?|note|info|debug|dbg|skip(?:ping)?)\b|\b(?:retrying|will retry|ignoring|(?<!failed.*)yet|as expected|is expected|got (?:the )?expected)\b|[,;] (?!expect|want|miss|giv|noth)[a-z]+ing\b|\berr(?:or)?[=:] ?<nil>$/i;
const NARRATES = /^(?!missing)[a-z]+ing\b[^:]*$|^[=*#>-]{2}|\.\.\.$/i;
/** Said after the failure, and so it may name trouble too. */
const AFTERMATH = /^[^:]*\b(?:clean(?:ing)? ?up|tear(?:ing)? ?down|collecting|dumping|to reproduce)\b/i;
/** `size: 3`, `hits=2 errors=0`, or the heading of another program's output. */
const REMARK = /^[\w -]{1,40}[:=] ?\d\S*(?:,? \w+[:=] ?\d\S*)*$|^[\w ]{0,30}\b(?:logs?|stdout|stderr|stats|summary):/i;
/** Long dumps are searched only at their ends. */
const SEARCHED = 350;

export function readingOf(message: TestMessage): Reading {
  const { text, location, certainty } = message;
  const ends = text.length > 2 * SEARCHED ? `${text.slice(0, SEARCHED)} ${text.slice(-SEARCHED)}` : text;
  if (certainty || hasLibraryForm(ends)) return Reading.Certain;
  const first = firstLineOf(text);
  const inLogger = isFromHelper(message) && /log(?!ic)[^/]*$/i.test(location?.file ?? "");
  // Some loggers fail the test on an error, so that is the likeliest of their lines.
  if (inLogger || looksLogged(first)) return readWarning(first)?.level === "error" ? Reading.Progress : Reading.Relayed;
  // What is quoted or dumped is not the test's own wording.
  const words = first.replace(/"[^"]*"|\{.*/g, '""');
  if (HARMLESS.test(words) && !GAVE_UP.test(words)) return Reading.Progress;
  if (NARRATES.test(words) && !words.includes(",") && text.trim() === first) return Reading.Progress;
  if (AFTERMATH.test(words)) return Reading.Progress;
  if (REMARK.test(words) && !COMPARES.test(words) && !/\n\s*want/i.test(ends)) return Reading.Remark;
  if (COMPARES.test(ends) || GAVE_UP.test(words)) return Reading.Clear;
  return TROUBLE.test(words) ? Reading.Likely : Reading.Neutral;
}

export function givesUp({ text }: TestMessage): boolean {
  const first = firstLineOf(text);
  return GAVE_UP.test(first) || first.includes("deadline exceeded");
}

/** With `t.Helper`, a helper's assertion has its caller's place, so what other files say is mostly narration. */
export function isFromHelper({ location }: TestMessage): boolean {
  return location !== undefined && !location.file.endsWith("_test.go");
}

function firstLineOf(text: string): string {
  return (text.slice(0, 2 * SEARCHED).split("\n", 1)[0] ?? "").trim();
}
