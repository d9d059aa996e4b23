import { maskVolatile } from "./mask";

/**
 * The vocabulary of English, of assertion libraries and of the errors that every Go program meets. A small tracker
 * cannot show that these words are common, and a message made only of them singles nothing out.
 */
const STOCK = new Set(
  `a about after again all already also an and any are as at be because been before being but by can cannot could did
  do does doesn didn don during each for from had has have if in instead into is isn it its more must never no none not
  of on once one only or other out over should so some still than that the their then there these they this to too two
  under until up was wasn we were when where which while will with within without would yet
  actual assert assertion bool byte cap check code condition contain desc diff differ element empty equal equivalent err
  error eventually consistently exp expect expectation fail failure false fatal find found get go got greater int item
  least len length less list map match matcher message mismatch most msg nil non obtain occur ok receive result return
  satisfy satisfied status string struct succeed success test time true type unable unexpected value want zero
  address apply bind broken call cancel canceled cancelled change channel close concurrent conflict connect connection
  context deadline deadlineexceeded dereference dial directory eof exceed exit file fulfill goroutine header await client
  http https index invalid kill latest listen memory modify modified network object operation panic peer pipe please
  pointer post put range read recover refuse request reset rpc runtime send server signal such tcp timeout try udp
  unavailable unknown use version wait write your tempdir removeall cleanup unlinkat statuserror errstatus errorstring
  wraperror reason metadata fmt flake flaky`
    .split(/\s+/)
    .map(stem),
);

const MAX_TEXT = 20_000;

/** The masked text's words, in lower case and without their endings. */
export function wordsOf(text: string): string[] {
  return splitWords(maskVolatile(text.slice(0, MAX_TEXT)));
}

export function splitWords(masked: string): string[] {
  return (masked.toLowerCase().match(/\p{L}{2,}/gu) ?? []).map(stem);
}

export function isStock(word: string): boolean {
  return STOCK.has(word);
}

/** Just enough to let a title's "leaks" meet a log's "leaked". */
function stem(word: string): string {
  return word.length > 3 && word.length < 30 ? word.replace(/(?<=...)(?:ing|ed|es|e|(?<!s)s)$/, "") : word;
}
