import { Scratch } from "../exec/scratch";
import { instrumentTest } from "../run/build";
import { realPath } from "../run/overlay";
import { runMany } from "../run/runMany";
import type { Harness, HarnessOptions, Run, SearchResult, Site, Target } from "./model";
import { calibrate } from "./search/calibrate";
import { Search } from "./search/search";
import { openSubject, type Subject } from "./subject";

/** Builds the test and runs it once. A build error, a pattern that matches nothing and a skipped test are errors. */
export async function openHarness(target: Target, options: HarnessOptions = {}): Promise<Harness> {
  return harnessOf(await openSubject(target, options));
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

export function harnessOf(subject: Subject): Harness {
  const { runner, conditions, sites, first, neighbours, buildSeconds, dispose } = subject;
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
      if (schedules.length > 1 && (conditions.workers > 1 || conditions.mayCrowd)) {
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
