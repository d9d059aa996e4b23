import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../project";
import type { Outcome } from "./jobs";

/** Runs test files in a mocha process of their own. */
export async function runMocha(files: string[], print: (text: string) => void): Promise<Outcome> {
  const scratch = mkdtempSync(join(tmpdir(), "flakelens-mocha-"));
  const outcomeFile = join(scratch, "outcome");
  const flags = ["--forbid-pending", "--forbid-only", "--exit", "--reporter", join(__dirname, "reporter.cjs")];
  if (process.env.GREP) flags.push("--grep", process.env.GREP);
  const env = { ...process.env, FLAKELENS_TEST_OUTCOME: outcomeFile, FLAKELENS_CACHE: join(scratch, "cache") };
  const mocha = spawn(process.execPath, ["node_modules/mocha/bin/mocha.js", ...flags, ...files], {
    cwd: projectRoot,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  for (const output of [mocha.stdout, mocha.stderr]) output.setEncoding("utf8").on("data", print);
  const [status] = await once(mocha, "close");
  const outcome: Outcome = existsSync(outcomeFile)
    ? JSON.parse(readFileSync(outcomeFile, "utf8"))
    : { passed: 0, failed: [] };
  rmSync(scratch, { recursive: true, force: true });
  if (status !== 0 && outcome.failed.length === 0) {
    outcome.failed.push({ title: files.join(" "), error: `Mocha ended with status ${status}, outside any test.` });
  }
  return outcome;
}
