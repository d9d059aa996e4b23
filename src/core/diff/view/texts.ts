// A diff as text, for the clipboard and for the editor's own text diff.
import { codeBlock, escapeMarkdown } from "../../view/plainText";
import { count } from "../../view/wording";
import { describeChange } from "../describe";
import type { Side } from "./model";
import type { Outline } from "./outline";

const MOST_CHANGES = 200;

/** One side of a subtree with a line for each node, so that a text diff of the two sides lines up. */
export function printSide(outline: Outline, root: number, side: Side): string {
  const lines: string[] = [];
  for (let id = root; id < outline.endOf(root); id++) {
    const node = outline.node(id);
    const cell = node[side];
    if (!cell) continue;
    const indent = "  ".repeat(Math.max(0, (outline.levels[id] ?? 0) - (outline.levels[root] ?? 0) - 1));
    // An index would make every element after an insertion differ.
    const inList = outline.nodes[outline.parentOf(id)]?.[side]?.kind === "list";
    const key = id === root || !node.key ? "" : inList ? "-" : `${node.key}:`;
    const isLeaf = !node.children.some((child) => child[side]);
    const value = cell.kind === "string" ? JSON.stringify(cell.text) : isLeaf ? cell.text : (cell.type ?? "");
    if (key || value) lines.push(indent + [key, value].filter(Boolean).join(" "));
  }
  return lines.map((line) => `${line}\n`).join("");
}

export function printValue(outline: Outline, id: number, side: Side): string {
  const node = outline.node(id);
  return node.children.length > 0 ? printSide(outline, id, side) : (node[side]?.text ?? "");
}

export function markdownOf(outline: Outline, labels: Record<Side, string>): string {
  const changes = outline.changed.slice(0, MOST_CHANGES).flatMap((id) => outline.node(id).change ?? []);
  const lines = changes.map(describeChange);
  const unlisted = outline.changed.length - changes.length;
  if (unlisted > 0) lines.push(`… and ${count(unlisted, "more change")}`);
  const heading = `**${count(outline.changed.length, "change")}** (${escapeMarkdown(`${labels.a} → ${labels.b}`)})`;
  return lines.length > 0 ? `${heading}\n\n${codeBlock(lines.join("\n"))}\n` : `${heading}\n`;
}
