// A report cut to what a person reads at a glance, for every output but the tree.
import { count } from "../text/count";
import type { FailureReport, Row, Section } from "./model";

const MOST_LINES = { ofMessage: 12, ofRow: 6 };

/** One line of one row. A child's is indented. */
export type Line = Omit<Row, "children" | "minor" | "whole">;

export function messageLines({ message }: FailureReport): Line[] {
  return message ? linesOfRow(message, MOST_LINES.ofMessage) : [];
}

/** The sections as lines, shortened, and without those that are left empty. */
export function briefSections(sections: Section[]): (Omit<Section, "rows"> & { lines: Line[] })[] {
  return sections
    .map(({ rows, ...section }) => {
      const telling = rows.filter(({ minor }) => !minor);
      const shown = section.limit ? shortened(telling, section.limit) : telling;
      return { ...section, lines: shown.flatMap((row) => linesOfRow(row, MOST_LINES.ofRow)) };
    })
    .filter(({ lines }) => lines.length > 0);
}

/** The message and the sections as bare lines, each section behind its label. */
export function plainLines(report: FailureReport): string[] {
  return [
    ...messageLines(report).map(({ text }) => text),
    ...briefSections(report.sections).flatMap(({ label, lines }) =>
      lines.map(({ text }, at) => (at === 0 ? `${label}: ${text}` : `  ${text}`)),
    ),
  ];
}

function linesOfRow({ children = [], ...row }: Row, most: number): Line[] {
  const own = row.text.split("\n").map((text) => ({ ...row, text }));
  const below = children.filter(({ minor }) => !minor).flatMap((child) => linesOfRow(child, most));
  return [
    ...shortened(own, { most, noun: "more line" }),
    ...below.map((line) => ({ ...line, text: `  ${line.text}` })),
  ];
}

function shortened(rows: Row[], { most, noun, keep }: NonNullable<Section["limit"]>): Row[] {
  // One more row takes no more room than a line that says "1 more".
  if (rows.length <= most + 1) return rows;
  const rest: Row = { text: `… ${count(rows.length - most, noun)}`, tone: "faint" };
  return keep === "last" ? [rest, ...rows.slice(-most)] : [...rows.slice(0, most), rest];
}
