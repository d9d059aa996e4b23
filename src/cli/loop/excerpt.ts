// A forced line in its surroundings, and who called it.

import { readFileSync } from "node:fs";
import { isStandardLibrary } from "../../core/failures/stacks/frames";
import { clip, printable } from "../../core/text/plainText";
import { indentOf } from "../../core/values/lines";
import type { Position } from "../../loop/choices/model";
import { fileAndLine } from "../../loop/choices/places";
import { describeMicros, ordinal } from "../../loop/quantities";
import { pathInside } from "../../loop/replay/anchor";
import type { ForcedSite } from "../../loop/results";
import type { Screen } from "../explain/screen";

const LINES_AROUND = 2;
const MOST_CALLERS = 4;
const TAB = "    ";
const MOST_SITES = 4;
const MOMENTS: Partial<Record<Position, string>> = {
  before: "↓ LATE before this line",
  after: "↑ LATE once this statement has ended",
  inside: "↑ LATE on entering this block",
  deferred: "↑ LATE before this deferred call runs",
};
const CHOICES: Record<string, string> = {
  select: "↑ this select's case is forced",
  limit: "↑ this time limit runs out",
  "map-order": "↑ this map's order is forced",
  random: "↑ this draw is forced",
  clock: "↑ the second has turned by this reading",
};

export function describeSites(sites: ForcedSite[], screen: Screen): string[] {
  return sites.slice(0, MOST_SITES).map((site) => describeSite(site, screen));
}

function labelOf({ kind, cause, position, pass, micros, others }: ForcedSite): string {
  const which = pass === "every" || pass === 1 ? "" : `, on the ${ordinal(pass)} pass`;
  const own = CHOICES[kind] ?? CHOICES[cause];
  if (own) return own + which;
  const until = others.at(-1);
  const moment = (MOMENTS[position] ?? "↑ LATE within this statement").replace(
    "LATE",
    until ? "held" : `${describeMicros(micros)} late`,
  );
  return `${moment}${which}${until ? `, until ${fileAndLine(until)} \`${clip(until.statement, 60)}\`` : ""}`;
}

function describeSite(site: ForcedSite, { paint, width }: Screen): string {
  const { file, line, position, func } = site;
  const first = Math.max(1, line - LINES_AROUND);
  const lines = linesOf(file)
    .slice(first - 1, line + LINES_AROUND)
    .map((text) => printable(text.replaceAll("\t", TAB).trimEnd()));
  const margin = Math.min(...lines.filter(Boolean).map(indentOf));
  const digits = String(line + LINES_AROUND).length;
  const rows = lines.map((text, at) => {
    const code = clip(text.slice(margin), Math.max(20, width - digits - 8));
    const number = paint.dim(`  ${String(first + at).padStart(digits)} │`);
    return `${number} ${first + at === line ? paint.bold(code) : code}`.trimEnd();
  });

  const indent = " ".repeat(Math.max(0, indentOf(lines[line - first] ?? "") - margin));
  const marker = `${paint.dim(`  ${" ".repeat(digits)} │`)} ${indent}${paint.yellow(printable(labelOf(site)))}`;
  if (rows.length > 0) rows.splice(line - first + (position === "before" ? 0 : 1), 0, marker);

  const callers = site.stack
    .slice(1)
    .filter((frame) => !isStandardLibrary(frame))
    .slice(0, MOST_CALLERS)
    .map((frame) => `  ${paint.dim("called from")} ${printable(`${shown(frame.file)}:${frame.line}`)}`);
  return [`  ${paint.cyan(printable(`${shown(file)}:${line}`))} in ${printable(func)}`, ...rows, ...callers].join("\n");
}

export function shown(path: string): string {
  return pathInside(process.cwd(), path) || path;
}

/** The file may have gone since the build. */
function linesOf(file: string): string[] {
  try {
    return readFileSync(file, "utf8").trimEnd().split("\n");
  } catch {
    return [];
  }
}
