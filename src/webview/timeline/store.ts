// The page's state, and what can be done to it.
import { useEffect, useReducer } from "preact/hooks";
import type { SourceLocation } from "../../core/model";
import type { Operation, Timeline, TimelineEvent } from "../../core/timeline/model";
import { type Action, act as apply, type Cursor, openView, type View } from "../../core/timeline/navigation";
import { openChannel } from "../common/channel";
import type { Opened, PageRequest, SavedPage } from "./messages";

export interface Page extends View {
  timeline: Timeline;
  /** Counts the user's actions, each of which brings the selected event into view. 0 after a reload, 1 on opening. */
  moves: number;
  /** Said aloud and shown briefly. */
  announcement: string;
}

export const { ask, save, saved } = openChannel<PageRequest, SavedPage>({ version: 1, file: "", scrollTop: 0 });

let snapshot: { page?: Page; error?: string } = {};
let redraw = (): void => {};

export function usePage(): typeof snapshot {
  const [, force] = useReducer((count: number, _: null) => count + 1, 0);
  useEffect(() => {
    redraw = (): void => force(null);
    open().then(show, fail);
  }, []);
  return snapshot;
}

async function open(): Promise<Page> {
  const { file, json } = await ask<Opened>({ type: "timeline" });
  if (saved().file !== file) save({ file, view: undefined, scrollTop: 0 });
  const timeline: Timeline = JSON.parse(json);
  const { view } = saved();
  return { timeline, ...openView(timeline, view), moves: view ? 0 : 1, announcement: "" };
}

function show(page: Page): void {
  snapshot = { page };
  save({ view: page.state });
  redraw();
}

function fail(error: Error): void {
  snapshot = { ...snapshot, error: error.message };
  redraw();
}

export function act(action: Action): void {
  const { page } = snapshot;
  if (page)
    show({ ...page, ...apply(page.timeline, page, action), moves: Math.max(2, page.moves + 1), announcement: "" });
}

export function request(what: PageRequest, announcement = ""): void {
  ask(what).then(() => snapshot.page && show({ ...snapshot.page, announcement }), fail);
}

export function goToSource({ file, line }: SourceLocation): void {
  if (file) request({ type: "goToSource", place: { file, line } });
}

export function goToSelected(): void {
  const selected = snapshot.page && eventAt(snapshot.page.timeline, snapshot.page.state.cursor);
  if (selected) goToSource(selected.operation);
}

export function eventAt(
  timeline: Timeline,
  cursor: Cursor,
): { event: TimelineEvent; operation: Operation } | undefined {
  const event = timeline.runs[cursor.side].events[cursor.event];
  const operation = event && timeline.operations[event.operation];
  return operation && { event, operation };
}
