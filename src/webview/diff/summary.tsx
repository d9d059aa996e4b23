// The top of the page: whose diff it is, and every changed path.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { count, grouped } from "../../core/text/count";
import { Icon } from "../common/controls";
import { Value } from "./parts";
import { act, type Page } from "./store";

export function Heading({ page: { heading, summary, layout } }: { page: Page }): JSX.Element {
  const { message, source } = heading.said[summary.logLine] ?? {};
  const sources = new Set(summary.tabs.map(({ logLine }) => heading.said[logLine]?.source));
  return (
    <header>
      <h1>
        {heading.title}
        {source && !heading.title.includes(source) && <span class="muted"> {source}</span>}
      </h1>
      {message && (
        <p class="muted" title={message}>
          {message}
        </p>
      )}
      {summary.tabs.length > 1 && (
        <div class="tabs" role="tablist" aria-label="The failure's diffs">
          {summary.tabs.map(({ format, changeCount, logLine }, diff) => (
            <button
              type="button"
              role="tab"
              class="tab"
              aria-selected={diff === layout.state.diff}
              onClick={() => act({ type: "set", options: { diff } })}
            >
              {diff + 1}. {(sources.size > 1 && heading.said[logLine]?.source) || format}{" "}
              <span class="badge">{grouped(changeCount)}</span>
            </button>
          ))}
        </div>
      )}
    </header>
  );
}

export function ChangedPaths({ page }: { page: Page }): JSX.Element {
  const { summary, layout, sides } = page;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => list.current?.children[layout.changeAt]?.scrollIntoView({ block: "nearest" }), [layout.changeAt]);
  const unlisted = summary.changeCount - summary.changes.length;
  return (
    <section class="summary" aria-label="Changed paths">
      <h2>
        {summary.changeCount === 0 ? "No changes" : count(summary.changeCount, "change")}
        <span class="muted"> {asides(page).join(" · ")}</span>
      </h2>
      <ol ref={list}>
        {summary.changes.map((change, index) => (
          <li>
            <button
              type="button"
              class="change"
              // N and P reach these without a tab stop for each.
              tabIndex={index === Math.max(0, layout.changeAt) ? 0 : -1}
              aria-current={index === layout.changeAt}
              onClick={() => act({ type: "goToChange", index })}
            >
              {change.path && <span class="path">{change.path}: </span>}
              <span class={sides[0]}>
                <Value value={change[sides[0]]} />
              </span>
              {" → "}
              <span class={sides[1]}>
                <Value value={change[sides[1]]} />
              </span>
              {change.remark && <span class="remark">{change.remark}</span>}
            </button>
          </li>
        ))}
        {unlisted > 0 && <li class="muted">and {grouped(unlisted)} more, which Next change (N) reaches</li>}
      </ol>
      {summary.notes.map((note) => (
        <p class="note">
          <Icon name="info" /> {note}
        </p>
      ))}
    </section>
  );
}

function asides({ summary, layout, sides }: Page): string[] {
  const { labels, noiseCount, volatileCount, changeCount, tabs } = summary;
  return [
    `${labels[sides[0]]} → ${labels[sides[1]]}`,
    tabs.length === 1 && tabs[0]?.format,
    layout.state.hideVolatile && volatileCount > 0 && `${grouped(volatileCount)} hidden`,
    noiseCount > 0 && `${grouped(noiseCount)} differing ${noiseCount === 1 ? "address" : "addresses"} ignored`,
    changeCount + volatileCount === 0 && "what differs may lie behind a pointer, or in what the printer leaves out",
  ].filter((aside) => typeof aside === "string");
}
