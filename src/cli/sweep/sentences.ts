// The words that a sweep's outputs share.
import { describeIssue } from "../../core/report/standing";
import { shellCommand } from "../../core/reproduce";
import { count } from "../../core/text/count";
import { firstLineOf, placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import { describeSeconds } from "../../loop/quantities";
import { describeCounts, describeEffort, shownCauseOf } from "../../loop/sweep/sentences";
import type { FindingReport, SweepReport, TestReport } from "./report";

const NAMED_FILES = 3;

export function headlineOf(report: SweepReport): string {
  const { tests, findings, base, seconds, cancelled, outcome } = report;
  if (tests.length === 0 && outcome === "passed") {
    return base ? `No test is affected by the changes since ${base.ref}.` : "This shard has no tests.";
  }
  const failing = findings.filter(({ fails }) => fails).length;
  const nothing = findings.some(({ alsoOnBase }) => alsoOnBase) ? "Nothing new failed" : "Nothing failed";
  const found = failing > 0 ? count(failing, "finding") : outcome === "error" ? "The sweep is incomplete" : nothing;
  const runs = count(
    tests.reduce((sum, test) => sum + test.runs, 0),
    "run",
  );
  const counts = tests.length > 0 ? `${describeCounts(tests)} · ${runs} · ` : "";
  return `${found}: ${counts}${describeSeconds(seconds)}${cancelled ? ", stopped early" : ""}`;
}

/** The findings under their headings. The first has none. */
export function sectionsOf({ findings, base }: SweepReport): { title?: string; findings: FindingReport[] }[] {
  const passing = findings.filter(({ fails }) => !fails);
  return [
    { findings: findings.filter(({ fails }) => fails) },
    {
      title: `Also on ${base?.ref}, so not from this change`,
      findings: passing.filter(({ cause }) => cause !== "deadline"),
    },
    {
      title: "Only a test's own time limit fails these",
      findings: passing.filter(({ cause }) => cause === "deadline"),
    },
  ].filter((section) => section.findings.length > 0);
}

/** What a row of the table says after the outcome. */
export function detailOf(test: TestReport): string {
  const at = test.blamed ?? test.failsAt;
  if (test.outcome !== "failed" && test.outcome !== "broken") return oneLine(describeEffort(test), 200);
  return [test.replay && shownCauseOf(test), at && `at ${placeOf(at)}`, test.alsoOnBase && "(also on the base)"]
    .filter(Boolean)
    .join(" ");
}

/** The failure in a line, and its known issues. */
export function evidenceOf({ failures: [failure] }: TestReport): string[] {
  if (!failure) return [];
  const { location, accesses, message, knownIssues } = failure;
  const said = accesses?.length
    ? `Data race: ${accesses.map((access) => `${access.op} at ${placeOf(access)}`).join(", ")}`
    : `${location ? `${placeOf(location)}: ` : ""}${oneLine(message.length > 300 ? firstLineOf(message) : message, 300)}`;
  return [said, ...knownIssues.slice(0, 2).map((issue) => `${describeIssue(issue)} ${issue.url ?? ""}`.trimEnd())];
}

export function replayCommandOf({ replay }: TestReport): string | undefined {
  return replay?.file ? shellCommand(["flakelens", "replay", replay.file]) : undefined;
}

/** What the counts leave unsaid. */
export function remarksOf({ tests, unseen, notes, shards, base, cancelled }: SweepReport): string[] {
  const unfinished = tests.filter(
    ({ outcome, choices }) => outcome === "not-reached" || (outcome === "passed" && choices?.exhausted === false),
  ).length;
  const uncompared = base
    ? tests.filter((test) => test.failures.length > 0 && test.alsoOnBase === undefined).length
    : 0;
  const files = `${unseen.slice(0, NAMED_FILES).join(", ")}${unseen.length > NAMED_FILES ? ", …" : ""}`;
  return [
    unfinished > 0 &&
      !cancelled &&
      `Time ran out with more to try in ${count(unfinished, "test")}. The next sweep starts with the least tried.`,
    ...tests
      .filter(({ unconfirmedLog }) => unconfirmedLog)
      .slice(0, NAMED_FILES)
      .map(({ test, unconfirmedLog }) => `${test} failed beside other tests, but not alone: ${unconfirmedLog}`),
    uncompared > 0 && `${count(uncompared, "failed test")} could not be tried on ${base?.ref}.`,
    unseen.length > 0 && `Changed, but not in this build (another module or package, or a build tag): ${files}`,
    shards?.missing.length && `Missing from ${shards.count} shards: ${shards.missing.slice(0, 20).join(", ")}.`,
    ...notes,
  ].filter((remark) => typeof remark === "string");
}
