import type { ListedPackage, ListedTest } from "../../../../src/loop/sweep/listing";
import { selectTests } from "../../../../src/loop/sweep/selection";

export function listed(
  importPath: string,
  tests: (string | (Partial<ListedTest> & { name: string }))[],
  more = {},
): ListedPackage {
  const dir = `/src/${importPath}`;
  const whole = (test: (typeof tests)[0], at: number): ListedTest => ({
    ...{ kind: "test" as const, file: `${dir}/a_test.go`, line: at + 1, digest: "own", distance: 0 },
    ...(typeof test === "string" ? { name: test } : test),
  });
  return { importPath, dir, digest: "code", tests: tests.map(whole), excluded: [], ...more };
}

export const selected = (...packages: ListedPackage[]) => selectTests(packages, {});

export const numbered = (amount: number) => Array.from({ length: amount }, (_, at) => `Test${at}`);
