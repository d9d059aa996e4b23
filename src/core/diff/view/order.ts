// The order of a node's children on the page: changed fields first.
import type { DiffNode } from "../model";

const [CHANGED, VOLATILE, EQUAL] = [0, 1, 2];

/** Lists, lines and fields without names stay as printed, since there the position is the meaning. */
export function changedFirst(root: DiffNode): (node: DiffNode) => DiffNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);

  const ranks = new Map<DiffNode, number>();
  const rankOf = (node: DiffNode): number => ranks.get(node) ?? EQUAL;
  for (const node of nodes.reverse()) {
    const { change, children } = node;
    const own = !change || change.noise ? EQUAL : change.volatile ? VOLATILE : CHANGED;
    const rank = children.reduce((least, child) => Math.min(least, rankOf(child)), own);
    if (rank < EQUAL) ranks.set(node, rank);
  }
  return (node) =>
    ranks.has(node) && hasNamedChildren(node)
      ? node.children.toSorted((first, second) => rankOf(first) - rankOf(second))
      : node.children;
}

function hasNamedChildren({ a, b, children }: DiffNode): boolean {
  const kind = (a ?? b)?.kind;
  return kind === "map" || (kind === "struct" && !children.some(({ key }) => /^\d/.test(key)));
}
