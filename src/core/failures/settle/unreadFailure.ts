// The last line of defence for a form that no reader knows: a log that plainly holds a failure is never called clean.

const SIGNS = {
  testOrScript: /--- FAIL: [A-Z]\w*|=== FAIL: \S|\n[ \t]{0,8}FAIL: \S/,
  ginkgo: /\[FAIL(?:ED)?\] (?:Expected|Unexpected error|Timed out after|in \[|.{0,300}\[It\] )/,
  package: /\bFAIL(?:\\t|[ \t]{1,8})[\w.~/-]{1,300}(?:\\t|[ \t]{1,8})(?:\d+\.\d+s|\[(?:build|setup) failed)/,
  jsonEvent: /"Action\\?": ?\\?"fail/,
};
const FAILED = new RegExp(
  Object.values(SIGNS)
    .map(({ source }) => source)
    .join("|"),
);
/** A test binary's own last word. What it printed before, such as another test run's output, is no failure. */
const PASSED = /^\x16?PASS\r?$/m;
const OVERLAP = 400;

export class UnreadFailure {
  private sign: string | undefined;
  private passed = false;
  private tail = "";

  /** Takes the log's text as saved, in any pieces. */
  watch(piece: string): void {
    for (const text of [this.tail + piece.slice(0, OVERLAP), piece]) {
      if (!this.sign && (text.includes("FAIL") || text.includes('"fail'))) this.sign = FAILED.exec(text)?.[0];
      if (this.sign) this.passed ||= PASSED.test(text);
    }
    this.tail = (piece.length < OVERLAP ? this.tail + piece : piece).slice(-OVERLAP);
  }

  get note(): string | undefined {
    if (!this.sign || this.passed) return undefined;
    return "The log holds a FAIL in a form that cannot be read: its lines may be wrapped, quoted or cut. Use the raw log.";
  }
}
