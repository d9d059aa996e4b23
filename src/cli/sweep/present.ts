// Prints and saves a sweep's report. Whatever may leave the machine is made from a masked copy.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Secrets, secretsPrintedIn } from "../../core/secrets/mask";
import { withoutRunnerCommands } from "../../core/text/plainText";
import { writeAtomically } from "../../io/files";
import { formatReplay } from "../../loop/replay/file";
import { maskedDocument } from "../../loop/shards/masking";
import { addToJobSummary } from "../explain/github";
import { screenOf } from "../explain/screen";
import { sweepAnnotations } from "./github";
import { sweepJUnit } from "./junit";
import { sweepMarkdown } from "./markdown";
import type { SweepReport } from "./report";
import { describeSweep } from "./terminal";

export interface OutputFlags {
  format?: "text" | "json" | "github" | "markdown" | "junit";
  json?: boolean;
  all?: boolean;
  save?: string;
}

/** `seen` is whatever else may show a secret, such as the whole failures. */
export function maskedReport(report: SweepReport, seen: unknown): SweepReport {
  return maskedDocument(report, new Secrets().learn([process.env, seen])) as SweepReport;
}

/** A test may print a secret beside its name, and then fail with the bare value. */
export async function secretsInLogsOf(tests: { log?: string }[]): Promise<unknown[]> {
  const found = [];
  for (const { log } of tests) if (log) found.push(secretsPrintedIn(await readFile(log, "utf8").catch(() => "")));
  return found;
}

/** Any format but JSON. */
export async function render(report: SweepReport, masked: SweepReport, flags: OutputFlags): Promise<string> {
  const text = (shown: SweepReport): string =>
    withoutRunnerCommands(describeSweep(shown, flags.all ?? false, screenOf()));
  switch (flags.format) {
    case "markdown":
      return `${withoutRunnerCommands(sweepMarkdown(masked))}\n`;
    case "junit":
      return `${sweepJUnit(masked)}\n`;
    case "github":
      await addToJobSummary(sweepMarkdown(masked));
      return `${[text(masked), ...sweepAnnotations(masked)].join("\n")}\n`;
    default:
      return `${text(report)}\n`;
  }
}

/** Writes the document, the JUnit report and each replay. */
export async function saveResults(masked: SweepReport, folder: string): Promise<void> {
  const names = new Set<string>();
  for (const { test, package: importPath, replay } of masked.tests) {
    if (!replay) continue;
    const stem = `${importPath.replace(/.*\//, "")}.${test}`.replace(/[^\w.]+/g, "-").slice(0, 100);
    const name = names.has(stem.toLowerCase()) ? `${stem}-${names.size}` : stem;
    names.add(name.toLowerCase());
    await writeAtomically(join(folder, `${name}.flakelens.json`), formatReplay(replay.recipe));
  }
  await writeAtomically(join(folder, "sweep.json"), `${JSON.stringify({ schema: 1, ...masked })}\n`);
  await writeAtomically(join(folder, "junit.xml"), `${sweepJUnit(masked)}\n`);
}
