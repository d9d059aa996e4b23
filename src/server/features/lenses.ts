import type { CodeLens, Command } from "vscode-languageserver";
import { actionsOf } from "../../core/report/actions";
import { describeIssue, verdictWithout } from "../../core/report/standing";
import { count, grouped } from "../../core/text/count";
import { titleOf } from "../../core/text/phrases";
import { withoutIcons } from "../../core/text/plainText";
import type { ReportedFailure } from "../protocol/logs";
import { type Page, rangeOf } from "./page";

const MOST_FAILURES = 1000;
/** About a screenful. */
const IN_SIGHT = 30;

export function lensesOf(page: Page): CodeLens[] {
  const placements = page.placements.slice(0, MOST_FAILURES);
  const lenses = (line: number, commands: Command[]): CodeLens[] =>
    commands.map((command) => ({
      range: rangeOf(page, line),
      command: { ...command, title: withoutIcons(command.title) },
    }));

  const sharing = new Map<number, number>();
  for (const { line } of placements) sharing.set(line, (sharing.get(line) ?? 0) + 1);
  return [
    ...lenses(0, leadCommands(page)),
    ...placements.flatMap(({ reported, start, line }) => {
      const commands = failureCommands(reported, page.report.issuesChecked);
      if (page.view) return lenses(start, commands);
      // One timeout fails every running test on one line.
      const name = sharing.get(line) === 1 ? [] : [{ title: `${titleOf(reported.failure)}:`, command: "" }];
      return lenses(line, [...name, ...commands]);
    }),
  ];
}

function leadCommands({ view, encoding, report, placements }: Page): Command[] {
  const [first] = placements;
  if (view || !first) return [];
  const commands: Command[] = [];
  if (first.line > IN_SIGHT) {
    const which = placements.length > 1 ? `first of ${count(placements.length, "failure")}` : "failure";
    const title = `Go to the ${which} (line ${grouped(first.line + 1)})`;
    commands.push({ title, command: "flakelens.revealInLog", arguments: [first.reported.ref] });
  }
  if (encoding || first.line > IN_SIGHT) {
    commands.push({
      title: "Show only the failures",
      command: "flakelens.openCondensed",
      arguments: [{ log: report.uri }],
    });
  }
  return commands;
}

function failureCommands(reported: ReportedFailure, issuesChecked: boolean): Command[] {
  const { ref, knownIssues } = reported;
  const actions = actionsOf(reported);
  const [issue] = knownIssues;
  const verdict = verdictWithout(knownIssues, issuesChecked);
  const command = (title: string, name: string, ...rest: unknown[]): Command => ({
    title,
    command: `flakelens.${name}`,
    arguments: [ref, ...rest],
  });
  return [
    actions.includes("source") && command("Go to source", "goToSource"),
    actions.includes("diff") && command("Show diff", "showDiff"),
    verdict && command(verdict, issuesChecked ? "draftIssue" : "syncIssues"),
    issue && command(describeIssue(issue, verdict ? 40 : 60), "openIssue", issue.id),
    actions.includes("loop") && command("Loop until it fails", "loop"),
  ].filter((offered) => typeof offered === "object");
}
