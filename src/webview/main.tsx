import "@vscode/codicons/dist/codicon.css";
import "./page.css";
import "./trees.css";
import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { commandFor } from "./commands";
import { Detail } from "./detail";
import { RawText } from "./rawText";
import { type Page, usePage } from "./store";
import { ChangedPaths, Heading } from "./summary";
import { Toolbar } from "./toolbar";
import { SideLabels, Trees } from "./trees";

function App(): JSX.Element {
  const { page, error } = usePage();
  return (
    <main>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {page && <DiffPage page={page} />}
    </main>
  );
}

function DiffPage({ page }: { page: Page }): JSX.Element {
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event, page);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [page.summary, page.heading]);

  return (
    <>
      <Heading page={page} />
      <ChangedPaths page={page} />
      <Toolbar page={page} />
      <SideLabels page={page} />
      {page.raw ? <RawText page={page} /> : <Trees page={page} />}
      {!page.raw && <Detail page={page} />}
      <output class="announcement">{page.announcement}</output>
    </>
  );
}

function onKeyDown(event: KeyboardEvent, page: Page): void {
  if (event.target instanceof HTMLInputElement) return;
  const finds = event.ctrlKey || event.metaKey ? event.key === "f" && !event.shiftKey : event.key === "/";
  const run = finds ? focusSearch : commandFor(event, page)?.run;
  if (!run) return;
  event.preventDefault();
  // The workbench would act on the key too.
  event.stopPropagation();
  run();
}

function focusSearch(): void {
  const input = document.querySelector<HTMLInputElement>("#search");
  input?.focus();
  input?.select();
}

render(<App />, document.body);
