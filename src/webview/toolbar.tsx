import type { JSX } from "preact";
import { COMMANDS, type PageCommand } from "./commands";
import { CommandButton, Icon } from "./parts";
import { act, type Page } from "./store";

const GROUPS: PageCommand[][] = [
  [COMMANDS.previous, COMMANDS.next],
  [COMMANDS.expand, COMMANDS.volatile, COMMANDS.swap, COMMANDS.raw],
  [COMMANDS.textDiff, COMMANDS.markdown, COMMANDS.log, COMMANDS.source],
];

export function Toolbar({ page }: { page: Page }): JSX.Element {
  return (
    <div class="toolbar" role="toolbar" aria-label="Diff">
      <Search page={page} />
      {GROUPS.map((group) => (
        <span class="group">
          {group.map((command) => (
            <CommandButton command={command} page={page} />
          ))}
        </span>
      ))}
    </div>
  );
}

function Search({ page }: { page: Page }): JSX.Element {
  const { state, matchAt, matchCount } = page.layout;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") act({ type: "seek", what: "match", direction: event.shiftKey ? -1 : 1 });
    if (event.key === "Escape" || event.key === "ArrowDown") document.getElementById("tree")?.focus();
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        id="search"
        type="text"
        placeholder="Find a field or value ( / )"
        aria-label="Find a field or value"
        spellcheck={false}
        defaultValue={state.query}
        onInput={({ currentTarget: { value } }) => act({ type: "set", options: { query: value } })}
        onKeyDown={onKeyDown}
      />
      <output class="muted">
        {state.query && (matchCount === 0 ? "No results" : `${matchAt < 0 ? "?" : matchAt + 1} of ${matchCount}`)}
      </output>
    </label>
  );
}
