import assert from "node:assert/strict";
import { join } from "node:path";
import type { Binary } from "../../../src/loop/build/model";
import { candidatesFrom, described, describeTaken, sentenceOf } from "../../../src/loop/choices/kinds";
import { delayAt } from "../../../src/loop/choices/kinds/delay";
import { holdAt } from "../../../src/loop/choices/kinds/hold";
import { longerLimit } from "../../../src/loop/choices/kinds/limit";
import type { Choice, Plan, Position } from "../../../src/loop/choices/model";
import { Pool } from "../../../src/loop/exec/pool";
import { fixturePath, projectRoot } from "../../support/files";
import { build } from "../exec/support";

const pool = new Pool();
const LONG = 30_000_000;

async function runWith(binary: Binary, test: string, choices: Choice[], trace?: Plan["trace"]) {
  const settings = { run: `^${test}$`, limitMillis: 60_000, verbose: true };
  return (await pool.execute({ binary, settings, plans: [{ choices, budgetMillis: LONG / 1000, trace }] })).runs[0]!;
}

/** A flaky test may need a few runs to pass. */
async function candidatesOf(binary: Binary, test: string, kind: string): Promise<Choice[]> {
  for (;;) {
    const { outcome, observed } = await runWith(binary, test, [], "light");
    if (outcome === "failed") continue;
    const candidates = candidatesFrom({ traces: [observed.trace!], budgetMillis: 10_000 });
    return candidates.map(({ choice }) => choice).filter((choice) => choice.kind === kind);
  }
}

/** The sentence of the first candidate of a kind that fails the test. */
async function firstToFail(binary: Binary, test: string, kind: string): Promise<string | undefined> {
  for (const choice of await candidatesOf(binary, test, kind)) {
    if ((await runWith(binary, test, [choice])).outcome === "failed") return sentenceOf(described(choice));
  }
}

describe("forcing choices", () => {
  let binary: Binary;
  before(async () => {
    binary = await build({ cwd: fixturePath("loop", "testdata", "choices") });
  });
  after(() => pool.dispose());
  const point = (position: Position, statement: string) => ({
    site: binary.sites.find((site) => site.position === position && site.statement.includes(statement))!,
    pass: 1,
  });
  const lostUpdate = () => [
    holdAt(point("before", "n.Add"), point("within", "n.Store"), LONG),
    holdAt(point("within", "n.Store"), point("after", "n.Add"), LONG),
  ];

  it("holds a goroutine inside a statement until another has passed", async () => {
    const { output, observed } = await runWith(binary, "TestLostUpdate", lostUpdate());
    assert.match(output, /an update was lost/);
    const { times, timedOut, outlastedTest, stack } = observed.effects[1]!;
    assert.deepEqual([times, timedOut, outlastedTest, stack[0]!.line], [1, 0, false, 18]);
  });

  it("traces spawns, objects, callers and the place of a log line", async () => {
    const { output, observed } = await runWith(binary, "TestLostUpdate", lostUpdate(), "detailed");
    const { events, goroutines, stacks } = observed.trace!;
    const at = (position: Position, statement: string) =>
      events.find(({ site }) => site === point(position, statement).site)!;
    const [done, wait, add] = [at("deferred", "both.Done"), at("after", "both.Wait"), at("before", "n.Add")];
    assert.deepEqual(goroutines.get(done.goroutine), {
      id: done.goroutine,
      func: "example.com/choices.TestLostUpdate.func1",
      isTest: false,
      parent: wait.goroutine,
      createdAt: { func: "example.com/choices.TestLostUpdate", file: done.site.file.replaceAll("\\", "/"), line: 16 },
    });
    assert.equal(goroutines.get(wait.goroutine)!.isTest, true);
    assert.deepEqual([done.object === wait.object, done.object === add.object], [true, false]);
    assert.equal(stacks.get(add.stack!)![0]!.line, 22);
    assert.equal(output.slice(at("before", "t.Log").output, add.output).trim(), "choices_test.go:20: started");
  });

  it("waits for a select's slower case, unless that limit is made longer", async () => {
    const sentence =
      "a goroutine is so late that the select at choices_test.go:30 takes `<-time.After(200 * time.Millisecond)`";
    assert.equal(await firstToFail(binary, "TestSelect", "select"), sentence);
    const late = delayAt(point("select", "select"), 250_000);
    const longer = longerLimit(point("limit", "200 * time").site, LONG);
    const { outcome, observed } = await runWith(binary, "TestSelect", [late, longer], "light");
    assert.equal(outcome, "passed");
    assert.deepEqual(observed.trace!.events.flatMap((event) => describeTaken(event) ?? []).slice(1), [
      "a limit of 30.2 s",
      "case <-time.After(0)",
    ]);
  });

  it("makes a change in the middle of a round of polling", async () => {
    const choices = await candidatesOf(binary, "TestTornRead", "poll");
    const choice = choices.find(({ others, settings }) => others[0]!.site.line === 42 && !settings.open)!;
    assert.match((await runWith(binary, "TestTornRead", [choice])).output, /read half of a change/);
  });

  it("repeats a draw", async () => {
    const sentence = "rand.Intn at choices_test.go:54 gives the same twice: once in 900,000 runs";
    assert.equal(await firstToFail(binary, "TestRepeat", "repeat"), sentence);
  });

  it("leaves alone two sources with one seed", async () => {
    assert.deepEqual(await candidatesOf(binary, "TestOneSeedTwice", "random"), []);
  });

  it("numbers the passes anew in each run of a process, where an external test has the same name", async () => {
    const { site } = point("before", "make(chan string)");
    const plans = [3, 4, "every" as const].map((pass) => ({
      choices: [delayAt({ site, pass }, 0)],
      budgetMillis: 60_000,
    }));
    const { runs } = await pool.execute({ binary, settings: { run: "^TestTwin$", limitMillis: 60_000 }, plans });
    const effects = runs.map(({ observed }) => observed.effects[0]!);
    assert.deepEqual(
      effects.map(({ passes, times }) => [passes, times]),
      [
        [3, 1],
        [3, 0],
        [3, 3],
      ],
    );
  });

  it("keeps the effects and the trace of a process that crashes", async () => {
    const held = delayAt(point("after", "close(late)"), LONG);
    const waiting = holdAt(point("before", "<-late"), held, LONG);
    const { output, observed } = await runWith(binary, "TestCrash", [held, waiting], "light");
    assert.match(output, /panic: crashed/);
    const last = observed.trace!.events.at(-1)!;
    assert.deepEqual([observed.effects[0]!.times, last.site, last.unfinished], [1, held.site, true]);
  });

  it("delays in an Example", async () => {
    const { outcome, observed } = await runWith(binary, "Example", [delayAt(point("before", "fmt.Println"), 1000)]);
    assert.deepEqual([outcome, observed.effects[0]!.times], ["passed", 1]);
  });

  it("hides no race, whatever it forces and traces", async () => {
    assert.equal(binary.race, true, "This test needs a C compiler, for the race detector.");
    const sites = binary.sites.filter(({ func, statement }) => func === "TestRace" && !statement.includes("done"));
    const everywhere = sites.map((site) => delayAt({ site, pass: "every" }, 1));
    for (const [choices, trace] of [[[]], [everywhere, "detailed"]] as [Choice[], Plan["trace"]][]) {
      const { failures, output } = await runWith(binary, "TestRace", choices, trace);
      assert.deepEqual(
        failures.map(({ kind }) => kind),
        ["race"],
      );
      assert.doesNotMatch(output, /flakelenshook/);
    }
  });

  const examples = [
    ["labels", "map", "the map at labels.go:11 yields `zone` before `app`"],
    ["backoff", "random", "rand.Int63n at backoff.go:11 gives 0: once in 300,000 runs"],
    ["conditions", "clock", "the second turns between conditions.go:14 and conditions_test.go:11"],
  ] as const;
  for (const [name, kind, sentence] of examples) {
    it(`fails the example in ${name}`, async () => {
      const example = await build({ cwd: join(projectRoot, "examples", name) });
      // A busy machine can make a run miss the turn of the second.
      const found = (await firstToFail(example, "Test.*", kind)) ?? (await firstToFail(example, "Test.*", kind));
      assert.equal(found, sentence);
    });
  }
});
