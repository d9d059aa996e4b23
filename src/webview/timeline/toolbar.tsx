import type { JSX } from "preact";
import { indexOfCursor } from "../../core/timeline/navigation";
import { type Command, CommandButton, Search } from "../common/controls";
import { act, goToSelected, type Page, request } from "./store";

/** The toolbar and the keyboard both read this. */
export const COMMANDS: Command<Page>[] = [
  {
    title: "Previous marked event",
    key: "p",
    icon: "arrow-up",
    run: () => act({ type: "seek", what: "mark", direction: -1 }),
  },
  {
    title: "Next marked event",
    key: "n",
    icon: "arrow-down",
    run: () => act({ type: "seek", what: "mark", direction: 1 }),
  },
  {
    title: "Show every event",
    key: "e",
    icon: "unfold",
    run: () => act({ type: "showAll" }),
    pressed: ({ state }) => state.folding.showAll,
  },
  { title: "Go to the source", key: "o", icon: "go-to-file", run: goToSelected },
  {
    title: "Copy the diagram as Markdown",
    key: "m",
    icon: "markdown",
    run: () => request({ type: "copyDiagram" }, "Copied the diagram"),
    applies: ({ timeline }) => timeline.order !== undefined,
  },
  { title: "Debug Replay", key: "d", icon: "debug-alt", run: () => request({ type: "debug" }) },
];

const LEGEND = { spawn: "starts", channel: "channel", lock: "lock", wait: "wait" };

export function Toolbar({ page }: { page: Page }): JSX.Element {
  const { state, matches } = page;
  return (
    <div class="toolbar" role="toolbar" aria-label="Timeline">
      <Search
        label="Find an event"
        query={state.query}
        matchAt={indexOfCursor(matches, state.cursor)}
        matchCount={matches.length}
        content="events"
        onQuery={(query) => act({ type: "search", query })}
        onSeek={(direction) => act({ type: "seek", what: "match", direction })}
      />
      <span class="legend muted" aria-hidden="true">
        {Object.entries(LEGEND).map(([kind, name]) => (
          <span>
            <svg width="20" height="8" role="presentation">
              <path class={`arrow ${kind}`} d="M0 4H19" />
              <path class={`arrow head ${kind}`} d="M15 1L19 4L15 7" />
            </svg>
            {name}
          </span>
        ))}
      </span>
      <span class="group">
        {COMMANDS.map((command) => (
          <CommandButton command={command} page={page} />
        ))}
      </span>
    </div>
  );
}
