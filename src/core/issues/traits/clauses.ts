// A message as the clauses that its author wrote, without the values that were printed into them.
//
//   starting receiver: listen udp 127.0.0.1:43783: address already in use
//   └── wrapping ───┘  └─────── wrapping ───────┘  └─────── final ──────┘
import { maskVolatile } from "../../identity/volatile";
import { isErrorWord, isFiller, splitWords } from "../../identity/words";

export interface Clause {
  words: string[];
  /** The last of its line: in a wrapped Go error, the error itself. */
  final: boolean;
}

export interface Wording {
  clauses: Clause[];
  /** Every word in order, for finding the message quoted in a sentence. */
  sequence: string[];
  /** Gomega's, such as `to have length`. */
  matcher?: string;
  /** The error was worded by Go or by a well-known library, so that any test may meet it. */
  borrowed: boolean;
  /** It ends in an error that the test was given, and only wrapped. */
  isPassedOn: boolean;
}

const SCANNED_LINES = 2000;
const PROSE_LINES = 12;
const LINE_LENGTH = 800;

const STARTS_DIFF = /^\s*(?:Diff:\s*$|--- |@@ |[-+][\s\u00a0]|[AB]: )|\(-\w+,? \+\w+\)|[{[(]\s*$/;
const INSIDE_DIFF = /^(?:$|[\s+@})\]-]|[AB]: )/;
const ENDS_PROSE = /^\s*\[?[gG]oroutine \d/;
/** Dumps, quoted names, paths and the like. They differ between occurrences more often than prose does. */
const VALUE = new RegExp(
  [
    String.raw`\{[^{}]*\}|(?<!^)\[[^[\]]*\]|<[^<>]*>`,
    String.raw`\\?"[^\s"]*"|'[^\s']*'`,
    String.raw`(?<![^\s=(])[^\s/=(]*\/\S*[^\s:]`,
    String.raw`(?<![\w.])[\w.]+@[\w.-]+`,
    String.raw`(?<=\w=)[^\s"]+`,
    // The later parts of a name, such as `web-aloek` or `tok_hQpwZe`, may be random.
    String.raw`(?<=\w[-.])[a-z]{2,}\b(?!\()|(?<=\b[a-z]{2,5}[-_])[A-Za-z]{6,}\b`,
    String.raw`(?<=(?:\b(?:got|actual|was|obtained)|  ?=) ?:? )[\w-]+(?=$|[,;)])`,
    String.raw`(?<=[a-z,] )[A-Z][a-z]+\b(?![.:(])`,
  ].join("|"),
  "g",
);
/**
 * A quoted phrase, or parentheses at a line's end. Every quotation must match, or a closing quote would seem to open
 * one.
 */
const PHRASE = /"(?:[^"\\]|\\.)*"| \([^()]*\)$/g;
/** Words that introduce a wanted text or an error. The phrase after them is kept, and not masked as data. */
const OWN_PHRASE = /\b(?:want(?:ed)?|expected|contains?|err(?:or)?|desc|msg)\W{0,3}$/i;
const WAITS = ["timeout", "timed out", "deadline exceeded", "never satisfied"];
const WAITED = new RegExp(WAITS.map((phrase) => ` ${splitWords(phrase).join(" ")} `).join("|"));
/** What Windows says for the errors of the other systems. */
const WINDOWS_ERRORS: [RegExp, string][] = [
  [
    /connectex: No connection could be made because the target machine actively refused it/,
    "connect: connection refused",
  ],
  [/wsa\w{4}: An existing connection was forcibly closed by the remote host/, "connection reset by peer"],
  [/Only one usage of each socket address \S+ address\/port\) is normally permitted/, "address already in use"],
];
const GOMEGA_ACTUAL = /^(Expected\n +<[^\n*>]{1,200}>: )([^\n{[]{1,200})$/m;
const GOMEGA_MATCHER = /^(?:not )?to [a-z]+(?: (?:length|key|true|false|nil|empty|substring|element))?/m;
/** What Gomega puts before a failure, and testify before the test's own note. */
const PREAMBLE = /^The function passed to \w+ .*\n|^Messages:\s+/gm;
const LIBRARY_ERROR =
  /(?:^|\s)(?:sql|driver|pq|pgx|sqlite3?|redis|nats|kafka|etcdserver|mvcc|grpc|rpc error|transport|http2?|tls|x509|json|yaml|proto|websocket|bufio|io|os|exec|signal): |SQLSTATE|invalid character '|end of JSON input|database (?:table )?is locked|Error response from daemon/;
/** testify's `NoError` without a message, and Gomega's `Succeed` and `HaveOccurred`. */
const ERROR_ONLY = /^(?:Received unexpected error|Unexpected error|Expected success, but got an error):\n/;
const TEST_NAME = /\bTest[A-Z_]\w*/g;

export function wordingOf(message: string): Wording {
  const lines = proseLines(message.replace(PREAMBLE, "").replace(GOMEGA_ACTUAL, "$1{$2}")).map(normalised);
  const takePhrases = (line: string): string =>
    line.replace(PHRASE, (phrase, at: number) =>
      isData(phrase, line, at) ? "#" : phrase.replace(/^ \((.*)\)$/, ": $1"),
    );
  const takeValues = (text: string): string => text.replace(VALUE, "#");
  // Twice, for a value that holds another.
  const clauses = lines.flatMap((line) => clausesOf(takeValues(takeValues(takePhrases(line)))));
  const matcher = /^Expected$/m.test(message) ? GOMEGA_MATCHER.exec(message)?.[0] : undefined;
  const borrowed = lines.some((line) => LIBRARY_ERROR.test(line));
  return {
    clauses,
    sequence: lines.flatMap(splitWords),
    matcher,
    borrowed,
    isPassedOn: ERROR_ONLY.test(message) || clauses.some(isWrappedError),
  };
}

export function proseWords({ clauses }: Pick<Wording, "clauses">): string[] {
  return clauses.flatMap(({ words }) => words);
}

/** Whether it says that something did not happen in time. */
export function isWait(wording: Pick<Wording, "clauses">): boolean {
  return WAITED.test(` ${proseWords(wording).join(" ")} `);
}

function isWrappedError({ words, final }: Clause, at: number, clauses: Clause[]): boolean {
  return final && clauses[at - 1]?.final === false && !words.every(isFiller);
}

/** A title, a query or some output, as opposed to a logger's message, a wanted text or an error. */
function isData(phrase: string, line: string, at: number): boolean {
  const isLogged = at === 0 && /^(?:$| [\w.]+=)/.test(line.slice(phrase.length));
  const words = splitWords(phrase);
  // Error words make up a third or more of the errors that Go and the systems print.
  const isError = words.filter(isErrorWord).length * 3 >= words.length || /(?:^"|^ \(\w+ ).*: /.test(phrase);
  return !isLogged && !isError && !OWN_PHRASE.test(line.slice(Math.max(0, at - 12), at));
}

function normalised(line: string): string {
  const portable = WINDOWS_ERRORS.reduce(
    (text, [error, usual]) => text.replace(error, usual),
    line.slice(0, LINE_LENGTH),
  );
  return maskVolatile(portable).replace(TEST_NAME, "#");
}

/** Leaves out diffs and dumps of many lines: their changed fields are weighed on their own. */
function proseLines(message: string): string[] {
  const prose: string[] = [];
  let inDiff = false;
  for (const line of message.split("\n", SCANNED_LINES)) {
    if (ENDS_PROSE.test(line) || prose.length === PROSE_LINES) break;
    if (inDiff && INSIDE_DIFF.test(line)) continue;
    inDiff = STARTS_DIFF.test(line);
    const isDiffLine = inDiff && prose.length > 0 && /^\s*(?:[-+@]|[AB]: |Diff:)/.test(line);
    if (line.trim() && !isDiffLine) prose.push(line);
  }
  return prose;
}

function clausesOf(line: string): Clause[] {
  const clauses = line
    .split(/[:;] |" \w+="| "(?=[^"]*"$)|\\n/)
    .map((text) => [...new Set(splitWords(text))])
    .filter((words) => words.length > 0);
  return clauses.map((words, at) => ({ words, final: at === clauses.length - 1 }));
}
