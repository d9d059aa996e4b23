import "../common/base.css";
import "./page.css";
import "./runs.css";
import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { listenForKeys, Shell } from "../common/controls";
import { Detail } from "./detail";
import { Heading } from "./heading";
import { Runs } from "./runs";
import { type Page, usePage } from "./store";
import { COMMANDS, Toolbar } from "./toolbar";

function App(): JSX.Element {
  const { page, error } = usePage();
  return <Shell error={error}>{page && <TimelinePage page={page} />}</Shell>;
}

function TimelinePage({ page }: { page: Page }): JSX.Element {
  useEffect(
    () => listenForKeys(({ key }) => COMMANDS.find((each) => each.key === key && each.applies?.(page) !== false)),
    [page.timeline],
  );
  return (
    <>
      <Heading timeline={page.timeline} />
      <Toolbar page={page} />
      <Runs page={page} />
      <Detail page={page} />
      <output class="announcement">{page.announcement}</output>
    </>
  );
}

render(<App />, document.body);
