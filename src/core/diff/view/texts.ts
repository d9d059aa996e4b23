// A diff as text, for the clipboard and for the editor's own text diff.
import type { DiffNode } from "../model";
import type { Side } from "./model";

/** One side of a subtree in its printed order, with a line for each node, so that a text diff of the two lines up. */
export function printSide(root: DiffNode, side: Side): string {
  const lines: string[] = [];
  const pending = [{ node: root, key: "", depth: -1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, key, depth } = next;
    const cell = node[side];
    if (!cell) continue;
    const isLeaf = !node.children.some((child) => child[side]);
    const value = cell.kind === "string" ? JSON.stringify(cell.text) : isLeaf ? cell.text : (cell.type ?? "");
    if (key || value) lines.push("  ".repeat(Math.max(0, depth)) + [key, value].filter(Boolean).join(" "));
    for (const child of node.children.toReversed()) {
      // An index would make every element after an insertion differ.
      pending.push({ node: child, key: child.key && (cell.kind === "list" ? "-" : `${child.key}:`), depth: depth + 1 });
    }
  }
  return lines.map((line) => `${line}\n`).join("");
}

export function printValue(node: DiffNode, side: Side): string {
  return node.children.length > 0 ? printSide(node, side) : (node[side]?.text ?? "");
}
