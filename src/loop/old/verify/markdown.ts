// Before and after, for a pull request. Names and messages come from a replay or a log, so they stay text.
import { maskSecrets } from "../../../core/secrets/mask";
import { grouped } from "../../../core/text/count";
import { codeBlock } from "../../../core/text/plainText";
import type { Verdict, VerifyResult } from "../events";
import type { Replay } from "../replay/file";
import { describePlace, describeReplay } from "../replay/sentences";

export const VERDICT_PHRASES: Record<Verdict, string> = {
  fixed: "Fixed",
  narrowed: "Narrowed, not fixed",
  "still-fails": "Still fails",
  inconclusive: "Inconclusive",
};

const QUOTED_LINES = 8;
/** GitHub links a mention or an issue's number even when it is escaped, but not across a space of no width. */
const UNLINKED: Record<string, string> = { "@": "@&#8203;", "#": "\\#&#8203;" };

export function markdownOf(
  replay: Replay,
  {
    verdict,
    summary,
    steps,
    notes,
    failures,
  }: Pick<VerifyResult, "verdict" | "summary" | "steps" | "notes" | "failures">,
): string {
  const { failure, delays, hits, tries } = replay;
  const test = failure?.test ?? replay.run;
  const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
  const paragraphs = [
    `### ${VERDICT_PHRASES[verdict]}: ${test ? `${code(test)} in ` : ""}${code(replay.package)}`,
    `${plain(summary.charAt(0).toUpperCase() + summary.slice(1))}.`,
    `**Before.** ${plain(describeReplay(replay))}`,
    delays
      .map((delay) => `- ${plain(describePlace(delay))}, in ${code(delay.func)}: ${code(delay.statement)}`)
      .join("\n"),
    failure && quoted(failure.message),
    [
      row("Code", "Runs", "Failed", "Of"),
      row("---", "---", "---:", "---:"),
      row("before", delays.length > 0 ? "The replay" : "Without delays", grouped(hits), grouped(tries)),
      ...steps.map(({ title, failed, runs }) => row("after", title, grouped(failed), grouped(runs))),
    ].join("\n"),
    failures[0] && `**After.** It fails with:\n\n${quoted(failures[0].message)}`,
    notes.map((note) => `- ${plain(note)}`).join("\n"),
    "Measured with `flakelens verify`.",
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** Spans in backquotes stay code; nothing else can become a link, a mention or a tag. */
function plain(text: string): string {
  return maskSecrets(text)
    .replace(/\s+/g, " ")
    .replace(/`[^`]+`|[\\`*[\]<>|~&#@]|(?<![^\W_])_|_(?![^\W_])|(?<=:)\/(?=\/)/g, (found) =>
      found.length > 1 ? found : (UNLINKED[found] ?? `\\${found}`),
    );
}

function code(text: string): string {
  return `\`${text.replace(/\s+/g, " ").replaceAll("`", "'")}\``;
}

function quoted(message: string): string {
  return codeBlock(maskSecrets(message.slice(0, 2000)).split("\n").slice(0, QUOTED_LINES).join("\n"));
}
