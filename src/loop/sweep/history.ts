// How much earlier sweeps tried of each test, so that the next starts with what was least tried or has changed.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { cachePath } from "../../io/cacheDirectory";
import { parseJson, writeAtomically } from "../../io/files";
import type { SelectedPackage, SelectedTest } from "./selection";

const VERSION = 1;
const KEPT_DAYS = 90;
const DAY_MILLIS = 24 * 3_600_000;

const entrySchema = z.object({
  /** The digests of the test's own code, and of the code that its package is built from. */
  test: z.string(),
  code: z.string(),
  /** Of all sweeps since the test's own code changed. */
  runs: z.number(),
  failed: z.optional(z.boolean()),
  /** Days since 1970. */
  day: z.number(),
});
const historySchema = z.object({ version: z.literal(VERSION), tests: z.record(z.string(), entrySchema) });

type Entry = z.infer<typeof entrySchema>;

export class History {
  private readonly recorded = new Map<string, Entry>();

  constructor(private readonly earlier: Map<string, Entry> = new Map()) {}

  /** A file that is missing or damaged is an empty history, which costs only the order of one sweep. */
  static async read(path: string): Promise<History> {
    return new History(await entriesIn(path));
  }

  /** Each package with its tests in order, and the packages by their first tests. */
  ordered(packages: SelectedPackage[]): SelectedPackage[] {
    const firstRank = ({ tests: [first], digest }: SelectedPackage): number[] =>
      first ? this.rankOf(first, digest) : [];
    return packages
      .map((each) => ({ ...each, tests: this.orderedTests(each.tests, each.digest) }))
      .sort((a, b) => compareRanks(firstRank(a), firstRank(b)));
  }

  orderedTests(tests: SelectedTest[], codeDigest: string): SelectedTest[] {
    return tests.toSorted((a, b) => compareRanks(this.rankOf(a, codeDigest), this.rankOf(b, codeDigest)));
  }

  /** First is a new, edited or failed test, then one whose other code changed. Among equals: the nearest to a change, the least run. */
  private rankOf(test: SelectedTest, codeDigest: string): number[] {
    const entry = this.earlier.get(keyOf(test));
    if (!entry || entry.test !== test.digest || entry.failed) return [0, test.distance, 0];
    return [entry.code === codeDigest ? 2 : 1, test.distance, entry.runs];
  }

  record(test: SelectedTest, codeDigest: string, { runs, failed }: { runs: number; failed: boolean }): void {
    const entry = this.earlier.get(keyOf(test));
    this.recorded.set(keyOf(test), {
      test: test.digest,
      code: codeDigest,
      runs: runs + (entry?.test === test.digest ? entry.runs : 0),
      failed: failed || undefined,
      day: today(),
    });
  }

  /** Keeps what another sweep wrote meanwhile. */
  async write(path: string): Promise<void> {
    const all = [...new Map([...(await entriesIn(path)), ...this.recorded])];
    const tests = Object.fromEntries(all.filter(([, { day }]) => today() - day <= KEPT_DAYS));
    await writeAtomically(path, `${JSON.stringify({ version: VERSION, tests })}\n`);
  }
}

export function historyPath(root: string): string {
  return cachePath("sweeps", `${createHash("sha256").update(root).digest("hex").slice(0, 16)}.json`);
}

async function entriesIn(path: string): Promise<Map<string, Entry>> {
  const stored = historySchema.safeParse(parseJson(await readFile(path, "utf8").catch(() => "")));
  return new Map(Object.entries(stored.data?.tests ?? {}));
}

function compareRanks(a: number[], b: number[]): number {
  return a.map((value, at) => value - (b[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function keyOf(test: SelectedTest): string {
  return `${test.package} ${test.name}`;
}

function today(): number {
  return Math.floor(Date.now() / DAY_MILLIS);
}
