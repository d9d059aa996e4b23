// The one table of the page's commands: the toolbar and the keyboard both read it.
import type { Command } from "../common/controls";
import { act, copy, copyMarkdown, flip, flipRaw, type Page, request, swapSides } from "./store";

export type PageCommand = Command<Page>;

export const COMMANDS = {
  previous: {
    title: "Previous change",
    key: "p",
    icon: "arrow-up",
    run: () => act({ type: "seek", what: "change", direction: -1 }),
  },
  next: {
    title: "Next change",
    key: "n",
    icon: "arrow-down",
    run: () => act({ type: "seek", what: "change", direction: 1 }),
  },
  expand: {
    title: "Show equal parts",
    key: "e",
    icon: "unfold",
    run: () => flip("expandAll"),
    pressed: ({ layout }) => layout.state.expandAll,
  },
  volatile: {
    title: "Hide time stamps, UIDs and resource versions",
    key: "h",
    icon: "eye-closed",
    run: () => flip("hideVolatile"),
    applies: ({ summary }) => summary.volatileCount > 0,
    pressed: ({ layout }) => layout.state.hideVolatile,
  },
  swap: { title: "Swap sides", key: "s", icon: "arrow-swap", run: swapSides, pressed: ({ sides }) => sides[0] === "b" },
  raw: { title: "Show the raw text", key: "r", icon: "code", run: flipRaw, pressed: ({ raw }) => raw },
  textDiff: {
    title: "Open in the text diff",
    key: "d",
    icon: "diff",
    run: () =>
      request(({ layout, sides }) => ({ type: "openTextDiff", state: layout.state, swapped: sides[0] === "b" })),
  },
  markdown: {
    title: "Copy the diff as Markdown",
    key: "m",
    icon: "markdown",
    run: () => copyMarkdown(),
  },
  log: {
    title: "Go to the log line",
    key: "l",
    icon: "output",
    run: () => request(({ summary }) => ({ type: "goToLog", logLine: summary.logLine })),
    applies: ({ heading }) => heading.hasLog,
  },
  source: {
    title: "Go to the source",
    key: "o",
    icon: "go-to-file",
    run: () => request(({ summary }) => ({ type: "goToSource", logLine: summary.logLine })),
    applies: ({ heading, summary }) => heading.said[summary.logLine]?.source !== undefined,
  },
  path: { title: "Copy the path", key: "c", icon: "copy", run: () => copy("the path", () => "path") },
  left: {
    title: "Copy the left value",
    key: "1",
    icon: "copy",
    run: () => copy("the left value", ({ sides }) => `value-${sides[0]}`),
  },
  right: {
    title: "Copy the right value",
    key: "2",
    icon: "copy",
    run: () => copy("the right value", ({ sides }) => `value-${sides[1]}`),
  },
} satisfies Record<string, PageCommand>;

export function commandFor(event: KeyboardEvent, page: Page): PageCommand | undefined {
  // As in the editor's own diff.
  if (event.key === "F7") return event.shiftKey ? COMMANDS.previous : COMMANDS.next;
  const all: PageCommand[] = Object.values(COMMANDS);
  return all.find((command) => command.key === event.key && command.applies?.(page) !== false);
}
