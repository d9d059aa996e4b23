// Answers the diff page's questions about a failure's diffs.
import { describePath } from "../describe";
import type { Change, ObjectDiff } from "../model";
import { drawChange, drawDetail, drawRow } from "./drawing";
import { Folding, firstNodeOf, isFold } from "./folding";
import type { Action, DiffQueries, Layout, Row, Side, Summary, TextKind, ViewOptions, ViewState } from "./model";
import { Outline } from "./outline";
import { printSide, printValue } from "./texts";

const MOST_LISTED_CHANGES = 200;

/** Keeps the last result, since scrolling asks about one state many times. */
function lastOf<Result>(): (key: unknown[], compute: () => Result) => Result {
  let kept: { key: string; result: Result } | undefined;
  return (parts, compute) => {
    const key = JSON.stringify(parts);
    if (kept?.key !== key) kept = { key, result: compute() };
    return kept.result;
  };
}

export class DiffView implements DiffQueries {
  private readonly lastOutline = lastOf<Outline>();
  private readonly lastRows = lastOf<number[]>();
  private readonly lastMatches = lastOf<number[]>();

  constructor(private readonly diffs: [ObjectDiff, ...ObjectDiff[]]) {}

  act(state: ViewState, action: Action): Layout {
    const next = this.apply(state, action);
    const [outline, rows, matches] = [this.outline(next), this.visibleRows(next), this.matches(next)];
    const cursor = Math.max(0, Math.min(next.cursor, rows.length - 1));
    const row = rows[cursor] ?? 0;
    return {
      state: { ...next, cursor },
      rowCount: rows.length,
      changeAt: outline.changed.indexOf(row),
      matchAt: matches.indexOf(row),
      matchCount: matches.length,
      detail: isFold(row) ? undefined : drawDetail(outline, row, next.query),
    };
  }

  summary(state: ViewState): Summary {
    const [diff, outline] = [this.diff(state), this.outline(state)];
    return {
      tabs: this.diffs.map(({ format, changes, logLine }) => ({
        format,
        logLine,
        changeCount: changes.filter((c) => !c.noise).length,
      })),
      labels: this.labels(state),
      changes: outline.changed.slice(0, MOST_LISTED_CHANGES).map((id) => drawChange(outline, id)),
      changeCount: outline.changed.length,
      volatileCount: diff.changes.filter(({ volatile, noise }) => volatile && !noise).length,
      noiseCount: diff.changes.filter(({ noise }) => noise).length,
      notes: diff.notes,
      logLine: diff.logLine,
    };
  }

  rows(state: ViewState, start: number, end: number): Row[] {
    const [outline, folding] = [this.outline(state), this.folding(state)];
    return this.visibleRows(state)
      .slice(start, end)
      .map((row) => drawRow(outline, folding, row, state.query));
  }

  text(state: ViewState, kind: TextKind): string {
    const outline = this.outline(state);
    const node = firstNodeOf(this.selected(state));
    if (kind === "path") return describePath(outline.pathOf(node));
    const side = kind.endsWith("a") ? "a" : "b";
    if (kind.startsWith("raw")) return this.diff(state).raw[side];
    return kind.startsWith("tree") ? printSide(outline.node(0), side) : printValue(outline.node(node), side);
  }

  /** The changes that the page lists, in its order. */
  listed(state: ViewState): { diff: ObjectDiff; labels: Record<Side, string>; changes: Change[] } {
    const outline = this.outline(state);
    const changes = outline.changed.flatMap((id) => outline.node(id).change ?? []);
    return { diff: this.diff(state), labels: this.labels(state), changes };
  }

  private apply(state: ViewState, action: Action): ViewState {
    switch (action.type) {
      case "stay":
        return state;
      case "move":
        return { ...state, cursor: action.row };
      case "step":
        return { ...state, cursor: state.cursor + action.by };
      case "toggle":
        return this.toggle({ ...state, cursor: action.row ?? state.cursor });
      case "enter":
        return this.enter(state);
      case "leave":
        return this.leave(state);
      case "seek":
        return this.seek(state, action.what, action.direction);
      case "goToChange":
        return this.reveal(state, this.outline(state).changed[action.index]);
      case "set":
        return this.set(state, action.options);
    }
  }

  private toggle(state: ViewState): ViewState {
    const folding = this.folding(state);
    folding.toggle(this.selected(state));
    return { ...state, toggled: folding.toggledRows() };
  }

  private enter(state: ViewState): ViewState {
    const open = this.folding(state).isOpen(this.selected(state));
    if (open === undefined) return state;
    return open ? { ...state, cursor: state.cursor + 1 } : this.toggle(state);
  }

  private leave(state: ViewState): ViewState {
    const [row, folding] = [this.selected(state), this.folding(state)];
    if (folding.isOpen(row)) return this.toggle(state);
    const holder =
      (isFold(row) ? undefined : folding.foldAround(row)) ?? this.outline(state).parentOf(firstNodeOf(row));
    return { ...state, cursor: row === 0 ? 0 : this.visibleRows(state).indexOf(holder) };
  }

  /** Goes to the next target after the cursor, or the last before it, and wraps around. */
  private seek(state: ViewState, what: "change" | "match", direction: 1 | -1): ViewState {
    const targets = what === "change" ? this.outline(state).changed : this.matches(state);
    const row = this.selected(state);
    // A fold's row comes before its first member.
    const here = isFold(row) ? firstNodeOf(row) - 0.5 : row;
    const target =
      direction > 0
        ? (targets.find((id) => id > here) ?? targets[0])
        : (targets.findLast((id) => id < here) ?? targets.at(-1));
    return this.reveal(state, target);
  }

  private set(state: ViewState, options: Partial<ViewOptions>): ViewState {
    const next = { ...state, ...options };
    if (next.diff !== state.diff)
      return this.reveal({ ...next, toggled: [], cursor: 0 }, this.outline(next).changed[0]);
    const node = firstNodeOf(this.selected(state));
    if (next.query !== state.query) {
      const matches = this.matches(next);
      return this.reveal(next, matches.find((id) => id >= node) ?? matches[0]);
    }
    // Toggles are relative to the defaults, which have just changed. The cursor stays on its node, or on the fold over it.
    const reset = { ...next, toggled: [] };
    return { ...reset, cursor: this.visibleRows(reset).findLastIndex((row) => firstNodeOf(row) <= node) };
  }

  private reveal(state: ViewState, id: number | undefined): ViewState {
    if (id === undefined) return state;
    const folding = this.folding(state);
    folding.reveal(id);
    const opened = { ...state, toggled: folding.toggledRows() };
    return { ...opened, cursor: this.visibleRows(opened).indexOf(id) };
  }

  private diff(state: ViewState): ObjectDiff {
    return this.diffs[state.diff] ?? this.diffs[0];
  }

  private labels(state: ViewState): Record<Side, string> {
    return this.diff(state).labels ?? { a: "A", b: "B" };
  }

  private outline(state: ViewState): Outline {
    const { diff, hideVolatile } = state;
    return this.lastOutline([diff, hideVolatile], () => new Outline(this.diff(state).root, hideVolatile));
  }

  private folding(state: ViewState): Folding {
    return new Folding(this.outline(state), state.expandAll, state.toggled);
  }

  private visibleRows(state: ViewState): number[] {
    const { diff, hideVolatile, expandAll, toggled } = state;
    return this.lastRows([diff, hideVolatile, expandAll, toggled], () => this.folding(state).rows());
  }

  private matches(state: ViewState): number[] {
    return this.lastMatches([state.diff, state.query], () => this.outline(state).find(state.query));
  }

  private selected(state: ViewState): number {
    return this.visibleRows(state)[state.cursor] ?? 0;
  }
}
