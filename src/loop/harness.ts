import { buildTest, instrumentTest } from "./build/build";
import { realPath } from "./build/overlay";
import type { Harness, HarnessOptions, Run, SearchResult, Site, Target } from "./model";
import { Conditions } from "./run/conditions";
import { makeFirstRun } from "./run/firstRun";
import { runMany } from "./run/runMany";
import { GO_TEST_TIMEOUT_MILLIS, Runner } from "./run/runner";
import { Scratch } from "./run/scratch";
import { calibrate } from "./search/calibrate";
import { Search } from "./search/search";
import type { Subject } from "./search/subject";

/** Builds the test and runs it once. A build error, a pattern that matches nothing and a skipped test are errors. */
export async function openHarness(target: Target, options: HarnessOptions = {}): Promise<Harness> {
  const scratch = new Scratch();
  let runner: Runner | undefined;
  const dispose = async (): Promise<void> => {
    await runner?.dispose();
    scratch.remove();
  };
  try {
    const began = performance.now();
    const binary = await buildTest(target, scratch.path, options);
    const buildSeconds = (performance.now() - began) / 1000;

    options.onPhase?.("first-run");
    const pattern = target.run || binary.flags.run;
    runner = new Runner(binary, pattern, scratch, options);
    const limitMillis = options.runTimeout ?? binary.flags.timeoutMillis ?? GO_TEST_TIMEOUT_MILLIS;
    const first = await makeFirstRun(runner, pattern, limitMillis);
    const { sites = [], tests = [] } = binary.overlay ?? {};
    const neighbours = pattern && first.tests.length > 0 ? tests.filter((name) => !first.tests.includes(name)) : [];
    const conditions = new Conditions(binary, options, first);
    // Examples run once however high the count.
    conditions.reuse &&= first.tests.some((name) => tests.includes(name));
    return harnessOf({ runner, conditions, sites, first, neighbours }, buildSeconds, dispose);
  } catch (error) {
    await dispose();
    throw error;
  }
}

/** The sites that a harness would have, without compiling or running anything. */
export async function listSites(
  target: Target,
  options: Pick<HarnessOptions, "signal" | "extraSites"> = {},
): Promise<Pick<Harness, "sites" | "moduleRoot" | "packageDirectory">> {
  const scratch = new Scratch();
  try {
    const { graph, overlay } = await instrumentTest(target, scratch.path, options);
    return { sites: overlay.sites, moduleRoot: graph.module.root, packageDirectory: graph.tested.Dir };
  } finally {
    scratch.remove();
  }
}

function harnessOf(subject: Subject, buildSeconds: number, dispose: () => Promise<void>): Harness {
  const { runner, conditions, sites, first, neighbours } = subject;
  const { graph, overlay, race, notes } = runner.binary;
  let uncounted: Run | undefined = first.run;
  let calibrated: Promise<unknown> | undefined;
  return {
    sites,
    notes,
    race,
    buildSeconds,
    dispose,
    moduleRoot: graph.module.root,
    importPath: graph.tested.ImportPath,
    packageDirectory: graph.tested.Dir,
    firstRun: first.run,
    tests: { targets: first.tests, neighbours },
    get workers(): number {
      return conditions.workers;
    },
    extraSite(file, line): Site | undefined {
      const extra = overlay?.extra.find((each) => each.file === realPath(file) && each.line === line);
      return extra && sites[extra.id];
    },
    async run(schedule, options = {}): Promise<Run> {
      const [run] = await runMany(runner, conditions, [schedule], options);
      if (!run) throw new Error("The test process reported no run.");
      return run;
    },
    async runMany(schedules, options = {}): Promise<Run[]> {
      if (schedules.length > 1 && (options.batch || conditions.workers > 1 || conditions.mayCrowd)) {
        calibrated ??= calibrate(subject, options.signal).then((noticed) => notes.push(...noticed));
        await calibrated;
      }
      return runMany(runner, conditions, schedules, options);
    },
    search(options = {}): Promise<SearchResult> {
      const earlier = options.delaysOnly || options.fixed ? undefined : uncounted;
      uncounted = undefined;
      return new Search(subject, options).run(earlier);
    },
  };
}
