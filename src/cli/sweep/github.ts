// A sweep's findings as annotations of GitHub Actions. Give it a masked report.
import { isAbsolute } from "node:path";
import { type Level, workflowCommand } from "../../core/report/outputs/annotation";
import { clip, inertLine } from "../../core/text/plainText";
import { type SweepReport, testsOf } from "./report";
import { evidenceOf } from "./sentences";

/** GitHub shows ten errors and ten warnings a step, and drops the rest without a word. */
const MOST_OF_A_LEVEL = 10;
/** The runner cuts a longer message. */
const LONGEST = 4096;

export function sweepAnnotations(report: SweepReport): string[] {
  const annotation = (level: Level, properties: Record<string, string | number>, lines: string[]): string =>
    workflowCommand(level, properties, clip(lines.map(inertLine).join("\n"), LONGEST));
  const written: Record<Level, string[]> = { error: [], warning: [] };
  for (const finding of report.findings) {
    const { fails, alsoOnBase, cause, at, summary } = finding;
    const tests = testsOf(report, finding);
    // A line of a dependency is not in the repository.
    const { file, line } = [at, tests[0]?.failsAt, tests[0]].find((place) => place && !isAbsolute(place.file)) ?? at;
    const level = fails ? "error" : "warning";
    const what = cause === "broken" ? "always fails" : cause === "deadline" ? "has a tight time limit" : "is flaky";
    const title = inertLine(
      `${clip(tests[0]?.test ?? "", 150)} ${what}${alsoOnBase ? `, also on ${report.base?.ref}` : ""}`,
    );
    const others =
      tests.length > 1
        ? [
            `Also: ${tests
              .slice(1)
              .map(({ test }) => test)
              .join(", ")}`,
          ]
        : [];
    written[level].push(
      annotation(level, { file, line, title }, [summary, ...tests.slice(0, 1).flatMap(evidenceOf), ...others]),
    );
  }
  for (const { error } of report.buildErrors)
    written.error.push(annotation("error", { title: "Build failed" }, error.split("\n")));
  for (const { outcome, file, line, test, reason = "", package: importPath } of report.tests) {
    if (outcome !== "error" || report.buildErrors.some((error) => error.package === importPath)) continue;
    written.error.push(
      annotation("error", { file, line, title: inertLine(`${clip(test, 150)} could not be searched`) }, [reason]),
    );
  }
  return [written.error, written.warning].flatMap((lines) => lines.slice(0, MOST_OF_A_LEVEL));
}
