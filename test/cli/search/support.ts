import assert from "node:assert/strict";
import { harnessOf } from "../../../src/loop/old/harness";
import type { Harness, HarnessOptions, Run, Schedule, SearchOptions, Site, Target } from "../../../src/loop/old/model";
import { openSubject, type Subject } from "../../../src/loop/old/subject";
import { fixturePath, scratch } from "../../support/files";

process.env.FLAKELENS_CACHE ??= scratch();

export const shapes = fixturePath("loop", "shapes");

export const moduleOf = (files: Record<string, string>, go = "1.19") =>
  scratch({ "go.mod": `module example.com/m\n\ngo ${go}\n`, ...files });

/** A module with one test file, which imports `testing` and the packages named. */
export const testModule = (imports: string, body: string, go?: string) =>
  moduleOf({ "m_test.go": testFile(imports, body) }, go);

export function testFile(imports: string, body: string): string {
  const paths = ["testing", ...imports.split(" ").filter(Boolean)].map((path) => `"${path}"`);
  return `package m\nimport (${paths.join("; ")})\n${body}\n`;
}

export type Opening = Partial<Target> & HarnessOptions & { cwd: string };

/** Makes the runs as a search does: one process goes on until a run fails. */
type InOneProcess = (schedules: Schedule[], budgetMillis?: number) => Promise<Run[]>;

export async function withHarness<T>(
  opening: Opening,
  work: (harness: Harness, inOneProcess: InOneProcess, subject: Subject) => Promise<T> | T,
): Promise<T> {
  const go = process.env.FLAKELENS_TEST_GO ?? "go";
  const subject = await openSubject(
    { packagePattern: ".", goTestFlags: [], go, env: {}, instrument: [], ...opening },
    opening,
  );
  const inOneProcess: InOneProcess = async (schedules, budgetMillis = 1000) => {
    const runs = schedules.map((schedule) => ({ schedule, budgetMillis, profile: true }));
    return (await subject.runner.execute({ runs, limitMillis: 60_000 })).runs;
  };
  try {
    return await work(harnessOf(subject), inOneProcess, subject);
  } finally {
    await subject.dispose();
  }
}

export const shape = (directory: string, test: string): Opening => ({
  cwd: shapes,
  packagePattern: `./${directory}`,
  run: `^${test}$`,
});

export async function mustFind(harness: Harness, text: RegExp, options: SearchOptions = {}): Promise<Run> {
  const { found, notes, runs } = await harness.search({ maxMillis: 90_000, seed: 1, ...options });
  assert.ok(found, `nothing found in ${runs} runs: ${notes.join("\n")}`);
  assert.match(found.output, text);
  return found;
}

export function siteAt(harness: Harness, statement: string, position: Site["position"] = "before"): Site {
  const site = harness.sites.find((each) => each.statement === statement && each.position === position);
  assert.ok(site, `no site ${position} ${statement}`);
  return site;
}
