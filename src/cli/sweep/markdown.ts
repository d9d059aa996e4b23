// A sweep as Markdown, for a pull request or a job's summary. Give it a masked report.
import { count } from "../../core/text/count";
import { clip, codeBlock, escapeMarkdown } from "../../core/text/plainText";
import { type FindingReport, type SweepReport, testsOf } from "./report";
import { detailOf, evidenceOf, headlineOf, remarksOf, sectionsOf } from "./sentences";

/** These keep it within the 65,536 characters of a comment on GitHub. */
const MOST_CHARACTERS = 60_000;
const MOST_OF_A_BUILD_ERROR = 1500;
const MOST_TESTS_OF_A_FINDING = 10;
const MOST_ROWS = 200;

export function sweepMarkdown(report: SweepReport): string {
  const blocks = [
    `### Flakelens sweep`,
    `**${escapeMarkdown(headlineOf(report))}**`,
    ...remarksOf(report).map(escapeMarkdown),
    ...sectionsOf(report).flatMap(({ title, findings }) => [
      ...(title ? [`#### ${escapeMarkdown(title)}`] : []),
      ...findings.map((finding) => findingBlock(report, finding)),
    ]),
    ...report.buildErrors.map(({ error }) => codeBlock(clip(error, MOST_OF_A_BUILD_ERROR))),
    ...(report.tests.length > 0 ? [tableBlock(report)] : []),
  ];
  let room = MOST_CHARACTERS;
  const kept = blocks.filter((block) => {
    room -= block.length + 2;
    return room > 0;
  });
  return [
    ...kept,
    ...(kept.length < blocks.length ? ["The rest is left out for its length. The JSON has all."] : []),
  ].join("\n\n");
}

function findingBlock(report: SweepReport, finding: FindingReport): string {
  const tests = testsOf(report, finding);
  const names = tests.slice(0, MOST_TESTS_OF_A_FINDING).map(({ test }) => test);
  const more = tests.length > names.length ? ` and ${count(tests.length - names.length, "more test")}` : "";
  const evidence = tests[0] ? evidenceOf(tests[0]) : [];
  return [
    `**${escapeMarkdown(`${finding.at.file}:${finding.at.line}`)}** · ${escapeMarkdown(names.join(", ") + more)}`,
    escapeMarkdown(finding.summary),
    ...(evidence.length > 0 ? [codeBlock(evidence.join("\n"))] : []),
  ].join("\n\n");
}

function tableBlock({ tests }: SweepReport): string {
  const passedLast = tests.toSorted((a, b) => Number(a.outcome === "passed") - Number(b.outcome === "passed"));
  const rows = passedLast
    .slice(0, MOST_ROWS)
    .map(
      (test) =>
        `| ${[test.package, clip(test.test, 100), test.outcome, detailOf(test)].map(escapeMarkdown).join(" | ")} |`,
    );
  const shown = rows.length < tests.length ? `${rows.length} of ` : "";
  return [
    `<details><summary>${shown}${count(tests.length, "test")}</summary>\n`,
    ...["| package | test | outcome | |", "| --- | --- | --- | --- |", ...rows],
    "\n</details>",
  ].join("\n");
}
