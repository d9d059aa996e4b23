import type { JSX } from "preact";
import { CommandButton, Search } from "../common/controls";
import { COMMANDS, type PageCommand } from "./commands";
import { act, type Page } from "./store";

const GROUPS: PageCommand[][] = [
  [COMMANDS.previous, COMMANDS.next],
  [COMMANDS.expand, COMMANDS.volatile, COMMANDS.swap, COMMANDS.raw],
  [COMMANDS.textDiff, COMMANDS.markdown, COMMANDS.log, COMMANDS.source],
];

export function Toolbar({ page }: { page: Page }): JSX.Element {
  const { state, matchAt, matchCount } = page.layout;
  return (
    <div class="toolbar" role="toolbar" aria-label="Diff">
      <Search
        label="Find a field or value"
        query={state.query}
        matchAt={matchAt}
        matchCount={matchCount}
        content="tree"
        onQuery={(query) => act({ type: "set", options: { query } })}
        onSeek={(direction) => act({ type: "seek", what: "match", direction })}
      />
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
