// A sweep from start to end: choose the tests, search them on one pool, and remember how far it got.
import { randomInt } from "node:crypto";
import { sameFlake } from "../../core/identity/same";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { describeError } from "../../core/userError";
import { openBuilder } from "../build/builder";
import { sortFlags } from "../build/flags";
import { snapshotOf } from "../codeVersion";
import { type Context, failingRunOf } from "../context";
import { withNotes } from "../doubts";
import { Pool } from "../exec/pool";
import { keepShrunk } from "../replay/keep";
import { keepLog } from "../store";
import { BaseCheckout } from "./base";
import { History, historyPath } from "./history";
import { inSourceOrder, type SweepEvent, type SweepResult } from "./result";
import { type Outcomes, runSchedule } from "./schedule";
import { type ScopeRequest, scopeOf } from "./scope";
import { identityOf, type SelectedPackage } from "./selection";
import { StockBuilds } from "./stock";
import type { TrialContext } from "./trial";
import { GoWorkshop } from "./workshop";

export interface SweepOptions extends ScopeRequest, Omit<Context, "onEvent"> {
  maxMillis?: number;
  /** For each test. */
  maxRuns?: number;
  seed?: number;
  onEvent(event: SweepEvent): void;
  knownIssuesOf(failure: Failure): Promise<KnownIssue[]>;
}

const DEFAULT_MILLIS = { changed: 60_000, all: 600_000 };

export async function sweep(options: SweepOptions): Promise<SweepResult> {
  const { setup, signal, onEvent, limits, instrument, shard, seed = randomInt(2 ** 31) } = options;
  const began = performance.now();
  onEvent({ type: "selecting" });
  const builder = await openBuilder(setup, signal);
  const pool = new Pool({ workers: limits.workers, signal });
  const flags = sortFlags(setup.goTestFlags, builder.toolchain.variables.GOFLAGS);
  const stock = new StockBuilds(builder.toolchain, flags);
  let checkout: BaseCheckout | undefined;
  try {
    const { packages, root, comparison, unseen } = await scopeOf(options, builder.toolchain, setup.goTestFlags);
    const { base } = comparison ?? {};
    const tests = packages
      .flatMap((each) => each.tests)
      .map((test) => ({ ...identityOf(test), isSuite: test.kind === "ginkgo" }));
    onEvent({ type: "selected", tests, packages: packages.length, base });

    const history = await History.read(historyPath(root));
    const workshop = new GoWorkshop({ builder, pool, history, instrument, shard });
    checkout = comparison && new BaseCheckout({ ...comparison, setup, instrument, seed, signal });
    const keep: TrialContext["keep"] = async (shrunk, { searchedMillis, failuresSeen }) => {
      const { binary } = shrunk.baseline.harness;
      const code = (await snapshotOf(binary.sourceDirectories)).digest;
      const replay = await keepShrunk(shrunk, { ...setup, instrument, failuresSeen, code });
      const { log, failures } = await failingRunOf(shrunk.samples[0], binary, (each) =>
        sameFlake(each, shrunk.failure),
      );
      return {
        ...{ log, failures, replay: shrunk.broken ? undefined : replay },
        knownIssues: await options.knownIssuesOf(failures[0] ?? shrunk.failure),
        alsoOnBase: shrunk.limit ? undefined : await checkout?.failsToo(shrunk, replay.recipe, searchedMillis),
      };
    };
    const outcomes = await runSchedule({
      ...{ executor: pool, signal, limits, seed, keep, keepLog, maxRuns: options.maxRuns, leaks: options.leaks },
      serial: flags.build.includes("-p=1"),
      passesInStockBuild: (...asked) => stock.passes(...asked),
      packages: history.ordered(packages),
      maxMillis: options.maxMillis ?? DEFAULT_MILLIS[base ? "changed" : "all"],
      build: (selected) => workshop.build(selected),
      release: (binary) => workshop.release(binary),
      onTest: (test) => onEvent({ type: "swept", test }),
      onBuildError: (importPath, error) => onEvent({ type: "buildError", package: importPath, error }),
      onProgress: (progress) => onEvent({ type: "sweeping", ...progress }),
    });

    return {
      ...{ root, base, unseen, shard, seed, buildErrors: outcomes.buildErrors },
      tests: outcomes.tests.map(({ swept }) => swept).sort(inSourceOrder),
      notes: [
        ...withNotes(workshop.notices).notes,
        ...(checkout?.notes ?? []),
        ...(await remember(history, root, packages, outcomes)),
      ],
      seconds: (performance.now() - began) / 1000,
      searchSeconds: outcomes.searchMillis / 1000,
      cancelled: signal.aborted || undefined,
    };
  } finally {
    await pool.dispose();
    checkout?.dispose();
    stock.dispose();
    builder.dispose();
  }
}

/** Gives a note if the history cannot be written, which must not cost the findings. */
async function remember(
  history: History,
  root: string,
  packages: SelectedPackage[],
  { tests }: Outcomes,
): Promise<string[]> {
  const digests = new Map(packages.map(({ importPath, digest }) => [importPath, digest]));
  const tried = tests.filter(({ swept }) => swept.outcome !== "not-reached" || swept.reason);
  for (const { selected, swept } of tried) {
    history.record(selected, digests.get(selected.package) ?? "", {
      runs: swept.runs,
      failed: swept.outcome === "failed",
    });
  }
  try {
    if (tried.length > 0) await history.write(historyPath(root));
    return [];
  } catch (error) {
    return [`The next sweep will not know what this one tried. ${describeError(error)}`];
  }
}
