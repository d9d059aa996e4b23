// Where the two runs, their lanes and their rows lie, in pixels.
import type { Layout } from "../../core/timeline/layout";
import { SIDES, type Side } from "../../core/timeline/model";

export const ROW_HEIGHT = 26;

const FIRST_LANE = 22;
const WIDEST_LANE = 190;
const NARROWEST_NAMED_LANE = 24;
const THIN_LANE = 14;
const MOST_NAMED_LANES = 5;
/** Lanes end here, which leaves the rest of a run's width to the text of the last lane's events. */
const LANES_SHARE = 0.42;

export interface Pane {
  left: number;
  width: number;
  /** The goroutines that are named above the rows. The others are named on each of their events. */
  named: number[];
  /** From the pane's left edge, for each goroutine with an event on show. */
  laneX: Map<number, number>;
}

export interface Geometry {
  panes: Record<Side, Pane>;
  /** Between named lanes. It is the same in both runs, so that the eye can compare them. */
  laneWidth: number;
}

export function geometryOf({ columns }: Layout, totalWidth: number): Geometry {
  const gutter = totalWidth < 800 ? 24 : 56;
  const width = (totalWidth - gutter) / 2;
  const room = Math.max(NARROWEST_NAMED_LANE * 2, width * LANES_SHARE - FIRST_LANE);
  const most = Math.max(...SIDES.map((side) => columns[side].lanes.length));
  const fitting = Math.min(MOST_NAMED_LANES, Math.floor(room / NARROWEST_NAMED_LANE) + 1);
  const namedCount = most <= fitting ? most : Math.min(3, fitting - 1);
  const laneWidth = most <= fitting ? Math.min(WIDEST_LANE, room / Math.max(1, most - 1)) : NARROWEST_NAMED_LANE;
  const restStart = namedCount * laneWidth;
  // The others take turns in what room is left, so that neighbours stay apart however many there are.
  const restCount = Math.floor(Math.max(0, room - restStart) / THIN_LANE) + 1;

  const pane = (side: Side, left: number): Pane => {
    const { lanes } = columns[side];
    const x = (at: number): number =>
      at < namedCount ? at * laneWidth : restStart + ((at - namedCount) % restCount) * THIN_LANE;
    const laneX = new Map(lanes.map((lane, at) => [lane, Math.round(FIRST_LANE + x(at))]));
    return { left, width, named: lanes.slice(0, namedCount), laneX };
  };
  return { panes: { passing: pane("passing", 0), failing: pane("failing", width + gutter) }, laneWidth };
}

export const middleOf = (row: number): number => (row + 0.5) * ROW_HEIGHT;
