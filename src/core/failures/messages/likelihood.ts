// How one message of a test reads by itself. `t.Log` and `t.Error` print alike, so only form and words can tell.
import { looksLogged } from "../formats/loggers";
import { hasLibraryForm } from "./libraries";
import type { TestMessage } from "./messages";

/** From the least like a failure to the most. */
export enum Reading {
  /** A logger's line that the test passed on. */
  Relayed,
  RelayedError,
  Progress,
  /** It says that nothing is wrong yet: a warning, a retry, an error that was wanted. */
  Harmless,
  /** It states a setting, a figure or a step taken, and nothing against it. */
  Remark,
  Neutral,
  /** It has a word that failures and remarks both use. */
  Doubtful,
  /** It names trouble. */
  Likely,
  /** It compares two values, or gives up. */
  Clear,
  /** An assertion library printed it. */
  Certain,
}

/** Any of the space-separated alternatives, as whole words. `_` stands for a space. */
function anyOf(alternatives: string): string {
  return `\\b(?:${alternatives.trim().split(/\s+/).join("|").replaceAll("_", " ")})(?![\\w-])`;
}

const pattern = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "i");

const GOT = anyOf("got get have actual received obtained found saw was");
const WANT = anyOf("want(?:ed|s|err)? expect(?:ed|ing|s)? exp");
const COMPARISON = pattern(
  `${GOT}[^]*${WANT}`,
  `${WANT}[^]*(?:${GOT}|\\bbut\\b)`,
  `(?:[,;:\\d"'\\])}] |\\n\\s*)${WANT}`,
  String.raw`^(?:\S+ )?(?:expect(?:ed)?|want(?:ed)?)\b|-(?:want|got|expected|actual)\b| != |\n\s*A: `,
  anyOf(
    "diff(?=:) unexpected(?:ly)? mismatch(?:ed)? not_equal differs? (?:does|did|do)(?:_not|n't)_(?:match|equal) instead_of",
  ),
  anyOf("should(?:_not|n't)?_have_(?:been|\\w+ed) should\\b.*\\b(?:but|got)"),
);
/** A test may log what it is about to compare. */
const ONE_SIDE = /^(?:want(?:ed)?:?|expect(?:ed|ing)(?: \w+){0,2}:) (?:\S+|[[{][^\]}\n]*[\]}])$/i;
const GAVE_UP = pattern(
  anyOf("timed_?out time_?out_(?:hit|reached|expired|when|while|waiting|after|before) never g(?:ave|iving)_up"),
  anyOf("after_\\d+_(?:attempts|retries|tries)"),
  String.raw`^time ?out\b(?! ?(?:of|is|[=:]) ?\d)`,
);
const TROUBLE = pattern(
  anyOf(`fail(?:ed|ure|s)? err(?:or)? fatal cannot can't could(?:_not|n't) unable wrong incorrect(?:ly)? invalid bad missing
    bogus illegal malformed refused denied broken corrupt(?:ed)? stuck hung leaked lost panic(?:ked)? EOF exceed(?:s|ed)
    canceled i/o_timeout reset_by_peer duplicate twice no_such
    too_(?:many|few|long|short|slow|high|low|large|small|early|late|soon|quickly)
    (?:did|does|do|was|is|are|were|has|have|should|must)(?:_not|n't) not_(?:found|\\w+ed|\\d+)`),
);
const DOUBT = pattern(
  anyOf(`not no without should(?:n't)? must expected still already instead extra only but time_?out unreachable unknown
    unhealthy diverged dropped missed stalled stale deadlock(?:ed)? violated inconsistent out_of_order prematurely`),
);
/** `doing something: the error`, which is how most `t.Fatalf` calls read. */
const WRAPPED_ERROR = /^[^:]{1,80}: [a-zA-Z][^:]*(?: [a-z]|: )/;
const HARMLESS = pattern(
  String.raw`^\W{0,3}(?:warn(?:ing)?|note|info|debug|dbg|skip(?:ping)?|PASS|ok)\b|^(?:attempt|try|retry|poll) #?\d`,
  String.raw`\((?:expected|attempt \d|retry \d|may be ok)|\berr(?:or)?[=:] ?<nil>$|[,;] (?:waiting|using|sleeping)\b`,
  anyOf(`will_(?:be_)?(?:re)?tr(?:y|ied) retrying (?:was|were)_retried trying_again try_again_in continuing falling_back
    ignoring (?<=^|[(,;:-]_?|be_|errors?_)ignored (?:may|will)_be_skipped non-fatal acceptable tolerat(?:ed|ing)
    (?:this|which|that)_is_(?:expected|fine|ok|normal) as_(?:expected|planned|intended|it_should)
    on_purpose deliberately intentionally (?<!(?:not|n't|to)\\b.{0,40})(?:successfully|correctly)
    (?:got|received|saw|returned)_(?:the_|an_)?expected_(?:error|err|failure|panic)`),
  String.raw`^(?:no|0|without) (?:errors?|failures?)\b|^(?:got|received|saw) (?:the |an )?expected\b`,
);
const SUCCESS = pattern(
  anyOf("succeeded successful(?:ly)? recovered (?:re)?connected is_(?:now_)?(?:ready|up|healthy)"),
);
/** How a poll speaks. One that has given up may quote its last words. */
const NOT_YET = pattern(anyOf("yet so_far (?:still|keep)_(?:waiting|polling)"));
/** In `Delete returned early`, the first word is a method and no instruction. */
const METHOD_DID = anyOf("returned succeeded blocked hung panicked left did does was never");
const PROGRESS = pattern(
  String.raw`^(?!missing|nothing|something|string)[a-z]+ing\b[^:]*$|^[=*#>-]{2}|\.\.\.$|^should\b(?! not| have)[^:]*$`,
  `^${anyOf(`step test_case case scenario given when then check verify ensure make_sure wait create start stop restart
    add remove delete run inject kill started stopped created deleted finished done`)} (?!${METHOD_DID})[^:]*$`,
);
/** What follows is a case's name, or advice to the reader. */
const CAPTION = pattern(
  String.raw`^(?:running )?(?:test ?case|scenario|subtest)(?: #?\d+)?: [^:]*$|^(?:clean-?up|teardown): [a-z]+ing [^:]*$`,
  `^hint:|^${anyOf("to_(?:reproduce|re-?run|debug) this_test_(?:takes|needs|requires|may|can|is)")}`,
);
/** `0 failed`, `errors=0`, `error injection`: a word for trouble that reports none. */
const NO_TROUBLE = new RegExp(
  pattern(
    String.raw`(?<=^|[,;(] ?|with )0 (?:[a-z]+ )?(?:failed|failures|errors|lost|missing)\b`,
    String.raw`\b(?:err(?:ors?)?|fail(?:ed|ures)|lost|missing)(?:=|: )(?:0|none|nil|<nil>|false)(?=$|[ ,;)])`,
    anyOf("(?:error|failure)_injection"),
  ),
  "gi",
);
const STEP_TAKEN = anyOf(`ok started stopped exited terminated shut_down (?:dis)?connected finished completed? succeeded
  done passed removed deleted`);
const REMARK = pattern(
  // `final size: 1`, `state=leader term=4`, `retries: 2, conflicts: 1`, `iteration 7`
  String.raw`^[\w-]{1,30}(?: [\w-]{1,30}){0,2}: ?(?:[-\d"[][^a-z]*[a-zµ]{0,2}|\S*)$`,
  String.raw`^(?:[\w -]{1,40}:? )?[\w.]+=\S+(?: [\w.]+=\S+)*$`,
  String.raw`^(?:[\w -]{1,30}: \d[\w.]{0,20}(?:, |$)){2,}$|^[a-z]+ #?\d+(?:/\d+)?$`,
  String.raw`^(?:[\w ]{0,30} )?(?:summary|stats|statistics|totals?|profile|seed)(?::| is| \d)|^goroutine \d+ \[`,
  String.raw`\b(?:finished|completed|done) in \d[\w.µ]*$|\blistening (?:on|at)\b`,
  `^(?!.*${anyOf("before after while without to")}).*${STEP_TAKEN}\\.?$`,
  `^${anyOf("wrote saved sent removed restarted computed tested (?:test_)?took elapsed")}`,
);
/** What a test says once it knows that it has failed. */
const POSTSCRIPT =
  /^(?:the )?(?:sub)?tests? (?:has |have )?failed(?:[,;.] [a-z]+ing\b|\.?$)|^\d+ (?:of \d+ )?(?:sub)?(?:test|step|case)s? failed\.?$/i;
const SETBACK = /, (?:want|expected|got)\b|\b(?:but|failed|timed out)\b/;
const TEARDOWN = pattern(
  anyOf("clean(?:ing|ed)?_?up tear(?:ing)?_?down shutting_down stopp(?:ing|ed) closing post-mortem"),
  anyOf("(?:collecting|dumping|gathering|printing|saving)_.{0,40}(?:logs|diagnostics|events|artifacts|state)"),
);
/** What follows such a line is another program's text. */
const DUMP_HEADING = /\b(?:logs?|output|stdout|stderr|dump|events)\b[^:\n]{0,60}:? ?$/i;
const QUOTES_OUTPUT = /^(?:(?:server|client|container|pod|process|command|cmd) )?(?:(?:error )?logs?|stdout|stderr):/i;
/** How a test words a failure of its own, unlike an error that it merely notes. */
const OWN_FAILURE =
  /^(?:failed|unable|could(?: not|n't)|can(?:not|'t)|error [a-z]+ing|wrong|incorrect|bad|invalid|missing)\b/i;
const RELAYED = /^(?:\S{1,20} )?[\w/.-]{1,200}\.go:\d+:? /;
/** Long dumps are searched only at their ends. */
const SEARCHED = 350;

export function givesUp({ text }: TestMessage): boolean {
  const headline = headlineOf(text);
  return GAVE_UP.test(headline) || headline.includes("deadline exceeded");
}

/** With `t.Helper`, a helper's assertion has its caller's place, so what other files say is mostly narration. */
export function isFromHelper({ location }: TestMessage): boolean {
  return location !== undefined && !location.file.endsWith("_test.go");
}

export function readingOf(message: TestMessage): Reading {
  const { text, location, certainty } = message;
  const ends = text.length > 2 * SEARCHED ? `${text.slice(0, SEARCHED)} ${text.slice(-SEARCHED)}` : text;
  if (certainty || hasLibraryForm(ends)) return Reading.Certain;
  const headline = headlineOf(text);
  const file = location?.file ?? "";
  const inHelper = isFromHelper(message);
  if (looksLogged(headline) || (inHelper && /log[^/]*$/i.test(file) && file !== "logic.go")) {
    return /\b(?:ERROR|FATAL)\b/.test(headline) ? Reading.RelayedError : Reading.Relayed;
  }
  const ownWords = headline.replace(/"[^"]*"|\{.*/g, '""').replace(NO_TROUBLE, "n=0");
  if (isHarmless(ownWords)) return Reading.Harmless;
  const narrates = PROGRESS.test(ownWords) || CAPTION.test(ownWords);
  if (text.trim() === headline && narrates && !SETBACK.test(ownWords)) return Reading.Progress;
  const introduces = text.trim() !== headline || /[:=-]$/.test(headline);
  if (introduces && DUMP_HEADING.test(ownWords) && !TROUBLE.test(ownWords) && !COMPARISON.test(ownWords)) {
    return /^\s*(?:want|expected)\b.{0,30}:/im.test(ends) ? Reading.Clear : Reading.Progress;
  }
  if (ONE_SIDE.test(text)) return Reading.Doubtful;
  const compares = COMPARISON.test(ends) || (text.length > ends.length && comparesFarApart(text));
  const reading = compares || GAVE_UP.test(ownWords) ? Reading.Clear : readingOfWords(headline, ownWords);
  return inHelper && RELAYED.test(headline) ? Math.min(reading, Reading.Doubtful) : reading;
}

function isHarmless(ownWords: string): boolean {
  if (/\bg(?:ave|iving) up\b/i.test(ownWords)) return false;
  const lead = ownWords.split(":", 1)[0] ?? "";
  const hasGivenUp = GAVE_UP.test(lead) || (/\bfailed\b/i.test(lead) && !NOT_YET.test(lead));
  return HARMLESS.test(ownWords) || (NOT_YET.test(ownWords) && !hasGivenUp);
}

export function tellsOfTeardown({ text }: TestMessage): boolean {
  return inTeardown(headlineOf(text));
}

function inTeardown(words: string): boolean {
  return TEARDOWN.test(words.split(":", 1)[0] ?? "");
}

export function ownsFailure({ text }: TestMessage): boolean {
  return OWN_FAILURE.test(text);
}

/** Whether it says that what was tried has worked. */
export function tellsOfSuccess({ text }: TestMessage): boolean {
  const headline = headlineOf(text);
  return SUCCESS.test(headline) && !DOUBT.test(headline) && !TROUBLE.test(headline);
}

function readingOfWords(headline: string, ownWords: string): Reading {
  if (QUOTES_OUTPUT.test(ownWords) || POSTSCRIPT.test(ownWords)) return Reading.Remark;
  if (TROUBLE.test(ownWords)) return inTeardown(ownWords) ? Reading.Remark : Reading.Likely;
  if (inTeardown(ownWords) && !WRAPPED_ERROR.test(headline)) return Reading.Progress;
  if (DOUBT.test(headline)) return Reading.Doubtful;
  if (REMARK.test(ownWords)) return Reading.Remark;
  return WRAPPED_ERROR.test(headline) ? Reading.Doubtful : Reading.Neutral;
}

function headlineOf(text: string): string {
  return (text.slice(0, 2 * SEARCHED).split("\n", 1)[0] ?? "").trim();
}

function comparesFarApart(text: string): boolean {
  return /\b(?:got|actual|have)\b/i.test(text) && /\b(?:want|expected)\b/i.test(text);
}
