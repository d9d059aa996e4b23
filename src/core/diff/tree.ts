import { elisionNode } from "./align/nodes";
import type { Cell, Change, DiffNode } from "./model";

export const NOT_SHOWN = "not shown in the log";

export interface Place {
  node: DiffNode;
  parent: DiffNode | undefined;
  /** From the root; an empty step is one that the log does not show. */
  steps: string[];
}

/** Every node that is a change, in the order of the tree. */
export function changedPlaces(root: DiffNode): Place[] {
  const places: Place[] = [];
  const steps: string[] = [];
  const visit = (node: DiffNode, parent: DiffNode | undefined): void => {
    if (node.change) places.push({ node, parent, steps: [...steps] });
    for (const child of node.children) {
      steps.push(child.key);
      visit(child, node);
      steps.pop();
    }
  };
  visit(root, undefined);
  return places;
}

/** The steps after the last one that the log does not show. */
export function knownEndOf(steps: readonly string[]): string[] {
  return steps.slice(steps.lastIndexOf("") + 1);
}

/** Gives each change of a finished tree its path, and lists them. */
export function changesIn(root: DiffNode): Change[] {
  return changedPlaces(root).flatMap(({ node: { change }, steps }) => {
    if (!change) return [];
    change.path = knownEndOf(steps);
    if (change.path.length < steps.length) change.partialPath = true;
    return change;
  });
}

/** A container of which the log shows only the changed parts. */
export function outlineNode(key: string, kind: Cell["kind"] = "struct"): DiffNode {
  const text = kind === "list" ? "[…]" : "{…}";
  return { key, a: { kind, text }, b: { kind, text }, children: [elisionNode(NOT_SHOWN)] };
}

/** Puts nodes into a tree at their paths, making the containers on the way. */
export class Grafter {
  private readonly byKey = new Map<DiffNode, Map<string, DiffNode>>();

  constructor(public root: DiffNode) {}

  /** The deepest node on the path that the tree has, and how many steps lead to it. */
  reach(path: readonly string[]): { node: DiffNode; depth: number } {
    let node = this.root;
    let depth = 0;
    for (const step of path) {
      const child = step === "" ? undefined : this.childrenOf(node).get(step);
      if (!child) break;
      node = child;
      depth++;
    }
    return { node, depth };
  }

  graft(path: readonly string[], graft: DiffNode): void {
    let { node, depth } = this.reach(path);
    for (; depth < path.length; depth++) {
      const step = path[depth] ?? "";
      if (node.children.length === 0) this.overwrite(node, outlineNode("", /^\d+$/.test(step) ? "list" : "struct"));
      const child: DiffNode = { key: step, children: [] };
      node.children.splice(node.children.at(-1)?.a?.kind === "elided" ? -1 : node.children.length, 0, child);
      this.childrenOf(node).set(step, child);
      node = child;
    }
    this.overwrite(node, graft);
  }

  private overwrite(node: DiffNode, { a, b, change, children }: DiffNode): void {
    const type = node.a?.type;
    for (const part of ["a", "b", "change"] as const) delete node[part];
    const typed = (cell: Cell): Cell => (type === undefined || cell.type !== undefined ? cell : { ...cell, type });
    Object.assign(node, a && { a: typed(a) }, b && { b: typed(b) }, change && { change }, { children });
    this.byKey.delete(node);
  }

  private childrenOf(node: DiffNode): Map<string, DiffNode> {
    const children = this.byKey.get(node) ?? new Map(node.children.toReversed().map((child) => [child.key, child]));
    this.byKey.set(node, children);
    return children;
  }
}
