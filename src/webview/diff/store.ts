// The page's state, and what can be done to it.
import { useEffect, useReducer } from "preact/hooks";
import {
  type Action,
  INITIAL_STATE,
  type Layout,
  type Side,
  type Summary,
  type TextKind,
  type ViewState,
} from "../../core/diff/view/model";
import { ask, query, save, savedPage } from "./host";
import type { Heading, PageRequest } from "./messages";

export interface Page {
  heading: Heading;
  summary: Summary;
  layout: Layout;
  /** Left, then right. */
  sides: [Side, Side];
  raw: boolean;
  /** Counts the user's actions, each of which brings the selected row into view. */
  moves: number;
  /** Said aloud and shown briefly. */
  announcement: string;
}

interface Snapshot {
  page?: Page;
  error?: string;
}

let snapshot: Snapshot = {};
let redraw = (): void => {};
// Each task starts from the state that the one before it left.
let queue = Promise.resolve();

const sidesOf = (swapped: boolean): [Side, Side] => (swapped ? ["b", "a"] : ["a", "b"]);

export function usePage(): Snapshot {
  const [, force] = useReducer((count: number, _: null) => count + 1, 0);
  useEffect(() => {
    redraw = (): void => force(null);
    open().then(show, fail);
  }, []);
  return snapshot;
}

function show(page: Page): void {
  snapshot = { page };
  save({ panel: page.heading.panel, view: page.layout.state, swapped: page.sides[0] === "b", raw: page.raw });
  redraw();
}

export function fail(error: Error): void {
  snapshot = { ...snapshot, error: error.message };
  redraw();
}

async function open(): Promise<Page> {
  const heading = await ask<Heading>({ type: "heading" });
  if (savedPage().panel !== heading.panel) save({ view: undefined, swapped: false, raw: false, scrollTop: 0 });
  const { view, swapped, raw } = savedPage();
  const state = view ?? (await firstState(heading));
  const [layout, summary] = await Promise.all([
    query("act", state, view ? { type: "stay" } : { type: "goToChange", index: 0 }),
    query("summary", state),
  ]);
  return { heading, summary, layout, sides: sidesOf(swapped), raw, moves: view ? 0 : 1, announcement: "" };
}

async function firstState({ firstShown }: Heading): Promise<ViewState> {
  if (firstShown === undefined) return INITIAL_STATE;
  const { tabs } = await query("summary", INITIAL_STATE);
  return {
    ...INITIAL_STATE,
    diff: Math.max(
      0,
      tabs.findIndex(({ logLine }) => logLine === firstShown),
    ),
  };
}

function update(task: (page: Page) => Promise<Partial<Page>> | Partial<Page>): void {
  queue = queue
    .then(async () => {
      const { page } = snapshot;
      if (page) show({ ...page, announcement: "", ...(await task(page)) });
    })
    .catch(fail);
}

export function act(action: Action | ((page: Page) => Action)): void {
  update(async (page) => {
    const before = page.layout.state;
    const layout = await query("act", before, typeof action === "function" ? action(page) : action);
    const sameChanges = layout.state.diff === before.diff && layout.state.hideVolatile === before.hideVolatile;
    const summary = sameChanges ? page.summary : await query("summary", layout.state);
    return { layout, summary, moves: page.moves + 1 };
  });
}

export const flip = (option: "expandAll" | "hideVolatile"): void =>
  act(({ layout }) => ({ type: "set", options: { [option]: !layout.state[option] } }));

export const swapSides = (): void => update(({ sides }) => ({ sides: sidesOf(sides[0] === "a") }));

export const flipRaw = (): void => update(({ raw }) => ({ raw: !raw }));

export function copy(what: string, kindOf: (page: Page) => TextKind): void {
  update(async (page) => {
    await ask({ type: "copy", state: page.layout.state, kind: kindOf(page) });
    return { announcement: `Copied ${what}` };
  });
}

export function copyMarkdown(): void {
  update(async ({ layout, sides }) => {
    await ask({ type: "copyMarkdown", state: layout.state, swapped: sides[0] === "b" });
    return { announcement: "Copied the diff as Markdown" };
  });
}

export function request(make: (page: Page) => PageRequest): void {
  // Not queued: the editor may ask the user something first.
  if (snapshot.page) ask(make(snapshot.page)).catch(fail);
}
