import { mentionsOf } from "../../core/log/mentions";
import type { Analysis } from "../../core/model";
import { batchesOf, cleaned, linesBetween } from "../logs/lines";
import type { LogText } from "../logs/text";
import type { ViewKind } from "../protocol/views";
import { drawCondensed } from "./condensed";
import { drawExcerpt, drawMentions, LONGEST_SHOWN, type LogLine } from "./numbered";
import type { ViewLine } from "./viewLine";

const EXCERPT_REACH = 500;
const MOST_MENTIONS = 20_000;
const MOST_MENTION_CHARACTERS = 12 * 2 ** 20;

export interface Drawable {
  name: string;
  analysis: Analysis;
  text: Pick<LogText, "chunks">;
}

export async function drawView(view: ViewKind, log: Drawable, signal: AbortSignal): Promise<ViewLine[]> {
  if (view.kind === "failures") return drawCondensed(log.name, log.analysis);
  if (view.kind === "mentions") return followName(view.name, log, signal);
  const { logLine } = view;
  return drawExcerpt(log.name, await linesBetween(log.text, logLine - EXCERPT_REACH, logLine + EXCERPT_REACH, signal));
}

async function followName(name: string, log: Drawable, signal: AbortSignal): Promise<ViewLine[]> {
  const mentions = mentionsOf(name);
  const kept: LogLine[] = [];
  let total = 0;
  let characters = 0;
  for await (const { lines, first } of batchesOf(log.text, signal)) {
    for (const [index, line] of lines.entries()) {
      if (mentions(line).length === 0) continue;
      total++;
      if (kept.length >= MOST_MENTIONS || characters >= MOST_MENTION_CHARACTERS) continue;
      // Copied, because a slice would keep its whole chunk in memory.
      const text = Buffer.from(line.slice(0, LONGEST_SHOWN * 4)).toString();
      kept.push({ text, logLine: first + index });
      characters += text.length;
    }
  }
  // A line can lose its mention with its wrapper: -json names the test in a field of its own. It is then shown as saved.
  const clean = new Map(
    cleaned(kept).flatMap((line) => (mentions(line.text).length > 0 ? [[line.logLine, line]] : [])),
  );
  const shown = kept.map((line) => clean.get(line.logLine) ?? line);
  return drawMentions(log.name, name, shown, total);
}
