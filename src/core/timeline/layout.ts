// Which events of the two runs show, and on which rows.
import { type Mark, type Run, SIDES, type Side, type Timeline } from "./model";

export interface Folding {
  showAll: boolean;
  /** The first event of each fold that was opened. */
  opened: Record<Side, number[]>;
}

export const FOLDED: Folding = { showAll: false, opened: { passing: [], failing: [] } };

/** One event, or a fold of `folded` events that begins with it. */
export interface Cell {
  event: number;
  folded?: number;
}

export interface Column {
  /** By row. Gaps keep the marked events of the two runs level. */
  cells: (Cell | undefined)[];
  /** By event: its row, or that of its fold. */
  rowOf: Int32Array;
  /** The goroutines that have an event on show. */
  lanes: number[];
}

export interface Layout {
  rowCount: number;
  columns: Record<Side, Column>;
}

export interface Fold {
  start: number;
  size: number;
}

const LEVELLED: (Mark | undefined)[] = ["first", "second", "choice"];

export function layOut({ runs }: Timeline, folding: Folding): Layout {
  const [passing = [], failing = []] = SIDES.map((side) => sectionsOf(runs[side], cellsOf(runs[side], side, folding)));
  const cells: Record<Side, (Cell | undefined)[][]> = { passing, failing };
  // Every section but the last ends at a marked event. Gaps go on top, so that what leads up to it stays next to it.
  for (let at = 0; at < Math.min(passing.length, failing.length) - 1; at++) {
    const height = Math.max(...SIDES.map((side) => cells[side][at]?.length ?? 0));
    for (const side of SIDES) {
      const section = cells[side][at] ?? [];
      cells[side][at] = new Array<Cell | undefined>(height - section.length).fill(undefined).concat(section);
    }
  }
  const columns = {
    passing: columnOf(runs.passing, cells.passing.flat()),
    failing: columnOf(runs.failing, cells.failing.flat()),
  };
  return { rowCount: Math.max(columns.passing.cells.length, columns.failing.cells.length), columns };
}

/** The stretches between the events that matter. */
export function foldsOf({ events }: Run): Fold[] {
  const folds: Fold[] = [];
  let start = 0;
  for (let at = 0; at <= events.length; at++) {
    const event = events[at];
    if (event && !event.matters && !event.mark) continue;
    if (at > start) folds.push({ start, size: at - start });
    start = at + 1;
  }
  return folds;
}

export function foldAround(run: Run, event: number): Fold | undefined {
  return foldsOf(run).find(({ start, size }) => start <= event && event < start + size);
}

function cellsOf(run: Run, side: Side, { showAll, opened }: Folding): Cell[] {
  const closed = showAll ? [] : foldsOf(run).filter(({ start }) => !opened[side].includes(start));
  const sizes = new Map(closed.map(({ start, size }) => [start, size]));
  const cells: Cell[] = [];
  for (let event = 0; event < run.events.length; ) {
    const folded = sizes.get(event);
    cells.push({ event, folded });
    event += folded ?? 1;
  }
  return cells;
}

function sectionsOf({ events }: Run, cells: Cell[]): Cell[][] {
  const sections: Cell[][] = [[]];
  for (const cell of cells) {
    sections.at(-1)?.push(cell);
    if (LEVELLED.includes(events[cell.event]?.mark)) sections.push([]);
  }
  return sections;
}

function columnOf({ events }: Run, cells: (Cell | undefined)[]): Column {
  const rowOf = new Int32Array(events.length);
  const lanes = new Set<number>();
  cells.forEach((cell, row) => {
    if (!cell) return;
    rowOf.fill(row, cell.event, cell.event + (cell.folded ?? 1));
    if (!cell.folded) lanes.add(events[cell.event]?.lane ?? 0);
  });
  return { cells, rowOf, lanes: [...lanes].sort((a, b) => a - b) };
}
