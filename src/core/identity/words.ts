// The words that any failure's message may have. A small tracker cannot show which those are, so they are listed.
import { maskVolatile } from "./volatile";

/** What assertion libraries, and assertions written by hand, say about any failure. */
const ASSERTION = `actual assert assertion bool byte cap check code desc diff differ element equal equivalent err error
  exp expect expectation fail failure fatal get go got int item len length list map match matcher message mismatch msg
  obtain occur ok receive result return rpc should status string struct succeed success test type unable unexpected
  value want statuserror errstatus errorstring wraperror reason metadata fmt flake flaky difference allowed max between extra
  listA listB chain target method mock know what you testing need make abort due numerically substring consist function
  wrong incorrect bad number`;

const GRAMMAR = `a about again also an and any are as at be because been being but by can could did do does during each
  for from had has have if in instead into is it its must of on or other out over so some than that the their then there
  these they this to under until up was we were when where which while will with within would`;

/** Common words that still change a sentence's meaning. */
const QUALIFIERS = `after all already before cannot condition consistently contain didn doesn don empty eventually false
  find found greater isn least less more most never nil no non none not once one only satisfy satisfied still too true
  two wasn without yet zero`;

/** Two sentences that differ in one of these were not printed by one format string. */
const REVERSING = new Set(
  splitWords("after before cannot closed didn doesn don fewer isn less more never no not open wasn without"),
);

/** The errors that every Go program meets. */
const COMMON_ERRORS = `address apply await bind broken call cancel cancelled change channel cleanup client close
  concurrent conflict connect connection context deadline deadlineexceeded denied dereference dial directory eof exceed
  exit file fulfill goroutine header http https index invalid kill latest listen memory modify modified network object
  open operation panic peer permission pipe please pointer post put range read recover refuse removeall request reset
  runtime send server signal such tcp tempdir time timeout try udp unavailable unknown unlinkat use version wait write your
  transport tls handshake space left device many currently handle rate limiter temporarily resource response host lookup
  access process used another exist unauthorized forbidden internal service`;

/** An error or an outcome in one word. Most are participles: `refused`, `locked`, `canceled`. */
const TROUBLE =
  /^(?:[a-z]{3,}ed|un[a-z]+able|Err[A-Z]\w*|EOF|nil|timeout|(?:not|already)(?:found|exists)|internal|unknown|invalid|missing|corrupt|broken|forbidden|conflict|busy|full|empty|stale|stuck|lost|reset)$/i;

/** These scripts put no spaces between words, so what looks like one word is a sentence. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u;
const ERRNO =
  /^E(?:ACCES|ADDR\w+|AGAIN|BADF|BUSY|CONN\w+|EXIST|INTR|INVAL|IO|MFILE|NO(?:ENT|MEM|SPC|TEMPTY)|PERM|PIPE|TIMEDOUT)$/;

/** The weights of common words, where a rare word weighs 1. A list that says more about what went wrong weighs more. */
const STOCK_WEIGHTS = new Map([
  ...weighed(ASSERTION, 0.1),
  ...weighed(GRAMMAR, 0.2),
  ...weighed(QUALIFIERS, 0.5),
  ...weighed(COMMON_ERRORS, 0.4),
]);

const ERROR_WORDS = new Set(splitWords(COMMON_ERRORS));
const FILLER = new Set(splitWords(`${ASSERTION} ${GRAMMAR} ${QUALIFIERS} time`));

/** The masked text's words, in lower case and without their endings. */
export function wordsOf(text: string): string[] {
  return splitWords(maskVolatile(text));
}

export function splitWords(masked: string): string[] {
  return (
    masked
      .normalize()
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? []
  ).map(stem);
}

export function isStock(word: string): boolean {
  return STOCK_WEIGHTS.has(word);
}

/** Whether a word says nothing about what went wrong. */
export function isFiller(word: string): boolean {
  return FILLER.has(word);
}

export function isErrorWord(word: string): boolean {
  return ERROR_WORDS.has(word);
}

/** Whether a word may be a name that was printed into a message. An error word or a negation cannot be. */
export function mayBeName(word: string): boolean {
  return !TROUBLE.test(word) && !ERRNO.test(word) && !UNSPACED.test(word) && !splitWords(word).some(isReversing);
}

export function tellsOfTrouble(text: string): boolean {
  return text.split(/\W+/).some((word) => !mayBeName(word) || /^(?:errors?|mismatch|wrong|bad)$/.test(word));
}

export function isReversing(word: string): boolean {
  return REVERSING.has(word);
}

/** How much a common word says, where the rarest word says 1. */
export function stockWeight(word: string): number | undefined {
  return STOCK_WEIGHTS.get(word);
}

function weighed(words: string, weight: number): [string, number][] {
  return splitWords(words).map((word) => [word, weight]);
}

/** Just enough to let a title's "leaks" meet a log's "leaked". */
function stem(word: string): string {
  const ending = ["ing", "ed", "es", "e", "s"].find((end) => word.endsWith(end) && word.length - end.length >= 3);
  const root = ending && !/(?:ss|eed)$/.test(word) ? word.slice(0, -ending.length) : word;
  // "stopped" and "occurred" double a letter.
  return root.length > 3 && /([glmnprt])\1$/.test(root) ? root.slice(0, -1) : root;
}
