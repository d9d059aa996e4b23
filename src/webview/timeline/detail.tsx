// The selected event in full, with the calls that led to it.
import type { JSX } from "preact";
import { count } from "../../core/text/count";
import { shortFunction } from "../../core/text/phrases";
import type { ArrowKind } from "../../core/timeline/model";
import { cellAt } from "../../core/timeline/navigation";
import { describeMicros } from "../../core/timeline/sentences";
import { hueOf, SourceLink } from "./parts";
import { eventAt, type Page } from "./store";

const FOLLOWS: Record<ArrowKind, string> = {
  spawn: "started by",
  channel: "over a channel from",
  lock: "the lock was last held by",
  wait: "woken by",
};

export function Detail({ page }: { page: Page }): JSX.Element {
  const { cursor } = page.state;
  const folded = cellAt(page.layout, cursor)?.folded;
  const selected = eventAt(page.timeline, cursor);
  if (folded || !selected) {
    const hint = folded && `${count(folded, "event")} folded. Enter unfolds them, and Backspace folds them again.`;
    return <footer class="muted">{hint}</footer>;
  }
  const { event, operation } = selected;
  const { goroutines } = page.timeline.runs[cursor.side];
  const cause = event.arrow && eventAt(page.timeline, { ...cursor, event: event.arrow.from });
  return (
    <footer>
      <p>
        <b class={`owner ${hueOf(event.lane)}`}>{goroutines[event.lane]?.name}</b>{" "}
        <span class="muted">
          goroutine {goroutines[event.lane]?.id} · {describeMicros(event.micros)} into the {cursor.side} run
          {event.arrow && cause && (
            <>
              {` · ${event.mark === "blocked" ? "waits for" : FOLLOWS[event.arrow.kind]} ${goroutines[cause.event.lane]?.name} at `}
              <SourceLink place={cause.operation} />
            </>
          )}
        </span>
      </p>
      <pre>{[operation.text, event.note].filter(Boolean).join("  ·  ")}</pre>
      <ol aria-label="Stack">
        {operation.stack.length === 0 && operation.file && (
          <li>
            <SourceLink place={operation} />
          </li>
        )}
        {operation.stack.map((call) => (
          <li>
            {shortFunction(call.func)} <SourceLink place={call} />
          </li>
        ))}
      </ol>
    </footer>
  );
}
