// What lies behind the rows: lanes, forced waits, arrows, and the bands that join the marked events of the two runs.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Run, SIDES, type Side, type Timeline } from "../../core/timeline/model";
import { type Geometry, middleOf, ROW_HEIGHT } from "./geometry";
import { hueOf } from "./parts";
import type { Page } from "./store";

interface Props {
  page: Page;
  geometry: Geometry;
  /** The rows to draw: from `first`, and before `last`. */
  first: number;
  last: number;
}

/** What a frame would otherwise have to scan a whole run for. All numbers are events. */
interface RunIndex {
  lives: Map<number, { from: number; to: number }>;
  waits: { from: number; to: number }[];
  arrowsFrom: Map<number, number[]>;
}

const CORNER = 6;

export function Drawing(props: Props): JSX.Element {
  const { page, geometry, first, last } = props;
  const { timeline, layout } = page;
  const indexes = useMemo(
    () => ({ passing: indexOf(timeline.runs.passing), failing: indexOf(timeline.runs.failing) }),
    [timeline],
  );
  const twins = useMemo(() => twinsOf(timeline), [timeline]);
  const { passing, failing } = geometry.panes;
  const [top, width, height] = [
    first * ROW_HEIGHT,
    failing.left + failing.width,
    Math.max(0, last - first) * ROW_HEIGHT,
  ];
  // Coordinates start at the first row: millions of pixels down, they would lose their precision.
  const bandTop = (side: Side, event: number): number =>
    ((layout.columns[side].rowOf[event] ?? 0) - first) * ROW_HEIGHT + 2;
  return (
    <svg class="drawing" role="presentation" width={width} height={height} style={{ top: `${top}px` }}>
      {twins.map((twin) => (
        <path
          class={`band ${twin.look}`}
          d={bandPath(
            bandTop("passing", twin.passing),
            bandTop("failing", twin.failing),
            passing.width,
            failing.left,
            width,
          )}
        />
      ))}
      {SIDES.map((side) => (
        <g transform={`translate(${geometry.panes[side].left} 0)`}>
          <Lanes {...props} side={side} index={indexes[side]} />
          <Arrows {...props} side={side} index={indexes[side]} />
        </g>
      ))}
    </svg>
  );
}

function Lanes({ page, geometry, first, last, side, index }: Props & { side: Side; index: RunIndex }): JSX.Element {
  const { cells, rowOf } = page.layout.columns[side];
  const { events } = page.timeline.runs[side];
  const { named, laneX } = geometry.panes[side];
  const inView = cells
    .slice(first, last)
    .flatMap((cell) => (cell && !cell.folded ? (events[cell.event]?.lane ?? []) : []));
  const y = (event: number): number => middleOf(Math.max(first - 1, Math.min(last, rowOf[event] ?? 0)) - first);
  const line = (lane: number, from: number, to: number): string => `M${laneX.get(lane)} ${from}V${to}`;
  return (
    <>
      {[...new Set([...named, ...inView])].map((lane) => {
        const { from = 0, to = 0 } = index.lives.get(lane) ?? {};
        const isNamed = named.includes(lane);
        return (
          <g key={lane} class={hueOf(lane)}>
            {isNamed && <path class="lane unborn" d={line(lane, 0, y(from))} />}
            <path class={isNamed ? "lane" : "lane thin"} d={line(lane, y(from), y(to))} />
          </g>
        );
      })}
      {index.waits.map(({ from, to }) => (
        <path class="forced-wait" d={line(events[from]?.lane ?? 0, y(from), y(to))} />
      ))}
    </>
  );
}

function Arrows({ page, geometry, first, last, side, index }: Props & { side: Side; index: RunIndex }): JSX.Element {
  const { cells, rowOf } = page.layout.columns[side];
  const { events } = page.timeline.runs[side];
  const { laneX } = geometry.panes[side];
  const shown = cells.slice(first, last).flatMap((cell) => (cell && !cell.folded ? cell.event : []));
  const targets = new Set([...shown, ...shown.flatMap((event) => index.arrowsFrom.get(event) ?? [])]);
  const pointOf = (event: number): Point | undefined => {
    const [row, x] = [rowOf[event] ?? 0, laneX.get(events[event]?.lane ?? -1)];
    if (x === undefined || cells[row]?.folded) return undefined;
    return { x, y: middleOf(Math.max(first - 2, Math.min(last + 1, row)) - first) };
  };
  return (
    <>
      {[...targets].map((target) => {
        const { arrow, mark } = events[target] ?? {};
        const [from, to] = [arrow && pointOf(arrow.from), pointOf(target)];
        if (!arrow || !from || !to) return null;
        const { shaft, head } = arrowPaths(from, to, mark ? 10 : 5);
        return (
          <g key={target} class={mark === "blocked" ? "in-cycle" : undefined}>
            <path class={`arrow ${arrow.kind}`} d={shaft} />
            <path class={`arrow head ${arrow.kind}`} d={head} />
          </g>
        );
      })}
    </>
  );
}

interface Point {
  x: number;
  y: number;
}

/** Down beside its own lane, then across. Going left, it crosses above the target's row, where no text is. */
function arrowPaths(from: Point, to: Point, clearance: number): { shaft: string; head: string } {
  if (from.x + CORNER + clearance < to.x) {
    const tip = to.x - clearance;
    return {
      shaft: `M${from.x} ${from.y}l${CORNER} ${CORNER * 2}V${to.y - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}H${tip}`,
      head: `M${tip - 5} ${to.y - 4}l5 4l-5 4`,
    };
  }
  const [across, tip] = [to.y - ROW_HEIGHT / 2, to.x + clearance * 0.8];
  const tipY = to.y - clearance * 0.6;
  return {
    shaft: `M${from.x} ${from.y}l${-CORNER} ${CORNER}V${across - CORNER}q0 ${CORNER} ${-CORNER} ${CORNER}H${tip + tipY - across}L${tip} ${tipY}`,
    head: `M${tip + 6} ${tipY}h-6v-6`,
  };
}

function bandPath(left: number, right: number, from: number, to: number, end: number): string {
  const [middle, thickness] = [(from + to) / 2, ROW_HEIGHT - 4];
  const [leftFoot, rightFoot] = [left + thickness, right + thickness];
  return (
    `M0 ${left}H${from}C${middle} ${left} ${middle} ${right} ${to} ${right}H${end}` +
    `V${rightFoot}H${to}C${middle} ${rightFoot} ${middle} ${leftFoot} ${from} ${leftFoot}H0Z`
  );
}

function indexOf({ events }: Run): RunIndex {
  const index: RunIndex = { lives: new Map(), waits: [], arrowsFrom: new Map() };
  events.forEach(({ lane, arrow }, event) => {
    const life = index.lives.get(lane);
    if (life && events[life.to]?.mark === "late") index.waits.push({ from: life.to, to: event });
    if (life) life.to = event;
    else index.lives.set(lane, { from: event, to: event });
    if (arrow) index.arrowsFrom.set(arrow.from, [...(index.arrowsFrom.get(arrow.from) ?? []).slice(-20), event]);
  });
  for (const { to } of index.lives.values()) {
    if (events[to]?.mark === "late") index.waits.push({ from: to, to: events.length - 1 });
  }
  return index;
}

/** The marked events that both runs have: the pair, and each choice. */
function twinsOf({ runs }: Timeline): (Record<Side, number> & { look: string })[] {
  return (["first", "second", "choice"] as const).flatMap((mark) => {
    const [passing = [], failing = []] = SIDES.map((side) =>
      runs[side].events.flatMap((event, at) => (event.mark === mark ? at : [])),
    );
    return failing.slice(0, passing.length).map((event, at) => ({
      passing: passing[at] ?? 0,
      failing: event,
      look: mark === "choice" ? mark : hueOf(runs.failing.events[event]?.lane ?? 0),
    }));
  });
}
