import "../common/base.css";
import "./page.css";
import "./trees.css";
import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { listenForKeys, Shell } from "../common/controls";
import { commandFor } from "./commands";
import { Detail } from "./detail";
import { RawText } from "./rawText";
import { type Page, usePage } from "./store";
import { ChangedPaths, Heading } from "./summary";
import { Toolbar } from "./toolbar";
import { SideLabels, Trees } from "./trees";

function App(): JSX.Element {
  const { page, error } = usePage();
  return <Shell error={error}>{page && <DiffPage page={page} />}</Shell>;
}

function DiffPage({ page }: { page: Page }): JSX.Element {
  useEffect(() => listenForKeys((event) => commandFor(event, page)), [page.summary, page.heading]);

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

render(<App />, document.body);
