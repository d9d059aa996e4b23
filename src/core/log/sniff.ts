// Unanchored, since any wrapper may stand before them. Each is something that only a tool prints.
const SIGNS = [
  /=== (?:RUN|PAUSE|CONT|NAME)\s+(?:Test|Example|Fuzz|Benchmark)/,
  /--- (?:FAIL|PASS|SKIP): (?:Test|Example|Fuzz|Benchmark)/,
  /\b(?:ok|FAIL)[ \t]{1,12}[\w.~/-]{1,300}[ \t]{1,12}(?:\d+\.\d{3}s|\(cached\)|\[(?:build|setup) failed\])/,
  /\t\[no test files\]/,
  /"Action":"(?:start|run|output|build-output)","(?:Package|Test|Output)":/,
  /WARNING: DATA RACE/,
  /panic: test timed out after \d/,
  /\bgoroutine \d+ (?:gp=[^[\n]{1,80})?\[[a-zA-Z][^\]\n]{0,200}\](?: \{[^\n]{0,200}\})?:/,
  /Running Suite: |[•+] (?:\[FAILED\]|Failure) \[\d/,
  /=== FAIL: \S{1,300} Test|\bDONE \d+ tests?\b/,
  /\b(?:FAIL|PANIC): \S{1,200}\.go:\d+: \w+\.\w+/,
  /\b[IWEF]\d{4} \d\d:\d\d:\d\d\.\d{6} {1,8}\d+ [\w.-]{1,100}\.go:\d+\] /,
  /\bTASK \[[^\n]{1,300}\] \*{3}/,
  /##teamcity\[test(?:Started|Failed) /,
  /<testcase [^>]{0,400}name="Test|<property name="go\.version"/,
];

/** Whether the start of a document is output that the reader understands. */
export function looksLikeTestLog(head: string): boolean {
  const text = head.replace(/\x1b\[[\d;]{0,40}m/g, "");
  return SIGNS.some((sign) => sign.test(text));
}
