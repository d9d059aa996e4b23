// The real libraries print, the real `go test` frames it, and the log's reader cuts it into messages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { diffsOf } from "../../../src/core/diff/diffsOf";
import { analyse } from "../../../src/core/failures/reader";
import type { Failure } from "../../../src/core/model";
import { run } from "../../support/cli";
import { fixturePath, scratch } from "../../support/files";
import { described } from "../../unit/core/diff/check";
import { faultOf, type Truth } from "./mutations";
import { SAMPLES } from "./samples";

const SEEDS = process.env.FLAKELENS_ROUNDTRIP_SEEDS ?? "8";
const FIRST_SEED = process.env.FLAKELENS_ROUNDTRIP_FIRST_SEED ?? "1";

async function goTest(args: string[], env = {}): Promise<string> {
  const cwd = fixturePath("values", "roundtrip");
  const { stdout, stderr } = await run("go", ["test", "-v", "-count=1", ".", ...args], { cwd, env });
  assert.match(stdout, /^--- FAIL: Test/m, stdout + stderr);
  return stdout;
}

/** What happens to a message on its way into an issue. */
const DAMAGE: Record<string, (text: string) => string> = {
  "as printed": (text) => text,
  "with spaces for tabs and no-break spaces": (text) => text.replaceAll("\t", "    ").replaceAll("\u00a0", " "),
  "without indentation": (text) => text.replace(/^[ \t\u00a0]+/gm, ""),
  "with more indentation": (text) => text.replaceAll("\n", "\n    "),
  "with a blank line after each": (text) => text.replaceAll("\n", "\n\n"),
  "without blank lines": (text) => text.replace(/\n\s*\n/g, "\n"),
};

describe("random values with known mutations", function () {
  // The first run downloads and compiles the libraries.
  this.timeout(600_000);
  let truths: Truth[];
  let failures: Failure[];

  before(async () => {
    const file = join(scratch(), "truth.jsonl");
    const log = await goTest(["-run=TestPrinters", `-seeds=${SEEDS}`, `-first-seed=${FIRST_SEED}`], {
      ROUNDTRIP_TRUTH: file,
    });
    truths = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const analysis = analyse(log);
    assert.deepEqual(analysis.notes, [], "The log is too large to be kept whole: use fewer seeds at a time.");
    failures = analysis.failures;
    assert.equal(failures.length, truths.length);
  });

  for (const [name, damage] of Object.entries(DAMAGE)) {
    it(`come back as exactly those changes from every printer, ${name}`, () => {
      const faults = truths.flatMap((truth, index) => {
        // Indentation is YAML's only structure.
        if (truth.printer === "yaml" && name === "without indentation") return [];
        const failure = failures[index]!;
        const messages = failure.messages.map((message) => ({ ...message, text: damage(message.text) }));
        return faultOf(truth, { ...failure, messages }) ?? [];
      });
      assert.equal(faults.join("\n"), "");
    });
  }
});

describe("what a real library prints for", function () {
  this.timeout(600_000);
  let failures: Map<string | undefined, Failure>;

  before(async () => {
    const log = await goTest(["-run=TestSamples|Example"]);
    failures = new Map(analyse(log).failures.map((failure) => [failure.test?.replace("TestSamples/", ""), failure]));
  });

  it("each sample is checked", () => assert.deepEqual([...failures.keys()].sort(), Object.keys(SAMPLES).sort()));

  for (const [name, changes] of Object.entries(SAMPLES)) {
    it(name, () => assert.deepEqual(described(diffsOf(failures.get(name)!)), changes));
  }
});
