//   FAIL pool.TestFree (0.00s)
//   === Failed
//   === FAIL: pool TestFree (re-run 1) (0.00s)
//   DONE 7 tests, 1 failure in 0.8s
import type { Line } from "../../log/lines";
import { copyOf, isBlank } from "../../log/text";
import type { Format, Stream } from "../scan/stream";
import { collect } from "./collect";

const LIVE =
  /^(FAIL|PASS|SKIP) (?:(\S*?)\.)??((?:Test|Example|Fuzz|Benchmark)\S*)(?: \(re-run \d+\))? \((-?[\d.]+s|unknown)\)$/;
/** People drop the package, and an entry for a whole package has no test. */
const ENTRY =
  /^=== (FAIL|SKIP): (?:(?!Test[A-Z_])(\S+) |(?=Test[A-Z_]))(\S*)(?: ?\(re-run \d+\))? ?\(([\d.]+s|unknown)\)$/;
const SECTION = /^=== (Failed|Skipped|Errors)$/;
const PACKAGE =
  /^(?:(✖|✓|∅) {1,2}|(FAIL|PASS|EMPTY) (?:Package )?)([\w.][\w./~-]*)(?: \([\w.µ]+\))?(?: \(coverage: .*\))?$/;
const DONE = /^DONE (?:\d+ runs, )?\d+ tests?(.*) in \S+$/;

export const gotestsum: Format = {
  starts: "=FPSD✖",
  open: (stream) => ({
    read(spaced, line): boolean {
      const text = spaced.trimEnd();
      if (text.length > 2000) return false;
      return readSummary(stream, text, line) || readLive(stream, text, line);
    },
  }),
};

function readSummary(stream: Stream, text: string, line: Line): boolean {
  const { logLine } = line;
  const [, status, pkg = "", test, duration = ""] = ENTRY.exec(text) ?? [];
  const section = SECTION.exec(text)?.[1];
  const counts = DONE.exec(text)?.[1];
  if (!status && !section && counts === undefined) return false;
  stream.findings.sawTests = true;
  if (status) {
    stream.reportOn(pkg || undefined, true, logLine);
    if (test) stream.result(status, test, duration, line, 0).package = copyOf(pkg) || undefined;
    else if (status === "FAIL" && stream.report) stream.report.failed = true;
    if (status === "FAIL" && pkg) stream.findings.failedPackages.add(copyOf(pkg));
    return true;
  }
  stream.endProcess({ logLine });
  if (counts !== undefined) stream.run.onDone();
  if (counts && /failure|error/.test(counts)) stream.findings.raiseAlarm("assertion", text, logLine);
  if (section === "Errors") {
    const read = (lines: Line[]): void =>
      stream.builds.addErrors(
        undefined,
        lines.filter(({ text }) => !isBlank(text)),
      );
    // Errors under a `# pkg` header are left to `formats/build.ts`.
    collect(stream, line, (next) => !DONE.test(next.trimEnd()) && !next.startsWith("# "), read);
  }
  return true;
}

function readLive(stream: Stream, text: string, line: Line): boolean {
  const { findings, tests } = stream;
  const [, status, pkg = ".", test, duration = ""] = LIVE.exec(text) ?? [];
  if (status && test) {
    stream.endBlock();
    const own = copyOf(pkg || ".");
    if (status === "FAIL") findings.interleavedPackages.add(own);
    // Most formats print the test's own lines first, with its `--- FAIL` among them.
    const printed = tests.reported.find(({ name }) => name === test) ?? stream.record.failed.at(-1);
    if (printed?.name === test && printed.package === undefined) printed.package = own;
    else {
      stream.closeResults();
      // gotestsum prints a negative duration for a test that never ended.
      stream.result(status, test, duration.startsWith("-") ? "unknown" : duration, line, 0).package = own;
    }
    return true;
  }
  const [, sign, word, name] = PACKAGE.exec(text) ?? [];
  if (!name || (word && !findings.sawTests)) return false;
  stream.endBlock();
  stream.closeResults();
  findings.sawTests = true;
  stream.run.onTest();
  if (sign === "✖" || word === "FAIL") {
    findings.failedPackages.add(copyOf(name));
    findings.raiseAlarm("assertion", text, line.logLine);
  } else if (sign === "✓" || word === "PASS") findings.passedPackages.add(copyOf(name));
  return true;
}
