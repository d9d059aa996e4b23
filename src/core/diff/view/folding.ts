// Which rows show. A row is a node's number, or a fold: a run of equal siblings, numbered by `foldOf` its first.
import type { Outline } from "./outline";

/** A fold needs a row of its own, so folding a single row would save nothing. */
const SHORTEST_FOLD = 2;
/** A larger added or removed subtree starts closed, so that the other changes stay in sight. */
const LARGEST_OPEN_SUBTREE = 12;

const foldOf = (firstNode: number): number => -1 - firstNode;
export const isFold = (row: number): boolean => row < 0;
export const firstNodeOf = (row: number): number => (isFold(row) ? -1 - row : row);

export class Folding {
  private readonly toggled: Set<number>;

  constructor(
    private readonly outline: Outline,
    private readonly expandAll: boolean,
    toggled: readonly number[],
  ) {
    this.toggled = new Set(toggled);
  }

  toggledRows(): number[] {
    return [...this.toggled];
  }

  /** Undefined for a leaf. */
  isOpen(row: number): boolean | undefined {
    if (isFold(row)) return this.toggled.has(row);
    if (this.outline.endOf(row) === row + 1) return undefined;
    return this.startsOpen(row) !== this.toggled.has(row);
  }

  toggle(row: number): void {
    if (this.isOpen(row) !== undefined && !this.toggled.delete(row)) this.toggled.add(row);
  }

  /** Opens whatever hides a node. */
  reveal(id: number): void {
    for (let at = id; at > 0; at = this.outline.parentOf(at)) {
      const parent = this.outline.parentOf(at);
      if (!this.isOpen(parent)) this.toggle(parent);
      const fold = this.foldAround(at);
      if (fold !== undefined) this.toggled.add(fold);
    }
  }

  foldAround(id: number): number | undefined {
    const run = this.runsUnder(this.outline.parentOf(id)).find((siblings) => siblings.includes(id));
    return run?.[0] !== undefined && run.length >= SHORTEST_FOLD ? foldOf(run[0]) : undefined;
  }

  membersOf(fold: number): number[] {
    const members: number[] = [];
    const end = this.outline.endOf(this.outline.parentOf(firstNodeOf(fold)));
    for (let id = firstNodeOf(fold); id < end && this.isFoldable(id); id = this.outline.endOf(id)) members.push(id);
    return members;
  }

  rows(): number[] {
    const rows: number[] = [];
    const pending = [0];
    for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
      rows.push(row);
      if (!this.isOpen(row)) continue;
      const below = isFold(row)
        ? this.membersOf(row)
        : this.runsUnder(row).flatMap((run) => (run.length >= SHORTEST_FOLD ? [foldOf(run[0] ?? 0)] : run));
      for (const next of below.reverse()) pending.push(next);
    }
    return rows;
  }

  private startsOpen(id: number): boolean {
    if (this.expandAll || id === 0) return true;
    if (!this.outline.counts(this.outline.node(id).change)) return this.outline.holdsChange[id] ?? false;
    return this.outline.endOf(id) - id <= LARGEST_OPEN_SUBTREE;
  }

  private isFoldable(id: number): boolean {
    const { a, b } = this.outline.node(id);
    return !this.outline.holdsChange[id] && (a ?? b)?.kind !== "elided";
  }

  /** A node's children, with equal neighbours together where a change lies among them. */
  private runsUnder(parent: number): number[][] {
    if (parent < 0) return [];
    const children = this.outline.childrenOf(parent);
    const folds = !this.expandAll && children.some((child) => this.outline.holdsChange[child]);
    const runs: number[][] = [];
    let equalRun: number[] | undefined;
    for (const child of children) {
      const foldable = folds && this.isFoldable(child);
      if (foldable && equalRun) {
        equalRun.push(child);
      } else {
        runs.push([child]);
        equalRun = foldable ? runs.at(-1) : undefined;
      }
    }
    return runs;
  }
}
