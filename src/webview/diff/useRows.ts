// Fetches the rows around the viewport, so that a tree of any size costs the page the same.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Row, ViewState } from "../../core/diff/view/model";
import { query } from "./host";
import { fail } from "./store";

/** Rows are fetched in blocks, one more on each side than shows, so that steady scrolling never waits. */
const BLOCK = 100;

export interface RowWindow {
  start: number;
  rows: Row[];
}

export function useRows(state: ViewState, first: number, last: number): RowWindow {
  const [loaded, setLoaded] = useState<RowWindow>({ start: 0, rows: [] });
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const end = (Math.floor(last / BLOCK) + 2) * BLOCK;
  const wanted = JSON.stringify([{ ...state, cursor: 0 }, start, end]);
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    // One request at a time, and only for where the user is now: dragging the scroll bar passes many blocks.
    let stale = false;
    queue.current = queue.current
      .then(async () => {
        if (!stale) setLoaded({ start, rows: await query("rows", state, start, end) });
      })
      .catch(fail);
    return () => {
      stale = true;
    };
  }, [wanted]);
  return loaded;
}
