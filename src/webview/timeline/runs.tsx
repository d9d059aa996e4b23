// The two runs side by side. Only the rows in view are drawn.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { count } from "../../core/text/count";
import { SIDES, type Side } from "../../core/timeline/model";
import { type Action, cellAt } from "../../core/timeline/navigation";
import { describeTally } from "../../core/timeline/sentences";
import { Icon } from "../common/controls";
import { bringIntoView, useViewport } from "../common/viewport";
import { CellView, cellElementId } from "./cell";
import { Drawing } from "./drawing";
import { type Geometry, geometryOf, ROW_HEIGHT } from "./geometry";
import { hueOf } from "./parts";
import { act, goToSelected, type Page, save, saved } from "./store";

const OVERSCAN = 8;
const NAME_HEIGHT = 20;
/** In narrower lanes, each name gets a line of its own. */
const NAME_WIDTH = 170;

export function Runs({ page }: { page: Page }): JSX.Element {
  const { layout, state, matches } = page;
  const { scroller, scrollTop, width, height } = useViewport(saved().scrollTop, (top) => save({ scrollTop: top }));
  const geometry = useMemo(() => geometryOf(layout, width), [layout, width]);
  const matchedRows = useMemo(
    () => new Set(matches.map(({ side, event }) => cellElementId(side, layout.columns[side].rowOf[event] ?? 0))),
    [layout, matches],
  );
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - OVERSCAN);
  const last = Math.min(layout.rowCount, Math.ceil((scrollTop + height) / ROW_HEIGHT) + OVERSCAN);
  const cursorRow = layout.columns[state.cursor.side].rowOf[state.cursor.event] ?? 0;
  const selected = cellElementId(state.cursor.side, cursorRow);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || page.moves === 0) return;
    // It opens with the end in view too, where both fit.
    if (page.moves === 1) element.scrollTop = Math.min((cursorRow - 2) * ROW_HEIGHT, element.scrollHeight);
    bringIntoView(element, cursorRow * ROW_HEIGHT, ROW_HEIGHT);
  }, [page.moves]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const opens = event.key === "Enter" && !cellAt(layout, state.cursor)?.folded;
    const action = actionFor(event.key, Math.floor(height / ROW_HEIGHT) - 1);
    if (!action || event.altKey) return;
    event.preventDefault();
    if (opens) goToSelected();
    else act(action);
  };

  return (
    <>
      <div class="captions">
        {SIDES.map((side) => (
          <Caption page={page} side={side} geometry={geometry} />
        ))}
      </div>
      <div
        id="events"
        ref={scroller}
        role="listbox"
        tabIndex={0}
        aria-label="The events of a passing run and a failing run"
        aria-activedescendant={selected}
        onKeyDown={onKeyDown}
      >
        <div class="rows" role="none" style={{ height: `${layout.rowCount * ROW_HEIGHT}px` }}>
          <Drawing page={page} geometry={geometry} first={first} last={last} />
          {SIDES.map((side) =>
            layout.columns[side].cells.slice(first, last).map((cell, offset) => {
              const id = cellElementId(side, first + offset);
              return (
                cell && (
                  <CellView
                    key={id}
                    timeline={page.timeline}
                    side={side}
                    cell={cell}
                    row={first + offset}
                    pane={geometry.panes[side]}
                    isSelected={id === selected}
                    isMatch={matchedRows.has(id)}
                  />
                )
              );
            }),
          )}
        </div>
      </div>
    </>
  );
}

function Caption({ page, side, geometry }: { page: Page; side: Side; geometry: Geometry }): JSX.Element {
  const { order, runs } = page.timeline;
  const { goroutines, events, truncated } = runs[side];
  const { left, width, named, laneX } = geometry.panes[side];
  const isStepped = geometry.laneWidth < NAME_WIDTH;
  const lines = isStepped ? Math.max(...SIDES.map((each) => geometry.panes[each].named.length)) : 1;
  const facts = [
    events.length === 0 && "none could be traced",
    order && `in this order, ${describeTally(order.confirmed[side], side === "passing" ? "passed" : "failed")}`,
    laneX.size > named.length && count(laneX.size, "goroutine"),
    truncated && "some events were not traced",
  ];
  return (
    <section class={`caption ${side}`} style={{ width: `${width}px`, marginLeft: `${left && left - width}px` }}>
      <h2>
        <Icon name={side === "passing" ? "pass-filled" : "error"} />
        {side === "passing" ? "Passing run" : "Failing run"}
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
      </h2>
      <div class="names" style={{ height: `${lines * NAME_HEIGHT + 2}px` }}>
        {named.map((lane, at) => {
          const x = (laneX.get(lane) ?? 0) - 1;
          const room = isStepped || at === named.length - 1 ? width - x : geometry.laneWidth - 8;
          const style = { left: `${x}px`, top: `${isStepped ? at * NAME_HEIGHT : 0}px`, maxWidth: `${room}px` };
          return (
            <span
              class={`name ${hueOf(lane)}`}
              style={style}
              title={`${goroutines[lane]?.name}, goroutine ${goroutines[lane]?.id}`}
            >
              {goroutines[lane]?.name}
            </span>
          );
        })}
      </div>
    </section>
  );
}

function actionFor(key: string, pageRows: number): Action | undefined {
  const actions: Record<string, Action> = {
    ArrowDown: { type: "step", by: 1 },
    ArrowUp: { type: "step", by: -1 },
    PageDown: { type: "step", by: pageRows },
    PageUp: { type: "step", by: -pageRows },
    Home: { type: "step", by: -Infinity },
    End: { type: "step", by: Infinity },
    ArrowLeft: { type: "switch", side: "passing" },
    ArrowRight: { type: "switch", side: "failing" },
    Enter: { type: "unfold" },
    " ": { type: "unfold" },
    Backspace: { type: "fold" },
  };
  return actions[key];
}
