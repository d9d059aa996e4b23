// A diff's tree in preorder, so that a node is a number and its subtree a range.
import type { Change, DiffNode } from "../model";
import { changedFirst } from "./order";

export class Outline {
  readonly nodes: DiffNode[] = [];
  readonly parents: number[] = [];
  readonly levels: number[] = [];
  /** One past the last node of each subtree. */
  readonly ends: number[] = [];
  /** The nodes whose changes count, in order. */
  readonly changed: number[] = [];
  /** Whether a node is, or has below it, a change that counts. */
  readonly holdsChange: boolean[] = [];

  constructor(
    root: DiffNode,
    private readonly hideVolatile: boolean,
  ) {
    const childrenOf = changedFirst(root);
    const pending: [DiffNode, number][] = [[root, -1]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, parent] = next;
      const id = this.nodes.push(node) - 1;
      const counts = this.counts(node.change);
      this.parents.push(parent);
      this.levels.push((this.levels[parent] ?? 0) + 1);
      this.ends.push(id + 1);
      this.holdsChange.push(counts);
      if (counts) this.changed.push(id);
      for (const child of childrenOf(node).toReversed()) pending.push([child, id]);
    }
    for (let id = this.nodes.length - 1; id > 0; id--) {
      const parent = this.parentOf(id);
      this.ends[parent] = Math.max(this.endOf(parent), this.endOf(id));
      this.holdsChange[parent] ||= this.holdsChange[id] ?? false;
    }
  }

  counts(change: Change | undefined): boolean {
    return change !== undefined && !change.noise && !(this.hideVolatile && change.volatile);
  }

  node(id: number): DiffNode {
    const node = this.nodes[id];
    if (!node) throw new RangeError(`The diff has no node ${id}.`);
    return node;
  }

  parentOf(id: number): number {
    return this.parents[id] ?? -1;
  }

  endOf(id: number): number {
    return this.ends[id] ?? id + 1;
  }

  childrenOf(id: number): number[] {
    const children: number[] = [];
    for (let child = id + 1; child < this.endOf(id); child = this.endOf(child)) children.push(child);
    return children;
  }

  pathOf(id: number): string[] {
    const path: string[] = [];
    for (let at = id; at > 0; at = this.parentOf(at)) path.push(this.node(at).key);
    return this.node(id).change?.path ?? path.reverse().filter(Boolean);
  }

  /** The nodes whose key or leaf value holds `query`, in any case. */
  find(query: string): number[] {
    if (!query) return [];
    const wanted = query.toLowerCase();
    const holds = (text: string | undefined): boolean => text?.toLowerCase().includes(wanted) ?? false;
    return this.nodes.flatMap(({ key, a, b, children }, id) =>
      holds(key) || (children.length === 0 && (holds(a?.text) || holds(b?.text))) ? [id] : [],
    );
  }
}
