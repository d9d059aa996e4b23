// The first run, plain and alone: it shows that something runs at all, and how long it takes.
import { UserError } from "../../core/userError";
import type { Run } from "../old/model";
import type { TracedPass } from "./hookProtocol";
import type { Runner } from "./runner";

export interface FirstRun {
  run: Run;
  /** Passes before the first test began, by site. */
  setup: Map<number, number>;
  trace: TracedPass[];
  /** The processor time that it took, where the hook could tell. */
  busyMillis?: number;
  /** The top-level tests that ran. */
  tests: string[];
}

const RESULT = /^[ \t]*--- (PASS|FAIL|SKIP): (\S+) \(/gm;

export async function makeFirstRun(
  runner: Runner,
  pattern: string | undefined,
  limitMillis: number,
): Promise<FirstRun> {
  let output = "";
  const { runs, setup, trace, busyMillis, millis } = await runner.execute(
    { runs: [{ schedule: { delays: [] }, budgetMillis: 0, profile: true }], limitMillis, trace: true },
    {
      onVerboseOutput(text) {
        output = text;
      },
    },
  );
  runner.throwIfClosed();
  const [run] = runs;
  if (!run) throw new Error("The test process reported no run.");
  runner.startMillis = Math.max(1, millis - run.millis);

  const { ImportPath } = runner.binary.graph.tested;
  const tests = [...new Set(Array.from(output.matchAll(/^=== RUN +([^\s/]+)$/gm), (match) => match[1] ?? ""))];
  if (run.outcome === "passed") checkSomethingRan(output, ImportPath, pattern);
  else if (tests.length === 0) checkItStarted(output, ImportPath);
  return { run, setup, trace, busyMillis, tests };
}

function checkItStarted(output: string, importPath: string): void {
  const refusal =
    /^(flag provided but not defined|flag needs an argument|invalid .*value .* for |testing: invalid regexp).*/m;
  const complaint = refusal.exec(output)?.[0];
  if (complaint) throw new UserError(`The tests of ${importPath} did not start: ${complaint}`);
  const sanitizer = /^.*ThreadSanitizer.*/m.exec(output)?.[0];
  if (sanitizer) {
    throw new UserError(`The race detector does not work on this machine: ${sanitizer}`, {
      hint: "Loop without it: -- -race=false",
    });
  }
}

function checkSomethingRan(output: string, importPath: string, pattern: string | undefined): void {
  const results = Array.from(output.matchAll(RESULT), ([, verdict, name = ""]) => ({ verdict, name }));
  if (/^(testing: )?warning: no tests to run$/m.test(output) || results.length === 0) {
    const what = pattern ? `No test in ${importPath} matches ${pattern}` : `${importPath} has no test to run`;
    throw new UserError(`${what}, so nothing ran.`, { hint: `List its tests with: go test -list . ${importPath}` });
  }
  if (/Ran 0 of \d+ Specs/.test(output)) {
    throw new UserError(`No Ginkgo spec in ${importPath} ran: each is filtered out, pending or skipped.`, {
      hint: "A focus is matched against the suite's description followed by the spec's text.",
    });
  }
  const parents = new Set(
    results.flatMap(({ name }) => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index))),
  );
  const innermost = results.filter(({ name }) => !parents.has(name));
  const [skipped] = innermost;
  if (skipped && innermost.every(({ verdict }) => verdict === "SKIP")) {
    const reason = output
      .match(/^ +\S+\.go:\d+: .*/gm)
      ?.at(-1)
      ?.trim();
    throw new UserError(`${skipped.name} was skipped, so nothing ran.${reason ? ` It said: ${reason}` : ""}`, {
      hint: "Give it the flags or the environment that it needs.",
    });
  }
}
