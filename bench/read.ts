// Reading logs, beside `go tool test2json`, and how the time grows when one thing is ten times as large.
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const CLI = resolve(__dirname, "..", "dist", "cli.js");
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const QUICK = Boolean(process.env.FLAKELENS_BENCH_QUICK);

const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, n) => make(n)).join("");

function chatter(n: number): string {
  const clock = `0412 10:${10 + (n % 50)}:${10 + (n % 47)}.${100000 + ((n * 7919) % 900000)}    4211`;
  if (n % 4 === 0) return `I${clock} sync.go:${n % 90}] "Synced pool" key="team-${n % 997}/pool-${n}"\n`;
  if (n % 4 === 1)
    return `E${clock} watch.go:${n % 30}] watch ended: dial tcp 127.0.0.1:${n % 60000}: connection refused\n`;
  if (n % 4 === 2) return `    pool_test.go:${1 + (n % 400)}: waiting for pool ${n} to become ready\n`;
  return `{"level":"info","ts":${1.7e9 + n},"msg":"committed entry","index":${n},"term":${n % 9}}\n`;
}

function test(name: string, body: string, fails: boolean, parallel = false): string {
  const pause = parallel ? `=== PAUSE ${name}\n=== CONT  ${name}\n` : "";
  const end = fails ? `    pool_test.go:9: Size() = 2, want 3\n--- FAIL` : "--- PASS";
  return `=== RUN   ${name}\n${pause}${body}${end}: ${name} (0.01s)\n`;
}

/** About 600 KB of `go test -v`, with one failure. */
function packageLog(index: number, parallel = false): string {
  const tests = times(1000, (n) =>
    test(
      `TestPool${index}_${n}`,
      times(n % 13, (line) => chatter(n * 13 + line)),
      n === 500,
      parallel,
    ),
  );
  return `${tests}FAIL\nFAIL\texample.com/p${index}\t1.000s\n`;
}

const stamped = (text: string): string => text.replace(/^(?=.)/gm, "2026-04-12T10:11:12.1234567Z ");
const asEvents = (text: string, index: number): string =>
  text.replace(
    /.*\n/g,
    (Output) =>
      `${JSON.stringify({ Time: "2026-04-12T10:11:12.123456789Z", Action: "output", Package: `example.com/p${index}`, Output })}\n`,
  );
const goroutine = (n: number): string =>
  `\ngoroutine ${n} [select]:\n${times(8, (depth) => `example.com/p.f${depth}(0x1)\n\t/src/p/p.go:${1 + depth + (n % 50)} +0x1d\n`)}`;

function writeLog(file: string, megabytes: number, make: (index: number) => string): void {
  const descriptor = openSync(file, "w");
  for (let index = 0, size = 0; index === 0 || size < megabytes * 1e6; index++)
    size += writeSync(descriptor, make(index));
  closeSync(descriptor);
}

/** The best of a few runs. */
function timed(once: () => void): number {
  const runs = Array.from({ length: QUICK ? 1 : 3 }, () => {
    const start = performance.now();
    once();
    return (performance.now() - start) / 1000;
  });
  return Math.min(...runs);
}

function timePeer(file: string): number {
  return timed(() => {
    const input = openSync(file, "r");
    const { status } = spawnSync("go", ["tool", "test2json"], { stdio: [input, "ignore", "inherit"] });
    closeSync(input);
    if (status !== 0) throw new Error("go tool test2json failed.");
  });
}

function timeReader(file: string): { seconds: number; peak: number } {
  let peak = 0;
  const seconds = timed(() => {
    const args = ["--import", REPORT_PEAK, CLI, "explain", file, "--json"];
    const { status, stderr } = spawnSync(process.execPath, args, {
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
    });
    if (status !== 1) throw new Error(`flakelens explain found no failure: ${stderr}`);
    peak = Math.max(peak, Number(/peak (\d+)\s*$/.exec(stderr)?.[1]) / 1024);
  });
  return { seconds, peak };
}

export async function run(): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), "flakelens-bench-"));
  const file = join(directory, "bench.log");
  const size = QUICK ? 3 : 100;
  try {
    writeLog(file, size, packageLog);
    const peerRate = statSync(file).size / timePeer(file);
    const logs: [string, number, (index: number) => string][] = [
      ["`go test -v`", size, packageLog],
      ["with Actions' time stamps", size, (index) => stamped(packageLog(index))],
      ["parallel tests", size, (index) => packageLog(index, true)],
      ["`go test -json`", size, (index) => asEvents(packageLog(index), index)],
      ["a controller's log, with no test", size, () => times(5000, (n) => chatter(n * 4 + (n % 10 === 0 ? 1 : 0)))],
      ["`go test -v`, ten times as long", size * 10, packageLog],
    ];
    console.log("| log | MB | seconds | bytes a second, test2json = 1 | peak MB |\n| --- | --- | --- | --- | --- |");
    for (const [name, megabytes, make] of logs) {
      writeLog(file, megabytes, make);
      const { seconds, peak } = timeReader(file);
      const ratio = statSync(file).size / seconds / peerRate;
      console.log(`| ${name} | ${megabytes} | ${seconds.toFixed(2)} | ${ratio.toFixed(1)} | ${peak.toFixed(0)} |`);
    }

    const axes: [string, number, (count: number) => string][] = [
      [
        "characters in a line",
        500_000,
        (count) => test("TestLong", `    a_test.go:1: ${"word ".repeat(count / 5)}\n`, true),
      ],
      ["failures", 2000, (count) => times(count, (n) => test(`Test${n}`, chatter(n), true))],
      [
        "levels of subtests",
        200,
        (count) => times(count, (n) => `${"    ".repeat(n)}--- FAIL: Test${"/a".repeat(n)} (0.01s)\n`),
      ],
      ["goroutines", 5000, (count) => `panic: test timed out after 10m0s\n${times(count, goroutine)}`],
    ];
    console.log("\n| what grows | from | seconds | at ten times | peak MB |\n| --- | --- | --- | --- | --- |");
    for (const [name, full, make] of axes) {
      const count = QUICK ? full / 50 : full;
      const [small, large] = [count, count * 10].map((each) => {
        writeLog(file, 0, () => make(each));
        return timeReader(file);
      });
      console.log(
        `| ${name} | ${count} | ${small?.seconds.toFixed(2)} | ${large?.seconds.toFixed(2)} | ${large?.peak.toFixed(0)} |`,
      );
    }
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
