// Builds a sweep's packages, and asks a Ginkgo suite for its specs.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "../../core/userError";
import { parseJson } from "../../io/files";
import type { Binary, Builder, BuildNotice } from "../build/model";
import type { Pool } from "../exec/pool";
import type { History } from "./history";
import { type Shard, shareOfSpecs } from "./partition";
import type { Workshop } from "./schedule";
import type { SelectedPackage, SelectedTest } from "./selection";
import { specsOf } from "./specs";

interface Parts {
  builder: Builder;
  pool: Pool;
  history: History;
  instrument: string[];
  shard?: Shard;
}

/** A dry run runs no spec, but it does run init and TestMain. */
const DRY_RUN_MILLIS = 120_000;

export class GoWorkshop implements Workshop {
  readonly notices: BuildNotice[] = [];

  constructor(private readonly parts: Parts) {}

  async build({ importPath, dir, error, tests, digest }: SelectedPackage): ReturnType<Workshop["build"]> {
    const { builder, history, instrument } = this.parts;
    if (error) throw new UserError(`${importPath} does not build:\n${error}`);
    const binary = await builder.build(dir, { instrument });
    if (binary.instrumentingError) {
      builder.release(binary);
      throw new UserError(`${importPath} could not be instrumented:\n${binary.instrumentingError}`);
    }
    // Most packages import only some of the dependencies that a sweep names.
    this.notices.push(...binary.notices.filter(({ kind }) => kind !== "pattern-unmatched"));
    const expanded: SelectedTest[] = [];
    for (const test of tests) expanded.push(...(test.kind === "ginkgo" ? await this.specs(test, binary) : [test]));
    return { binary, tests: history.orderedTests(expanded, digest) };
  }

  release(binary: Binary): void {
    this.parts.builder.release(binary);
  }

  /** A suite that cannot list its specs is one test. */
  private async specs(host: SelectedTest, binary: Binary): Promise<SelectedTest[]> {
    const { pool, shard } = this.parts;
    const report = join(dirname(binary.launch.path), `${host.name}.json`);
    const args = [`-test.run=${host.run}`, "-ginkgo.dry-run", `-ginkgo.json-report=${report}`];
    await pool.capture(binary, args, pool.clock.timeout(DRY_RUN_MILLIS)).catch(() => {});
    const specs = specsOf(host, parseJson(await readFile(report, "utf8").catch(() => ""))) ?? [host];
    return shard ? shareOfSpecs(specs, host.package, shard) : specs;
  }
}
