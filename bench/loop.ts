// How soon the loop fails a flaky test, names its line and judges its fix, beside the ways in which people loop a test today.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../src/loop/context";
import type { LoopEvent } from "../src/loop/events";
import { spawnTree } from "../src/loop/exec/process";
import { loop } from "../src/loop/loop";
import type { Replay } from "../src/loop/replay/file";
import { median } from "../src/loop/statistics";
import { verify } from "../src/loop/verify/verify";
import { fixturePath, scratch } from "../test/support/files";

const quick = Boolean(process.env.FLAKELENS_BENCH_QUICK);
const FLAKES = [
  { test: "TestCheckThenAct", cause: "ordering" },
  { test: "TestUnluckyHash", cause: "chance" },
  { test: "TestRandomPort", cause: "a random draw" },
  { test: "TestWindowInLibrary", cause: "ordering" },
  { test: "TestDeferredInWrongOrder", cause: "ordering" },
  { test: "TestHalfWrittenFile", cause: "ordering" },
  { test: "TestOnePassOfMany", cause: "ordering" },
  { test: "TestRaceOrderedByAccident", cause: "a hidden race" },
  { test: "TestLostSignal", cause: "a deadlock" },
  { test: "TestLongStall", cause: "a deadline" },
  { test: "TestBothReplicasLate", cause: "two orderings" },
  { test: "TestFallbackIsLateToo", cause: "two orderings" },
].slice(0, quick ? 2 : undefined);
const LIMITS = quick ? { stress: 3, others: 2, trials: 1 } : { stress: 5, others: 1, trials: 3 };
const LOOP_SECONDS = 20;
/** Edits of TestDeferredInWrongOrder. */
const CHANGES = [
  { change: "none", from: "", to: "" },
  { change: "a wait", from: "poll(stopped.Load)", to: "poll(flushed.Load)" },
  { change: "a sleep of 1 s", from: "poll(stopped.Load)", to: "time.Sleep(time.Second)" },
];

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

/** Gives the seconds from the first event after the build to an event of a type, or to now. */
function stopwatch(cwd: string): { context: Context; secondsTo(type?: LoopEvent["type"]): number } {
  const firsts = new Map<string, number>();
  const onEvent = ({ type }: LoopEvent): void => {
    if (type !== "building" && !firsts.has(type)) firsts.set(type, performance.now());
  };
  const setup = { cwd, go: "go", env, goTestFlags: [] };
  return {
    context: { signal: new AbortController().signal, onEvent, setup, instrument: [], limits: {} },
    secondsTo: (type) =>
      ((type ? (firsts.get(type) ?? Infinity) : performance.now()) - Math.min(...firsts.values())) / 1000,
  };
}

async function timedLoop(test: string, seed: number): Promise<{ toFailure: number; toLine: number; replay?: Replay }> {
  const { context, secondsTo } = stopwatch(module);
  const { replay } = await loop(
    { package: "./flaky", run: `^${test}$` },
    { seed, maxMillis: LOOP_SECONDS * 1000 },
    context,
  );
  return {
    toFailure: secondsTo("found"),
    toLine: replay?.sites.length ? secondsTo() : Infinity,
    replay: replay?.recipe,
  };
}

async function timesOf<T>(trial: (seed: number) => Promise<T>): Promise<T[]> {
  const all: T[] = [];
  for (let seed = 1; seed <= LIMITS.trials; seed++) all.push(await trial(seed));
  return all;
}

function shown(seconds: number | undefined, limit?: number): string {
  if (seconds !== undefined && seconds !== Infinity) return `${seconds.toFixed(2)} s`;
  return limit ? `none in ${limit} s` : "–";
}

const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

async function finding(): Promise<void> {
  const [stress, binary] = [join(scratch(), "stress"), join(scratch(), "flaky.test")];
  execFileSync("go", ["build", "-o", stress, "golang.org/x/tools/cmd/stress"], {
    cwd: join(__dirname, "testdata", "stress"),
  });
  execFileSync("go", ["test", "-c", "-race", "-o", binary, "./flaky"], { cwd: module });

  row("test", "cause", "shell loop", "`-count`", "`stress`", "Flakelens", "to the line", "at worst");
  row("---", "---", ...Array<string>(6).fill("---:"));
  for (const { test, cause } of FLAKES) {
    const pattern = `-test.run=^${test}$`;
    const shell = await secondsToFail(LIMITS.others, "sh", ["-c", `while "$0" "$1"; do :; done`, binary, pattern]);
    const counted = await timesOf(
      async () =>
        (await secondsToFail(LIMITS.others, binary, [pattern, "-test.count=1000000000", "-test.failfast"])) ?? Infinity,
    );
    const stressed = await secondsToFail(LIMITS.stress, stress, [binary, pattern]);
    const ours = await timesOf((seed) => timedLoop(test, seed));
    const toLine = ours.map((each) => each.toLine);
    row(
      ...[
        test,
        cause,
        shown(shell, LIMITS.others),
        shown(median(counted), LIMITS.others),
        shown(stressed, LIMITS.stress),
      ],
      ...[
        shown(median(ours.map(({ toFailure }) => toFailure)), LOOP_SECONDS),
        shown(median(toLine)),
        shown(Math.max(...toLine)),
      ],
    );
  }
  console.log(
    `\nSeconds from a binary built with -race to the first failure, under GORACE=${env.GORACE}. \`-count\` and Flakelens`,
    `are medians of ${LIMITS.trials}, the others one trial each. Flakelens's includes confirming the failure.\n`,
  );
}

async function judging(): Promise<void> {
  const { replay } = await timedLoop("TestDeferredInWrongOrder", 1);
  if (!replay) throw new Error("The loop found no failure to verify.");
  row("change", "verdict", "from the built binary");
  row("---", "---", "---:");
  for (const { change, from, to } of CHANGES) {
    const copy = scratch();
    cpSync(module, copy, { recursive: true });
    const file = join(copy, "flaky", "late_test.go");
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    const { context, secondsTo } = stopwatch(copy);
    const { verdict } = await verify(replay, {}, context);
    row(change, verdict, shown(secondsTo()));
  }
}

/** `FLAKELENS_BENCH_MODULE` and `FLAKELENS_BENCH_PACKAGE` name a larger package to start. */
async function starting(): Promise<void> {
  const { FLAKELENS_BENCH_MODULE: cwd = module, FLAKELENS_BENCH_PACKAGE: pattern = "./flaky" } = process.env;
  const output = join(scratch(), "peer.test");
  const ofGo = async (): Promise<number> => {
    const began = performance.now();
    execFileSync("go", ["test", "-c", "-race", "-vet=off", "-o", output, pattern], { cwd });
    return (performance.now() - began) / 1000;
  };
  const ofLoop = async (): Promise<number> => {
    const stopper = new AbortController();
    const began = performance.now();
    let seconds = Infinity;
    const onEvent = ({ type }: LoopEvent): void => {
      if (type !== "starting") return;
      seconds = (performance.now() - began) / 1000;
      stopper.abort();
    };
    await loop({ package: pattern }, {}, { ...stopwatch(cwd).context, signal: stopper.signal, onEvent }).catch(
      (error: unknown) => {
        if (!stopper.signal.aborted) throw error;
      },
    );
    return seconds;
  };
  await ofGo();
  await ofLoop();
  const [theirs, ours] = [median(await timesOf(ofGo)), median(await timesOf(ofLoop))];
  console.log(`\nA warm start of ${pattern} takes ${shown(ours)}, and \`go test -c -race\` ${shown(theirs)}.`);
}

export async function run(): Promise<void> {
  await finding();
  await judging();
  await starting();
}
