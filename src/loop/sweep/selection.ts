// From the tests that there are to those that a sweep runs.
import { dirname } from "node:path";
import type { SourceLocation } from "../../core/model";
import { runPatternOf } from "../../core/reproduce";
import type { ListedPackage, ListedTest } from "./listing";
import { NamePattern } from "./patterns";
import type { SweptTest, TestIdentity } from "./result";

/** What is searched as one test: a test function, an Example, a testify suite's method or a Ginkgo spec. */
export interface SelectedTest extends Omit<ListedTest, "kind">, SourceLocation {
  kind: ListedTest["kind"] | "spec";
  package: string;
  /** The `-run` pattern and the other flags that run it alone. */
  run: string;
  flags: string[];
  /** For a Ginkgo suite: only the specs of these files. */
  specsIn?: string[];
}

export interface SelectedPackage extends Omit<ListedPackage, "tests" | "excluded"> {
  tests: SelectedTest[];
}

export interface NameFilter {
  run?: string;
  skip?: string;
  /** In a package that holds any of these, only their tests. */
  files?: string[];
}

/** A package that cannot be listed is kept, since the test that was asked for may be in it. */
export function selectTests(packages: ListedPackage[], filter: NameFilter): SelectedPackage[] {
  const run = new NamePattern(filter.run ?? "");
  const skip = filter.skip ? new NamePattern(filter.skip) : undefined;
  return packages
    .map(({ excluded: _, ...listed }) => ({ ...listed, tests: inFiles(listed, filter.files ?? []) }))
    .map(({ tests, ...rest }) => ({
      ...rest,
      tests: tests
        .filter(({ name }) => run.touches(name) && !skip?.covers(name))
        .map((test) => ({
          ...test,
          package: rest.importPath,
          run: patternFor(test.name, run),
          flags: skip?.touches(test.name) ? [`-test.skip=${filter.skip}`] : [],
        })),
    }))
    .filter(({ tests, error }) => tests.length > 0 || error);
}

function inFiles(
  { dir, tests }: Omit<ListedPackage, "excluded">,
  files: string[],
): (ListedTest & { specsIn?: string[] })[] {
  const own = files.filter((file) => dirname(file) === dir);
  if (own.length === 0) return tests;
  return tests
    .filter(({ kind, file }) => kind === "ginkgo" || own.includes(file))
    .map((test) => (test.kind === "ginkgo" && !own.includes(test.file) ? { ...test, specsIn: own } : test));
}

/** The test alone, with what the user's pattern asks of its subtests. */
function patternFor(name: string, run: NamePattern): string {
  const own = runPatternOf(name) ?? name;
  if (run.covers(name)) return own;
  return run
    .restBelow(name)
    .map((rest) => [own, ...rest].join("/"))
    .join("|");
}

export function identityOf({
  package: importPath,
  name,
  file,
  line,
  reaches,
}: SelectedTest): TestIdentity & Pick<SweptTest, "reaches"> {
  return { package: importPath, test: name, file, line, reaches };
}
