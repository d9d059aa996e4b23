// `npm test [-- STAGE|FILE…]`. With GREP set, only the tests whose titles match it run.
import { globSync } from "tinyglobby";
import { UserError } from "../../src/core/userError";
import { provideDelve } from "../delve";
import { provideBrowser, provideEditor } from "../editor/provision";
import { mustRun, onPath, projectRoot, runScript } from "../project";
import { runHostTests } from "./host";
import { type Job, runJobs } from "./jobs";
import { failedChecks } from "./lint";
import { runMocha } from "./mocha";

/** The longest come first, so that they do not run alone at the end. */
const SUITES = ["browser", "cli", "host", "unit"];
const ERROR_LENGTH = 1500;

runScript(async () => {
  const asked = process.argv.slice(2);
  const wanted = asked.length > 0 ? asked : ["lint", ...SUITES];
  const files = wanted.filter((name) => name !== "lint").flatMap(testFilesOf);
  if (!onPath("go")) {
    throw new UserError("The tests run the real go, which is not on PATH.", {
      hint: "Install it from https://go.dev/dl, or with: micromamba install -c conda-forge go",
    });
  }
  mustRun(process.execPath, ["scripts/build.mjs"]);

  const faults = wanted.includes("lint") ? failedChecks() : [];
  if (files.some((file) => /^test\/(?:browser|host)\//.test(file))) {
    // Once, before two jobs would both install them.
    if ((await provideEditor()).kind === "code-server") provideBrowser();
  }
  if (files.some((file) => /^test\/(?:browser|cli)\/why\b/.test(file))) provideDelve();
  const outcomes = [...(await runJobs(jobsOf(files)))];
  const passed = outcomes.reduce((sum, [, outcome]) => sum + outcome.passed, 0);
  const failed = outcomes.flatMap(([, outcome]) => outcome.failed);
  // Again at the end, since a CI service may show only the last lines.
  for (const { title, error } of failed) console.log(`✘ ${title}\n${error.slice(0, ERROR_LENGTH)}\n`);
  if (files.length > 0) console.log(`${passed} passed, ${failed.length} failed`);
  faults.push(...outcomes.filter(([, outcome]) => outcome.failed.length > 0).map(([{ name }]) => name));
  if (faults.length > 0) throw new UserError(`Failed: ${faults.join(", ")}.`);
});

/** One job for each suite, and for each folder of the command line's. */
function jobsOf(files: string[]): Job[] {
  const nameOf = (file: string): string => /^test\/(?:cli\/[^/.]+(?=\/)|[^/]+)/.exec(file)?.[0] ?? file;
  const ordered = SUITES.flatMap((suite) => files.filter((file) => file.startsWith(`test/${suite}/`)));
  return [...new Set(ordered.map(nameOf))].map((name) => {
    const own = ordered.filter((file) => nameOf(file) === name);
    return { name, run: (print) => (name === "test/host" ? runHostTests : runMocha)(own, print) };
  });
}

function testFilesOf(name: string): string[] {
  const path = SUITES.includes(name) ? `test/${name}` : name;
  const files = globSync([path, `${path}/**`], { cwd: projectRoot }).filter((file) => file.endsWith(".test.ts"));
  if (files.length > 0) return files.sort();
  throw new UserError(`No test is at ${name}.`, {
    hint: `Name a file, a folder or one of: lint, ${SUITES.join(", ")}.`,
  });
}
