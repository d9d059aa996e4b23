import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { succeeds } from "../project";

export interface Counts {
  passed: number;
  failed: number;
}

/** Runs test files in a mocha process of their own. */
export function runMocha(files: string[]): Counts {
  const scratch = mkdtempSync(join(tmpdir(), "flakelens-mocha-"));
  const countsFile = join(scratch, "counts");
  const flags = ["--forbid-pending", "--forbid-only", "--exit", "--reporter", join(__dirname, "reporter.cjs")];
  if (process.env.GREP) flags.push("--grep", process.env.GREP);
  const env = { ...process.env, FLAKELENS_TEST_COUNTS: countsFile, FLAKELENS_CACHE: join(scratch, "cache") };
  const ok = succeeds(process.execPath, ["node_modules/mocha/bin/mocha.js", ...flags, ...files], { env });
  const counts: Counts = existsSync(countsFile)
    ? JSON.parse(readFileSync(countsFile, "utf8"))
    : { passed: 0, failed: 0 };
  rmSync(scratch, { recursive: true, force: true });
  // A crash outside any test is a failure too.
  return { passed: counts.passed, failed: ok ? counts.failed : Math.max(1, counts.failed) };
}
