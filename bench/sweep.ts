// A sweep of a generated module with planted flakes, beside `go test -race -count` given the same time.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { capture, spawnTree } from "../src/loop/exec/process";
import { scratch } from "../test/support/files";
import { generateModule, type Planted, TESTS_PER_PACKAGE } from "./sweepModule";

const SIZE = process.env.FLAKELENS_BENCH_QUICK
  ? { packages: 5, flakes: 5, growingFrom: 1 }
  : { packages: 50, flakes: 20, growingFrom: 50 };
/** The sweep and its peer get this many times what one `go test -race ./...` takes. */
const TIME_FACTOR = 5;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

interface Swept {
  tests: { package: string; test: string; outcome: string; replay?: { cause: string } }[];
  seconds: number;
  megabytes: number;
}

const cache = scratch();

export async function run(): Promise<void> {
  const { files, planted } = generateModule(SIZE.packages, SIZE.flakes);
  const module = scratch(files);
  // Both tools start with the packages compiled, as after an ordinary day's work.
  await goTest(module, 1);
  await sweep(module, ["./...", "--run=TestCase1$", "--max-runs=1"]);
  const once = await goTest(module, 1);
  const limit = once.seconds * TIME_FACTOR;

  const swept = await sweep(module, ["./..."], limit);
  const counted = await goTestFor(module, limit, once.seconds);
  const failed = swept.tests.filter(({ outcome }) => outcome === "failed");
  const isPlanted = (test: Swept["tests"][0], withCause: boolean): boolean =>
    planted.some((each) => keyOf(each) === keyOf(test) && (!withCause || each.cause === test.replay?.cause));
  const found = (keys: Set<string>): string =>
    `${planted.filter((each) => keys.has(keyOf(each))).length} of ${planted.length}`;

  console.log(
    `| ${SIZE.packages * TESTS_PER_PACKAGE} tests in ${SIZE.packages} packages | seconds | flakes found | with their cause | false alarms | peak MB |`,
  );
  console.log("| --- | ---: | ---: | ---: | ---: | ---: |");
  console.log(`| one \`go test -race ./...\` | ${once.seconds.toFixed(0)} | ${found(once.failed)} | | | |`);
  console.log(
    `| \`go test -race -count=${counted.count} ./...\` | ${counted.seconds.toFixed(0)} | ${found(counted.failed)} | | | |`,
  );
  const figures = [
    ...[swept.seconds.toFixed(0), found(new Set(failed.map(keyOf)))],
    ...[failed.filter((test) => isPlanted(test, true)).length, failed.filter((test) => !isPlanted(test, false)).length],
  ];
  console.log(`| \`flakelens sweep ./...\` | ${figures.join(" | ")} | ${swept.megabytes.toFixed(0)} |`);

  const changed = await sweepOneChange(module);
  console.log(`\nAfter a change to one function: ${changed.tests.length} test, ${changed.seconds.toFixed(1)} s.\n`);
  await measureGrowth();
}

/** What does not depend on the time limit: one run of every test. */
async function measureGrowth(): Promise<void> {
  console.log("| tests, one run each | seconds | peak MB |");
  console.log("| ---: | ---: | ---: |");
  for (const packages of [SIZE.growingFrom, SIZE.growingFrom * 10]) {
    const { tests, seconds, megabytes } = await sweep(scratch(generateModule(packages, 0).files), [
      "./...",
      "--max-runs=1",
      "--max-time=2h",
    ]);
    console.log(
      `| ${tests.filter(({ outcome }) => outcome === "passed").length} | ${seconds.toFixed(0)} | ${megabytes.toFixed(0)} |`,
    );
  }
}

async function sweepOneChange(module: string): Promise<Swept> {
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: module });
  for (const command of ["init --quiet", "add .", "commit --quiet --message=base"]) git(...command.split(" "));
  const file = join(module, "part1", "part1.go");
  writeFileSync(file, readFileSync(file, "utf8").replace("total += number", "total = total + number"));
  return sweep(module, ["--changed=HEAD"]);
}

/** At `limitSeconds` the sweep is interrupted, so that its builds and its shrinking count too. */
async function sweep(cwd: string, args: string[], limitSeconds?: number): Promise<Swept> {
  const began = performance.now();
  const command = ["--import", REPORT_PEAK, resolve("dist/cli.js"), "sweep", ...args, "--json"];
  const env = { ...process.env, FLAKELENS_CACHE: cache };
  const { child, exited } = spawnTree(process.execPath, command, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  child.stdout?.on("data", (chunk: Buffer) => (printed.stdout += chunk));
  child.stderr?.on("data", (chunk: Buffer) => (printed.stderr += chunk));
  const timer = limitSeconds ? setTimeout(() => child.kill("SIGINT"), limitSeconds * 1000) : undefined;
  await exited.finally(() => clearTimeout(timer));
  if (!printed.stdout.includes('"tests"')) throw new Error(printed.stderr);
  const megabytes = Number(printed.stderr.trim().split("\n").at(-1)) / 1024;
  return { tests: JSON.parse(printed.stdout).tests, seconds: (performance.now() - began) / 1000, megabytes };
}

async function goTest(cwd: string, count: number): Promise<{ seconds: number; failed: Set<string> }> {
  const began = performance.now();
  const { stdout } = await capture("go", ["test", "-race", `-count=${count}`, "./..."], { cwd, env: process.env });
  const failed = new Set<string>();
  let tests: string[] = [];
  for (const [, test, name] of stdout.matchAll(/^(?:--- FAIL: (\S+)|FAIL\t(\S+))/gm)) {
    if (test) tests.push(test);
    if (!name) continue;
    for (const each of tests) failed.add(keyOf({ package: name, test: each }));
    tests = [];
  }
  return { seconds: (performance.now() - began) / 1000, failed };
}

/** Finds the count that fills the time, from a smaller one. */
async function goTestFor(
  cwd: string,
  seconds: number,
  secondsOfOne: number,
): Promise<{ count: number; seconds: number; failed: Set<string> }> {
  const more = await goTest(cwd, 51);
  const secondsPerCount = Math.max((more.seconds - secondsOfOne) / 50, secondsOfOne / 200);
  const count = Math.ceil((seconds - secondsOfOne) / secondsPerCount);
  return { count, ...(await goTest(cwd, count)) };
}

function keyOf(test: Pick<Planted, "package" | "test">): string {
  return `${test.package} ${test.test}`;
}
