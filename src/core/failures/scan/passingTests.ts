// Most of a long log is tests that pass. One search steps over such a test whole, where nothing in it can matter.
// What it does not match is read line by line, with the same result.

const REST = String.raw`[^\r\n]*\r?\n`;
const LOGGED = String.raw`[IWE]\d{4} \d\d:\d\d:\d\d\.\d{6} |\{"(?:level|ts|time)":|\d{4}/\d\d/\d\d |time=|level=`;
const DURATION = String.raw` \(\d+\.\d+s\)\r?\n`;
const PASS = /--- PASS: (\S+) \(\d+\.\d+s\)\r?$/;
const MAX_PATTERNS = 50;

function patternFor(prefix: string): RegExp {
  const message = String.raw` {4}[\w.-]+\.go:\d+: ${REST}(?:${prefix} {8}(?!--- )${REST}){0,500}`;
  const subtest = String.raw`=== RUN   \1/[\w/#.-]+\r?\n`;
  return new RegExp(
    String.raw`${prefix}=== RUN   (Test\w*)\r?\n(?:${prefix}(?:(?:${LOGGED})${REST}|${message}|${subtest})){0,2000}` +
      String.raw`${prefix}--- PASS: \1${DURATION}(?:${prefix} {4,40}--- PASS: \1/\S+${DURATION}){0,2000}` +
      `(?=${prefix}=== RUN   )`,
    "y",
  );
}

export class PassingTests {
  private readonly patterns = new Map<string, RegExp>();

  /** Where the passing tests that begin at `start` end. `prefix` is the pattern of each line's wrappers. */
  endOf(text: string, start: number, prefix: string): number {
    let pattern = this.patterns.get(prefix);
    if (!pattern) {
      if (this.patterns.size >= MAX_PATTERNS) return start;
      pattern = patternFor(prefix);
      this.patterns.set(prefix, pattern);
    }
    let end = start;
    for (pattern.lastIndex = start; pattern.test(text); ) end = pattern.lastIndex;
    return end;
  }
}

/** The results in text that was stepped over, whose first line is `logLine`. */
export function passesIn(text: string, logLine: number): { test: string; logLine: number }[] {
  return text.split("\n").flatMap((line, index) => {
    const test = line.includes("--- PASS: ") && !line.includes(".go:") ? PASS.exec(line)?.[1] : undefined;
    return test ? [{ test, logLine: logLine + index }] : [];
  });
}
