// `npm test [-- STAGE|FILE…]`. With GREP set, only the tests whose titles match it run.
import { globSync } from "tinyglobby";
import { UserError } from "../../src/core/userError";
import { mustRun, onPath, projectRoot, runScript } from "../project";
import { runHostTests } from "./host";
import { failedChecks } from "./lint";
import { type Counts, runMocha } from "./mocha";

const SUITES: Record<string, (files: string[]) => Counts | Promise<Counts>> = {
  unit: runMocha,
  cli: runMocha,
  host: runHostTests,
  browser: runMocha,
};

runScript(async () => {
  const asked = process.argv.slice(2);
  const wanted = asked.length > 0 ? asked : ["lint", ...Object.keys(SUITES)];
  const files = wanted.filter((name) => name !== "lint").flatMap(testFilesOf);
  if (!onPath("go")) {
    throw new UserError("The tests run the real go, which is not on PATH.", {
      hint: "Install it from https://go.dev/dl, or with: micromamba install -c conda-forge go",
    });
  }
  mustRun(process.execPath, ["scripts/build.mjs"]);

  const faults = wanted.includes("lint") ? failedChecks() : [];
  const total = { passed: 0, failed: 0 };
  for (const [suite, run] of Object.entries(SUITES)) {
    const own = files.filter((file) => file.startsWith(`test/${suite}/`));
    if (own.length === 0) continue;
    console.log(`\n== ${suite}`);
    const { passed, failed } = await run(own);
    total.passed += passed;
    total.failed += failed;
    if (failed > 0) faults.push(`the ${suite} tests`);
  }
  if (files.length > 0) console.log(`${total.passed} passed, ${total.failed} failed`);
  if (faults.length > 0) throw new UserError(`Failed: ${faults.join(", ")}.`);
});

function testFilesOf(name: string): string[] {
  const path = name in SUITES ? `test/${name}` : name;
  const files = globSync([path, `${path}/**`], { cwd: projectRoot }).filter((file) => file.endsWith(".test.ts"));
  if (files.length > 0) return files.sort();
  throw new UserError(`No test is at ${name}.`, {
    hint: `Name a file, a folder or one of: lint, ${Object.keys(SUITES).join(", ")}.`,
  });
}
