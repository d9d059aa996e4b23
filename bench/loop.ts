// Time to the first failure of flaky tests: the loop, beside the three ways in which people loop a test today.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { spawnTree } from "../src/loop/exec/process";
import { openHarness } from "../src/loop/old/harness";
import { fixturePath, scratch } from "../test/support/files";

const quick = Boolean(process.env.FLAKELENS_BENCH_QUICK);
const FLAKES = [
  { test: "TestCheckThenAct", cause: "ordering" },
  { test: "TestRandomPort", cause: "chance" },
  { test: "TestWindowInLibrary", cause: "ordering" },
  { test: "TestDeferredInWrongOrder", cause: "ordering" },
  { test: "TestFallbackIsLateToo", cause: "two orderings" },
].slice(0, quick ? 2 : undefined);
const LIMITS = quick ? { stress: 3, others: 2, trials: 1 } : { stress: 60, others: 5, trials: 5 };

const module = fixturePath("loop", "shapes");
const env = { GORACE: "atexit_sleep_ms=0" };

/** Undefined where nothing failed within the limit. */
async function secondsToFail(limit: number, program: string, args: string[]): Promise<number | undefined> {
  const began = performance.now();
  const { child, exited, kill } = spawnTree(program, args, {
    cwd: join(module, "flaky"),
    env: { ...process.env, ...env, TMPDIR: scratch() },
    stdio: ["ignore", "pipe", "inherit"],
    signal: AbortSignal.timeout(limit * 1000),
  });
  let seconds: number | undefined;
  child.stdout?.on("data", (chunk: Buffer) => {
    if (!chunk.includes("--- FAIL")) return;
    seconds ??= (performance.now() - began) / 1000;
    kill();
  });
  const { code } = await exited;
  if (seconds === undefined && code !== null) throw new Error(`${program} ended with status ${code}.`);
  return seconds;
}

/** From the start of the first run until the failure is checked and reported. */
async function secondsOfLoop(test: string, seed: number): Promise<number> {
  const opened = performance.now();
  const harness = await openHarness({
    cwd: module,
    packagePattern: "./flaky",
    run: `^${test}$`,
    goTestFlags: [],
    go: "go",
    env,
    instrument: [],
  });
  try {
    const { found } = await harness.search({ seed, maxMillis: LIMITS.stress * 1000 });
    return found ? (performance.now() - opened) / 1000 - harness.buildSeconds : Number.POSITIVE_INFINITY;
  } finally {
    await harness.dispose();
  }
}

export async function run(): Promise<void> {
  const [stress, binary] = [join(scratch(), "stress"), join(scratch(), "flaky.test")];
  execFileSync("go", ["build", "-o", stress, "golang.org/x/tools/cmd/stress"], {
    cwd: join(__dirname, "testdata", "stress"),
  });
  execFileSync("go", ["test", "-c", "-race", "-o", binary, "./flaky"], { cwd: module });
  const shown = (seconds: number | undefined, limit: number): string =>
    seconds === undefined || seconds === Number.POSITIVE_INFINITY ? `none in ${limit} s` : `${seconds.toFixed(2)} s`;

  console.log("| test | cause | shell loop | `-count` | `stress` | Flakelens | its slowest | sooner than `stress` |");
  console.log("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
  for (const { test, cause } of FLAKES) {
    const pattern = `-test.run=^${test}$`;
    const shell = await secondsToFail(LIMITS.others, "sh", ["-c", `while "$0" "$1"; do :; done`, binary, pattern]);
    const counted = await secondsToFail(LIMITS.others, binary, [pattern, "-test.count=1000000000", "-test.failfast"]);
    const stressed = await secondsToFail(LIMITS.stress, stress, [binary, pattern]);
    const ours: number[] = [];
    for (let seed = 1; seed <= LIMITS.trials; seed++) ours.push(await secondsOfLoop(test, seed));
    const median = ours.sort((a, b) => a - b)[Math.floor(ours.length / 2)] ?? 0;

    const factor = Number(((stressed ?? LIMITS.stress) / median).toPrecision(2));
    const ratio = factor === 0 ? "–" : `${stressed === undefined ? "over " : ""}${factor}×`;
    const peers = [shown(shell, LIMITS.others), shown(counted, LIMITS.others), shown(stressed, LIMITS.stress)];
    const loop = [shown(median, LIMITS.stress), shown(ours.at(-1), LIMITS.stress)];
    console.log(`| ${[test, cause, ...peers, ...loop, ratio].join(" | ")} |`);
  }
  console.log(
    `\nAll run a binary built beforehand with -race, under GORACE=${env.GORACE}. The others are one trial each;`,
    `Flakelens is the median of ${LIMITS.trials}, and includes its check of the failure.`,
  );
}
