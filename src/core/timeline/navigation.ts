// What the keys and the mouse do to the timeline's view.
import { placeOf } from "../text/phrases";
import { type Cell, FOLDED, type Folding, foldAround, type Layout, layOut } from "./layout";
import { SIDES, type Side, type Timeline, type TimelineEvent } from "./model";

export interface Cursor {
  side: Side;
  event: number;
}

/** All that a reload has to restore. */
export interface ViewState {
  cursor: Cursor;
  folding: Folding;
  query: string;
}

export interface View {
  state: ViewState;
  layout: Layout;
  /** The events that match the search, those of the failing run first. */
  matches: Cursor[];
}

export type Action =
  | { type: "select"; cursor: Cursor }
  | { type: "step"; by: number }
  | { type: "switch"; side: Side }
  | { type: "unfold" }
  | { type: "fold" }
  | { type: "showAll" }
  | { type: "search"; query: string }
  | { type: "seek"; what: "mark" | "match"; direction: 1 | -1 };

export function openView(timeline: Timeline, saved?: ViewState): View {
  const state = saved ?? { cursor: startOf(timeline), folding: FOLDED, query: "" };
  return { state, layout: layOut(timeline, state.folding), matches: matchesOf(timeline, state.query) };
}

export function act(timeline: Timeline, view: View, action: Action): View {
  const { cursor, folding } = view.state;
  const { side } = cursor;
  const row = view.layout.columns[side].rowOf[cursor.event] ?? 0;
  switch (action.type) {
    case "select":
      return moved(view, action.cursor);
    case "step":
      return moved(view, cursorFrom(view.layout, side, row + action.by, Math.sign(action.by)));
    case "switch":
      return moved(view, cursorFrom(view.layout, action.side, row, 1));
    case "unfold":
      return revealed(timeline, view, cursor);
    case "fold": {
      const start = foldAround(timeline.runs[side], cursor.event)?.start;
      const opened = { ...folding.opened, [side]: folding.opened[side].filter((each) => each !== start) };
      return refolded(timeline, view, { showAll: false, opened });
    }
    case "showAll":
      return refolded(timeline, view, { ...FOLDED, showAll: !folding.showAll });
    case "search": {
      // Typing unfolds nothing: each letter would leave another fold open.
      const matches = matchesOf(timeline, action.query);
      const found = { ...view, matches, state: { ...view.state, query: action.query } };
      return moved(found, matches.find((match) => !cellAt(view.layout, match)?.folded) ?? matches[0]);
    }
    case "seek": {
      const targets = action.what === "match" ? view.matches : cursorsOf(timeline, ({ mark }) => mark !== undefined);
      const isHiddenTarget = indexOfCursor(targets, cursor) >= 0 && cellAt(view.layout, cursor)?.folded;
      const target = isHiddenTarget ? cursor : nextOf(targets, cursor, action.direction);
      return target ? revealed(timeline, view, target) : view;
    }
  }
}

export function cellAt({ columns }: Layout, { side, event }: Cursor): Cell | undefined {
  return columns[side].cells[columns[side].rowOf[event] ?? -1];
}

export function indexOfCursor(cursors: Cursor[], { side, event }: Cursor): number {
  return cursors.findIndex((each) => each.side === side && each.event === event);
}

function startOf(timeline: Timeline): Cursor {
  const marked = cursorsOf(timeline, ({ mark }) => mark !== undefined && mark !== "late");
  return marked[0] ?? { side: "failing", event: 0 };
}

function moved(view: View, cursor: Cursor | undefined): View {
  return cursor ? { ...view, state: { ...view.state, cursor } } : view;
}

function refolded(timeline: Timeline, view: View, folding: Folding): View {
  return { ...view, state: { ...view.state, folding }, layout: layOut(timeline, folding) };
}

function revealed(timeline: Timeline, view: View, cursor: Cursor): View {
  const cell = cellAt(view.layout, cursor);
  if (!cell?.folded) return moved(view, cursor);
  const { opened } = view.state.folding;
  const folding = { showAll: false, opened: { ...opened, [cursor.side]: [...opened[cursor.side], cell.event] } };
  return moved(refolded(timeline, view, folding), cursor);
}

/** The cell on that row, else the next in the direction, else the nearest against it. */
function cursorFrom({ columns }: Layout, side: Side, wanted: number, direction: number): Cursor | undefined {
  const { cells } = columns[side];
  const start = Math.max(0, Math.min(wanted, cells.length - 1));
  for (const step of direction < 0 ? [-1, 1] : [1, -1]) {
    for (let row = start; row >= 0 && row < cells.length; row += step) {
      const cell = cells[row];
      if (cell) return { side, event: cell.event };
    }
  }
  return undefined;
}

function nextOf(targets: Cursor[], cursor: Cursor, direction: 1 | -1): Cursor | undefined {
  const after = (target: Cursor): number =>
    target.side === cursor.side ? target.event - cursor.event : target.side === "passing" ? 1 : -1;
  return direction > 0
    ? (targets.find((target) => after(target) > 0) ?? targets[0])
    : (targets.findLast((target) => after(target) < 0) ?? targets.at(-1));
}

function matchesOf(timeline: Timeline, query: string): Cursor[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const holds = (text = ""): boolean => text.toLowerCase().includes(wanted);
  const operations = timeline.operations.map((operation) => holds(operation.text) || holds(placeOf(operation)));
  const lanes = Object.fromEntries(
    SIDES.map((side) => [side, timeline.runs[side].goroutines.map(({ name }) => holds(name))]),
  );
  return cursorsOf(
    timeline,
    ({ operation, lane, note }, side) => operations[operation] || lanes[side]?.[lane] || holds(note),
  );
}

function cursorsOf({ runs }: Timeline, fits: (event: TimelineEvent, side: Side) => boolean): Cursor[] {
  const cursors: Cursor[] = [];
  for (const side of SIDES.toReversed()) {
    runs[side].events.forEach((each, event) => {
      if (fits(each, side)) cursors.push({ side, event });
    });
  }
  return cursors;
}
