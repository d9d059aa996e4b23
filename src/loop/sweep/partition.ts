// Deals the tests out to shards. Every shard works this out alone, so it rests on nothing but the list of tests.
import type { SelectedPackage } from "./selection";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** A build takes about as long as the search of this many tests. */
const BUILD_COST = 10;
/** A package is split only where it would be more than this share of one shard's tests. */
const LARGEST_SHARE = 1 / 4;

/** Every shard gets a Ginkgo suite, whose specs are known only once it is built: `shareOfSpecs` deals those. */
export function shareOf(packages: SelectedPackage[], { index, count }: Shard): SelectedPackage[] {
  const total = packages.reduce((sum, { tests }) => sum + tests.length, 0);
  const largest = Math.max(1, Math.ceil((total / count) * LARGEST_SHARE));
  const pieces = packages.flatMap((each) => {
    const tests = each.tests.filter(({ kind }) => kind !== "ginkgo");
    const parts = Math.max(Math.min(count, Math.ceil(tests.length / largest)), each.tests.length === 0 ? 1 : 0);
    // Neighbours in a file tend to be equally slow, so they go to different pieces.
    return Array.from({ length: parts }, (_, part) => ({ each, tests: tests.filter((_, at) => at % parts === part) }));
  });
  pieces.sort((a, b) => b.tests.length - a.tests.length || (a.each.importPath < b.each.importPath ? -1 : 1));

  const loads = Array.from({ length: Math.min(count, pieces.length) }, (_, at) => ({ shard: at + 1, load: 0 }));
  const own = new Set<object>();
  for (const { each, tests } of pieces) {
    const lightest = loads.reduce((best, next) => (next.load < best.load ? next : best));
    lightest.load += tests.length + BUILD_COST;
    if (lightest.shard === index) for (const taken of [each, ...tests]) own.add(taken);
  }
  return packages
    .map((each) => ({ each, tests: each.tests.filter((test) => own.has(test) || test.kind === "ginkgo") }))
    .filter(({ each, tests }) => tests.length > 0 || own.has(each))
    .map(({ each, tests }) => ({ ...each, tests }));
}

/** `specs` is in the same order on every shard. Each package starts its deal at another shard. */
export function shareOfSpecs<Spec>(specs: Spec[], importPath: string, { index, count }: Shard): Spec[] {
  const first = [...importPath].reduce((sum, character) => sum + character.charCodeAt(0), 0);
  return specs.filter((_, at) => (first + at) % count === index - 1);
}
