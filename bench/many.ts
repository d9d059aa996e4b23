// Ranks folders of verbose 1 MB logs, beside `go tool test2json`, which only converts the same bytes.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const FOLDER_SIZES = process.env.FLAKELENS_BENCH_QUICK ? [10, 40] : [100, 1000];
const LOG_BYTES = 1e6;
const TESTS_PER_PACKAGE = 50;
/** The first test of package N fails in every Nth run. */
const FLAKY_PACKAGES = [3, 7, 10];
const PEER_LOGS = 10;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export async function run(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "flakelens-bench-"));
  try {
    const peerSeconds = peerSecondsPerLog();
    console.log("| logs of 1 MB | seconds | MB/s | × test2json's speed | peak memory, MB |");
    console.log("| ---: | ---: | ---: | ---: | ---: |");
    for (const size of FOLDER_SIZES) {
      const folder = join(root, String(size));
      mkdirSync(folder);
      for (let run = 1; run <= size; run++) writeFileSync(join(folder, `run-${run}.log`), logOf(run));
      const { seconds, megabytes } = rank(folder, size);
      const figures = [seconds.toFixed(1), (size / seconds).toFixed(0), ((peerSeconds * size) / seconds).toFixed(1)];
      console.log(`| ${size} | ${figures.join(" | ")} | ${megabytes.toFixed(0)} |`);
    }
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function rank(folder: string, size: number): { seconds: number; megabytes: number } {
  const args = ["--import", REPORT_PEAK, resolve("dist/cli.js"), "explain", folder, "--json"];
  const started = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - started) / 1000;
  const { flakes } = JSON.parse(stdout) as { flakes: { count: number; verdict: string }[] };
  const found = flakes.map(({ count, verdict }) => `${count} ${verdict}`).join();
  const planted = FLAKY_PACKAGES.map((period) => `${Math.floor(size / period)} flaky`).join();
  if (found !== planted) throw new Error(`Found ${found}, but planted ${planted}.`);
  return { seconds, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

function peerSecondsPerLog(): number {
  const convert = (input: string): number => {
    const started = performance.now();
    const { status } = spawnSync("go", ["tool", "test2json"], { input, stdio: ["pipe", "ignore", "inherit"] });
    if (status !== 0) throw new Error("go tool test2json failed.");
    return (performance.now() - started) / 1000;
  };
  // The first call may build the tool; the second is its start-up, which is left out in its favour.
  convert("");
  const startUp = convert("");
  return (convert(logOf(1).repeat(PEER_LOGS)) - startUp) / PEER_LOGS;
}

const passingPackages = new Map<number, string>();

function logOf(run: number): string {
  const parts: string[] = [];
  for (let number = 1, bytes = 0; bytes < LOG_BYTES; number++) {
    if (!passingPackages.has(number)) passingPackages.set(number, packageOutput(number, false));
    const fails = FLAKY_PACKAGES.includes(number) && run % number === 0;
    const text = fails ? packageOutput(number, true) : (passingPackages.get(number) ?? "");
    parts.push(text);
    bytes += text.length;
  }
  return parts.join("");
}

function packageOutput(number: number, fails: boolean): string {
  const tests = Array.from({ length: TESTS_PER_PACKAGE }, (_, index) => {
    const test = `TestReconcile${number}Case${index}`;
    const chatter = `I0302 08:15:07.441903    4121 controller.go:${100 + index}] "Synced" key="default/web-${index}" attempt=1\n`;
    const result =
      fails && index === 0
        ? `    part${number}_test.go:40: got {Ready:1 Wanted:3}, want {Ready:3 Wanted:3}\n--- FAIL`
        : "--- PASS";
    return `=== RUN   ${test}\n${chatter.repeat(2)}${result}: ${test} (0.01s)\n`;
  });
  return `${tests.join("")}${fails ? "FAIL\nFAIL" : "PASS\nok  "}\texample.com/fleet/part${number}\t0.512s\n`;
}
