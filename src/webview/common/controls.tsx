// The toolbar's parts, and the keys that every page shares.
import type { ComponentChildren, JSX } from "preact";

export interface Command<Page> {
  title: string;
  /** A `KeyboardEvent.key`. */
  key: string;
  icon: string;
  run(): void;
  applies?(page: Page): boolean;
  /** For a switch. */
  pressed?(page: Page): boolean;
}

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

/** A page's frame. An error stands above whatever has been shown. */
export function Shell({ error, children }: { error?: string; children: ComponentChildren }): JSX.Element {
  return (
    <main>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {children}
    </main>
  );
}

export function CommandButton<Page>({ command, page }: { command: Command<Page>; page: Page }): JSX.Element | null {
  if (command.applies?.(page) === false) return null;
  return (
    <button
      type="button"
      class="icon-button"
      title={`${command.title} (${command.key.toUpperCase()})`}
      aria-label={command.title}
      aria-keyshortcuts={command.key}
      aria-pressed={command.pressed?.(page)}
      onClick={command.run}
    >
      <Icon name={command.icon} />
    </button>
  );
}

export interface SearchProps {
  label: string;
  query: string;
  /** -1 where the cursor is on no match. */
  matchAt: number;
  matchCount: number;
  /** The id of the element that Escape returns to. */
  content: string;
  onQuery(query: string): void;
  onSeek(direction: 1 | -1): void;
}

export function Search({ label, query, matchAt, matchCount, content, onQuery, onSeek }: SearchProps): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") onSeek(event.shiftKey ? -1 : 1);
    if (event.key === "Escape" || event.key === "ArrowDown") document.getElementById(content)?.focus();
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        id="search"
        type="text"
        placeholder={`${label} ( / )`}
        aria-label={label}
        spellcheck={false}
        defaultValue={query}
        onInput={({ currentTarget: { value } }) => onQuery(value)}
        onKeyDown={onKeyDown}
      />
      <output class="muted">
        {query && (matchCount === 0 ? "No results" : `${matchAt < 0 ? "?" : matchAt + 1} of ${matchCount}`)}
      </output>
    </label>
  );
}

/** Runs the command of each key, or goes to the search box. Returns the way to stop. */
export function listenForKeys(commandFor: (event: KeyboardEvent) => { run(): void } | undefined): () => void {
  const listener = (event: KeyboardEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    const finds = event.ctrlKey || event.metaKey ? event.key === "f" && !event.shiftKey : event.key === "/";
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    const run = finds ? focusSearch : isPlain && commandFor(event)?.run;
    if (!run) return;
    event.preventDefault();
    // The workbench would act on the key too.
    event.stopPropagation();
    run();
  };
  document.addEventListener("keydown", listener);
  return () => document.removeEventListener("keydown", listener);
}

function focusSearch(): void {
  const input = document.querySelector<HTMLInputElement>("#search");
  input?.focus();
  input?.select();
}
