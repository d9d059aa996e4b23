// The two aligned trees. Only the rows in view are drawn.
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Action } from "../../core/diff/view/model";
import { bringIntoView, useViewport } from "../common/viewport";
import { save, savedPage } from "./host";
import { SIGNS } from "./parts";
import { act, type Page } from "./store";
import { ROW_HEIGHT, rowElementId, TreeRow } from "./treeRow";
import { useRows } from "./useRows";

const OVERSCAN = 10;

export function SideLabels({ page: { summary, sides } }: { page: Page }): JSX.Element {
  return (
    <div class="labels">
      {sides.map((side) => (
        <span>
          {SIGNS[side]} {summary.labels[side]}
        </span>
      ))}
    </div>
  );
}

export function Trees({ page }: { page: Page }): JSX.Element {
  const { state, rowCount } = page.layout;
  const { scroller, scrollTop, height } = useViewport(savedPage().scrollTop, (top) => save({ scrollTop: top }));
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - OVERSCAN);
  const last = Math.min(rowCount, Math.ceil((scrollTop + height) / ROW_HEIGHT) + OVERSCAN);
  const { start, rows } = useRows(state, first, last);

  useLayoutEffect(() => {
    if (scroller.current && page.moves > 0) bringIntoView(scroller.current, state.cursor * ROW_HEIGHT, ROW_HEIGHT);
  }, [page.moves]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const action = actionFor(event.key, Math.floor(height / ROW_HEIGHT) - 1);
    if (!action || event.altKey) return;
    event.preventDefault();
    act(action);
  };

  return (
    <div
      id="tree"
      ref={scroller}
      role="tree"
      tabIndex={0}
      aria-label={`${page.summary.labels[page.sides[0]]} and ${page.summary.labels[page.sides[1]]}, aligned`}
      aria-activedescendant={rowElementId(state.cursor)}
      onKeyDown={onKeyDown}
    >
      <div class="rows" role="none" style={{ height: `${rowCount * ROW_HEIGHT}px` }}>
        {rows.map((row, offset) => {
          const place = start + offset;
          return place >= first && place < last && <TreeRow key={row.id} row={row} place={place} page={page} />;
        })}
      </div>
    </div>
  );
}

function actionFor(key: string, pageRows: number): Action | undefined {
  const actions: Record<string, Action> = {
    ArrowDown: { type: "step", by: 1 },
    ArrowUp: { type: "step", by: -1 },
    PageDown: { type: "step", by: pageRows },
    PageUp: { type: "step", by: -pageRows },
    Home: { type: "move", row: 0 },
    End: { type: "move", row: Number.MAX_SAFE_INTEGER },
    ArrowRight: { type: "enter" },
    ArrowLeft: { type: "leave" },
    Enter: { type: "toggle" },
    " ": { type: "toggle" },
  };
  return actions[key];
}
