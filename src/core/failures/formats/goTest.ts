//   === RUN   TestFree
//   --- FAIL: TestFree (0.00s)
//   FAIL
//   exit status 1
//   FAIL	example.com/pool	0.004s
import type { Line } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { Format, FormatReader, Stream } from "../scan/stream";
import { BUILD_ERROR } from "../settle/builds";

const HEADER = /^=== (RUN|PAUSE|CONT|NAME|ATTR|ARTIFACTS)(?::? +(\S*)|$)/;
const RESULT = /^--- (FAIL|PASS|SKIP|BENCH): (\S+)(?: \((\d[\d.]*(?:s| seconds))\)| *$| \([\d.]*s?$)/;
/** A paste has lost the dashes, or an editor has joined them. */
const MANGLED_RESULT = /^(?:(?:-{1,2}|[—–]-?) ?)?(FAIL): ((?:Test|Example|Fuzz)\S*) \((\d[\d.]*s)\)$/;
/** With -v a benchmark is announced by its name. Its figures, or its failure, follow the name once more. */
const BENCHMARK = /^(Benchmark(?![a-z])\S*?)(?:-\d+)?(?:$|\s+(--- FAIL: |\d+\s))/;
const PACKAGE =
  /^(ok|FAIL|\?)[ \t]+([^\s:]\S*)[ \t]+(\d+\.\d+s|\(cached\)|\[(?:build failed|setup failed|no test files)\])(.*)/;
/** Runners that wrap `go test` omit the duration. With only one space after the status, the line is gotestsum's. */
const UNTIMED_PACKAGE = /^(ok|FAIL)(?:\t| {2})\s*([\w-]+\.[\w.-]+\/\S+)$/;
const EXIT =
  /^(?:exit status (?:\d+|0x[\da-f]+)|signal: [a-zA-Z/ ]+(?:\(core dumped\))?|\*\*\* Test (?:killed|I\/O incomplete).*|-- Test timed out at .* --)$/;
const SHUFFLE = /^-test\.shuffle (\d+)$/;

export const goTest: Format = {
  starts: "=-FPo?es*B—",
  open(stream): FormatReader {
    /** Under -test.v=test2json the testing package marks its own lines, so any other was printed by a test. */
    let isFramed = false;
    return {
      read(text, line, indent): boolean {
        isFramed ||= line.framing === "framed";
        const { tests, record } = stream;
        const testIsRunning = isFramed && tests.open.size > 0 && record.crashes.length === 0 && !record.exit;
        if (line.framing === "quoted" || (testIsRunning && !line.framing && !EXIT.test(text))) return false;
        if (text.startsWith("=")) return readHeader(stream, text, line);
        if (text.startsWith("B")) return readBenchmark(stream, text, line);
        const result = RESULT.exec(text) ?? MANGLED_RESULT.exec(text);
        if (result) {
          readResult(stream, result, line, indent);
          return true;
        }
        const isEnding = readEnding(stream, text.trimEnd(), line);
        if (isEnding && stream.record !== record) isFramed = false;
        return isEnding;
      },
    };
  },
};

function readHeader(stream: Stream, text: string, { logLine }: Line): boolean {
  const header = HEADER.exec(text);
  if (!header) return false;
  const verb = header[1];
  const name = header[2];
  // An entry of JUnit or of gotestsum's summary is of one test, so headers in it change nothing.
  if (stream.report && stream.tests.owner) return true;
  if (verb === "RUN" && name) {
    stream.start(name, logLine);
    return true;
  }
  stream.turn();
  const test = name ? stream.tests.turnTo(name) : undefined;
  if (!test) stream.tests.owner = undefined;
  else if (verb === "PAUSE") stream.tests.pause(test);
  else if (verb === "CONT" && test.state === "paused") stream.tests.resume(test, logLine);
  if (verb === "NAME") stream.tests.namesOwners = true;
  return true;
}

function readBenchmark(stream: Stream, text: string, line: Line): boolean {
  const [, name, outcome] = BENCHMARK.exec(text) ?? [];
  if (!name || stream.report) return false;
  if (outcome === undefined) stream.start(name, line.logLine);
  else stream.result(outcome.includes("FAIL") ? "FAIL" : "BENCH", name, "", line, 0);
  return true;
}

function readResult(stream: Stream, result: RegExpExecArray, line: Line, indent: number): void {
  const name = result[2] ?? "";
  const { owner } = stream.tests;
  // gotestsum and JUnit have already given this result in their own words.
  const isKnown = owner && (stream.report || (owner.package !== undefined && owner.name === name));
  // The fuzzer nests the result of the failing input under its own, with the same name.
  const isFuzzInput =
    name.startsWith("Fuzz") && owner?.name === name && owner.resultLine > 0 && owner.output.size === 0;
  if (isKnown || isFuzzInput) stream.interrupt();
  else stream.result(result[1] ?? "", name, result[3] ?? "", line, indent);
}

function readEnding(stream: Stream, text: string, line: Line): boolean {
  if (text === "PASS" || text === "FAIL") {
    stream.endBlock();
    if (!stream.report) stream.closeResults();
    const { record, findings } = stream;
    const closesList = record.startLine === line.logLine - 1 && record.startLine > 0;
    if (text === "FAIL") stream.run.onFail();
    if (text === "FAIL" && (closesList || findings.sawTests)) findings.raiseAlarm("assertion", text, line.logLine);
    if (text === "FAIL" && closesList) return true;
    record.verdict = text;
    record.verdictLine = stream.report ? undefined : line.logLine;
    if (text === "PASS") findings.sawTests = true;
    if (!record.exit)
      for (const crash of record.crashes)
        crash.survived ||= text === "PASS" || crash.running.some((test) => test.resultLine > 0);
    return true;
  }
  const pkg = PACKAGE.exec(text) ?? UNTIMED_PACKAGE.exec(text);
  if (pkg) {
    readPackage(stream, pkg, line);
    return true;
  }
  if (EXIT.test(text)) {
    stream.endBlock();
    if (!stream.record.exit?.text.startsWith("*** Test killed")) stream.record.exit = { ...line, text: copyOf(text) };
    const dump = stream.record.crashes.at(-1)?.failure;
    if (dump?.message.startsWith("SIGQUIT") && text.includes("ran too long")) {
      Object.assign(dump, { kind: "timeout", message: copyOf(text.slice(4)) });
    }
    return true;
  }
  const seed = SHUFFLE.exec(text)?.[1];
  if (seed) stream.record.shuffleSeed = copyOf(seed);
  return seed !== undefined;
}

function readPackage(stream: Stream, [, status, name = "", detail = "", rest = ""]: string[], line: Line): void {
  const { findings, builds, report, record } = stream;
  const { logLine } = line;
  const pkg = copyOf(name);
  stream.endBlock();
  findings.sawTests = true;
  // `go test` prints these as soon as it knows, between any two packages.
  if (status === "?") return;
  stream.run.onPackage(record.exit?.text === "exit status 1" && record.verdict === "FAIL");
  if (status === "FAIL") findings.failedPackages.add(pkg);
  else if (!rest.includes("[no tests to run]")) findings.passedPackages.add(pkg);

  if (detail.startsWith("[")) {
    builds.addErrors(
      undefined,
      stream.journal
        .after(record.startLine, 100)
        .filter(({ text }) => /\.go:\d+:\d+: /.test(text.slice(0, 600)) && BUILD_ERROR.test(text)),
    );
    builds.fail(pkg, line, report?.repeats ?? false);
    if (report) report.failed = undefined;
    else stream.endProcess({ logLine });
  } else if (report) {
    if (status === "FAIL") report.failed = true;
  } else if (status === "ok") {
    stream.closeResults();
    // A wrapper prints each package's line when it comes, perhaps between another's failure and its own line.
    const isOthers =
      detail === "" && record.verdict !== "PASS" && record.failed.some((test) => !record.echoedBy.has(test));
    if (!isOthers) stream.endProcess({ outcome: "ok", package: pkg, logLine });
  } else {
    // Scripts list the failed packages again, and gotestsum interleaves them.
    const key = `${pkg} ${detail}`;
    const known = findings.explained.has(key) || findings.interleavedPackages.has(pkg);
    stream.closeResults();
    if (record.failed.length + record.races.length + record.crashes.length + record.others.length > 0)
      findings.explained.add(key);
    stream.endProcess({ outcome: known && !record.exit ? undefined : "failed", package: pkg, logLine });
  }
}
