import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../project";
import type { Counts } from "./jobs";

/** Runs test files in a mocha process of their own. */
export async function runMocha(files: string[], print: (text: string) => void): Promise<Counts> {
  const scratch = mkdtempSync(join(tmpdir(), "flakelens-mocha-"));
  const countsFile = join(scratch, "counts");
  const flags = ["--forbid-pending", "--forbid-only", "--exit", "--reporter", join(__dirname, "reporter.cjs")];
  if (process.env.GREP) flags.push("--grep", process.env.GREP);
  const env = { ...process.env, FLAKELENS_TEST_COUNTS: countsFile, FLAKELENS_CACHE: join(scratch, "cache") };
  const mocha = spawn(process.execPath, ["node_modules/mocha/bin/mocha.js", ...flags, ...files], {
    cwd: projectRoot,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  for (const output of [mocha.stdout, mocha.stderr]) output.setEncoding("utf8").on("data", print);
  const [status] = await once(mocha, "close");
  const counts: Counts = existsSync(countsFile)
    ? JSON.parse(readFileSync(countsFile, "utf8"))
    : { passed: 0, failed: 0 };
  rmSync(scratch, { recursive: true, force: true });
  // A crash outside any test is a failure too.
  return { passed: counts.passed, failed: status === 0 ? counts.failed : Math.max(1, counts.failed) };
}
