// Annotations and the job summary, for GitHub Actions.
import { appendFile } from "node:fs/promises";
import type { Failure, SourceLocation } from "../../core/model";
import { maskedReportOf } from "../../core/report/masked";
import { type Annotated, annotationOf, type Level } from "../../core/report/outputs/annotation";
import { describeError } from "../../core/userError";
import { findCheckout } from "../../io/github/remotes";
import { stepsBelow } from "../../io/workspace/files";
import { SourceLocator } from "../../io/workspace/locator";
import { summaryMarkdown } from "./markdown";
import type { MaskedRun } from "./maskedRun";
import { warn } from "./screen";

/** GitHub shows ten errors and ten warnings a step, and drops the rest without a word. */
const MOST_OF_A_LEVEL = 10;

export async function reportToGitHub(run: MaskedRun): Promise<void> {
  const root = process.env.GITHUB_WORKSPACE || (await findCheckout("."))?.root || process.cwd();
  for (const line of await annotationsOf(run, root)) process.stdout.write(`${line}\n`);
  await addToJobSummary(summaryMarkdown(run));
}

export async function addToJobSummary(markdown: string): Promise<void> {
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (!summary)
    return warn("GITHUB_STEP_SUMMARY is not set, so no job summary was written. --format markdown prints it.");
  await appendFile(summary, `${markdown}\n`).catch((error: unknown) =>
    warn(`The job summary could not be written: ${describeError(error)}`),
  );
}

async function annotationsOf(run: MaskedRun, root: string): Promise<string[]> {
  const locator = new SourceLocator([root]);
  const written: Record<Level, string[]> = { error: [], warning: [] };
  // Each row's main flake comes first, so that one cause under many tests cannot use up all ten annotations.
  const { rows } = run.ranking;
  for (const { example } of [
    ...rows.map(({ flakes }) => flakes[0]),
    ...rows.flatMap(({ flakes }) => flakes.slice(1)),
  ]) {
    const level = run.passes(example) ? "warning" : "error";
    const room = MOST_OF_A_LEVEL - written[level].length;
    if (room === 0) continue;
    const places = await placesInCheckout(run.originalOf(example), locator, root);
    const report = maskedReportOf(run.findingOf(example), run.issuesChecked);
    for (const place of (places.length > 0 ? places : [undefined]).slice(0, room)) {
      written[level].push(annotationOf(report, level, place));
    }
  }
  return [...written.error, ...written.warning];
}

export async function placesInCheckout(failure: Failure, locator: SourceLocator, root: string): Promise<Annotated[]> {
  const places: Annotated[] = [];
  for (const location of failingLines(failure)) {
    const { file } = await locator.locate(location, failure);
    const steps = file && stepsBelow(root, file);
    if (steps) places.push({ file: steps.join("/"), line: location.line });
  }
  return places;
}

function failingLines({ accesses, location }: Failure): SourceLocation[] {
  const frames = accesses?.flatMap(({ frame }) => frame ?? []) ?? [];
  const all = frames.length > 0 ? frames : location ? [location] : [];
  return [...new Map(all.map((place) => [`${place.file}:${place.line}`, place])).values()];
}
