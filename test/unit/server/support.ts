import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { KnownIssue } from "../../../src/core/issues/model";
import { pageOfLog, pageOfView } from "../../../src/server/features/page";
import { OpenLog } from "../../../src/server/logs/openLog";
import { documentText } from "../../../src/server/logs/text";
import { drawCondensed } from "../../../src/server/views/condensed";
import { projectRoot } from "../../support/files";

export const LOG_URI = "file:///ci%20logs/build-log.txt";

export const exampleLog = (name: string) => readFileSync(join(projectRoot, "examples", "logs", name), "utf8");

export const behindTimestamps = (log: string) => log.replace(/^(?=.)/gm, "2026-03-01T10:00:00.1234567Z ");

export const issue = (more: Partial<KnownIssue> = {}): KnownIssue => ({
  id: "417",
  title: "TestSync is flaky",
  confidence: "same",
  reasons: ["the same test"],
  state: "open",
  ...more,
});

/** Reads a log as the server does. Without `issues`, the tracker has not been checked. */
export async function read(text: string, issues?: KnownIssue[]) {
  const tracker = { note() {}, checked: () => issues !== undefined, match: () => issues ?? [], onDidChange() {} };
  const log = new OpenLog({ uri: LOG_URI, name: "build-log.txt", from: "document" }, tracker, () => {});
  log.setText(documentText(TextDocument.create(LOG_URI, "go-test-log", 1, text)));
  await log.settled();
  if (!log.reading) throw log.fault;
  return log.reading;
}

export async function pageOf(text: string, issues?: KnownIssue[]) {
  const { report, analysis } = await read(text, issues);
  return pageOfLog(text, report, analysis.encoding);
}

export async function condensedPageOf(text: string, issues?: KnownIssue[]) {
  const { report, analysis } = await read(text, issues);
  return pageOfView("flakelens:/view", drawCondensed(report.name, analysis), report);
}

/** A command link as VS Code's opener reads it: decoded once as a URI, and once more as a query. */
export function commandOf(target: string) {
  const [, command, query] = /^command:([^?]+)\?(.*)$/.exec(target)!;
  return { command, args: JSON.parse(decodeURIComponent(decodeURIComponent(query!))) };
}

export const failingTest = (message: string, name = "TestSync") =>
  `--- FAIL: ${name} (0.00s)\n    pool_test.go:12: ${message}\nFAIL\nFAIL\texample.com/pool\t0.012s\n`;

export function timeoutLog(workers: number, tests = ["TestDrain"]) {
  const worker = (id: number) =>
    `goroutine ${id} [chan receive, ${(id % 9) + 1} minutes]:\nexample.com/pool.(*Pool).work(0xc000${id})\n\t/src/pool/pool.go:40 +0x2c\ncreated by example.com/pool.New in goroutine 7\n\t/src/pool/pool.go:21 +0x58\n`;
  return [
    `panic: test timed out after 10m0s\n\trunning tests:\n${tests.map((test) => `\t\t${test} (10m0s)\n`).join("")}`,
    ...Array.from({ length: workers }, (_, index) => worker(index + 100)),
    "goroutine 7 [semacquire, 9 minutes]:\nsync.(*WaitGroup).Wait(0xc000012120)\n\t/usr/local/go/src/sync/waitgroup.go:118 +0x48\nexample.com/pool.TestDrain(0xc000003a40)\n\t/src/pool/pool_test.go:31 +0x85\ntesting.tRunner(0xc000003a40, 0x55d1a0)\n\t/usr/local/go/src/testing/testing.go:1792 +0xf4\ncreated by testing.(*T).Run in goroutine 1\n\t/usr/local/go/src/testing/testing.go:1851 +0x413\nFAIL\texample.com/pool\t600.012s\n",
  ].join("\n");
}

/** As `go test -json` wraps it. */
export const asJson = (log: string, test = "TestSync") =>
  `${log
    .trimEnd()
    .split("\n")
    .map((line) => ({
      Action: "output",
      Package: "example.com/pool",
      Test: /^(FAIL|ok)/.test(line) ? undefined : test,
      Output: `${line}\n`,
    }))
    .map((event) => JSON.stringify(event))
    .join("\n")}\n`;
