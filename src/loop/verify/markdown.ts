// Before and after, for a pull request. Names and messages come from a replay or a log, so they stay text.
import { grouped } from "../../core/text/count";
import { codeBlock, oneLine } from "../../core/text/plainText";
import { explanationMarkdown } from "../../core/timeline/markdown";
import { fileAndLine } from "../choices/places";
import type { Replay } from "../replay/file";
import { describeReplay, provenChoices } from "../replay/sentences";
import type { Aside, VerifyResult } from "../results";
import { VERDICT_PHRASES } from "./summary";

export const ASIDE_PHRASES: Record<Aside["why"], string> = {
  "seen-before": "the search before the change saw it too",
  "other-test": "it is another test's",
  "after-tests": "it is TestMain's, after the test has passed",
};

const QUOTED_LINES = 8;
/** GitHub links a mention or an issue's number even when it is escaped, but not across a space of no width. */
const UNLINKED: Record<string, string> = { "@": "@&#8203;", "#": "\\#&#8203;" };

/** Give it masked copies. */
export function markdownOf({ replay, result }: { replay: Replay; result: Omit<VerifyResult, "markdown"> }): string {
  const { verdict, summary, steps, notes, failures, beside } = result;
  const { failure, choices, hits, tries } = replay;
  const test = failure?.test ?? replay.run;
  const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
  const asides = beside.map(
    ({ failure, why }) =>
      `- ${code(oneLine([failure.test, failure.message].filter(Boolean).join(": "), 160))} (${ASIDE_PHRASES[why]})`,
  );
  const paragraphs = [
    `### ${VERDICT_PHRASES[verdict]}: ${test ? `${code(test)} in ` : ""}${code(replay.package)}`,
    `${plain(summary.charAt(0).toUpperCase() + summary.slice(1))}.`,
    `**Before.** ${plain(describeReplay(replay))}`,
    provenChoices(replay)
      .flatMap((choice) => [choice, ...choice.others])
      .map((point) => `- ${plain(fileAndLine(point))}, in ${code(point.func)}: ${code(point.statement)}`)
      .join("\n"),
    failure && quoted(failure.message),
    explanationMarkdown({ order: replay.order, failure: failure ?? { message: "" } }),
    [
      row("Code", "Runs", "Failed", "Of"),
      row("---", "---", "---:", "---:"),
      row("before", choices.length > 0 ? "The replay" : "With nothing forced", grouped(hits), grouped(tries)),
      ...steps.map(({ title, failed, runs }) => row("after", title, grouped(failed), grouped(runs))),
    ].join("\n"),
    failures[0] && `**After.** It fails with:\n\n${quoted(failures[0].message)}`,
    asides.length > 0 && `**Not this flake.** These failures came too:\n\n${asides.join("\n")}`,
    notes.map((note) => `- ${plain(note)}`).join("\n"),
    "Measured with `flakelens verify`.",
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** Spans in backquotes stay code; nothing else can become a link, a mention or a tag. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/`[^`]+`|[\\`*[\]<>|~&#@]|(?<![^\W_])_|_(?![^\W_])|(?<=:)\/(?=\/)/g, (found) =>
      found.length > 1 ? found : (UNLINKED[found] ?? `\\${found}`),
    );
}

function code(text: string): string {
  return `\`${text.replace(/\s+/g, " ").replaceAll("`", "'")}\``;
}

function quoted(message: string): string {
  return codeBlock(message.slice(0, 2000).split("\n").slice(0, QUOTED_LINES).join("\n"));
}
