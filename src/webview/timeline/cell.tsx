// One event, or one fold, of one run.
import type { JSX } from "preact";
import { count } from "../../core/text/count";
import { placeOf } from "../../core/text/phrases";
import type { Cell } from "../../core/timeline/layout";
import type { Mark, Side, Timeline } from "../../core/timeline/model";
import { Icon } from "../common/controls";
import { type Pane, ROW_HEIGHT } from "./geometry";
import { hueOf, PairNumber } from "./parts";
import { act, eventAt, goToSelected } from "./store";

interface CellProps {
  timeline: Timeline;
  side: Side;
  cell: Cell;
  row: number;
  pane: Pane;
  isSelected: boolean;
  isMatch: boolean;
}

/** Each mark has a shape and a spoken name as well as a colour. */
const MARKS: Record<Mark, { icon?: string; spoken: string }> = {
  first: { spoken: "number 1 of the pair" },
  second: { spoken: "number 2 of the pair" },
  choice: { icon: "git-compare", spoken: "a choice" },
  late: { icon: "history", spoken: "late" },
  blocked: { icon: "lock", spoken: "blocked" },
  failure: { icon: "error", spoken: "the failure" },
  pass: { icon: "pass-filled", spoken: "the end" },
};

export const cellElementId = (side: Side, row: number): string => `${side}-${row}`;

export function CellView({ timeline, side, cell, row, pane, isSelected, isMatch }: CellProps): JSX.Element | null {
  const cursor = { side, event: cell.event };
  const found = eventAt(timeline, cursor);
  if (!found) return null;
  const { lane, mark, note } = found.event;
  const { text, kind, file } = found.operation;
  const goroutine = timeline.runs[side].goroutines[lane];
  const place = file && placeOf(found.operation);
  const spoken = cell.folded
    ? [`${count(cell.folded, "event")} folded`]
    : [goroutine?.name, text, note, place, mark && MARKS[mark].spoken];
  const look = cell.folded ? "fold" : `event ${hueOf(lane)} ${mark ?? ""} ${kind === "log" ? "log" : ""}`;
  const indent = cell.folded ? 0 : (pane.laneX.get(lane) ?? 0) - 9;

  const onClick = ({ target }: MouseEvent): void => {
    act({ type: "select", cursor });
    if (cell.folded) act({ type: "unfold" });
    else if (target instanceof Element && target.matches(".place")) goToSelected();
  };
  return (
    // biome-ignore lint/a11y: the list has the focus, and takes the keys
    <div
      id={cellElementId(side, row)}
      class={`cell in-${side} ${look} ${isMatch ? "match" : ""}`}
      role="option"
      aria-selected={isSelected}
      aria-label={[`${side} run`, ...spoken].filter(Boolean).join(", ")}
      style={{
        top: `${row * ROW_HEIGHT}px`,
        left: `${pane.left}px`,
        width: `${pane.width}px`,
        paddingLeft: `${indent}px`,
      }}
      onClick={onClick}
      onDblClick={(click) => !cell.folded && click.detail === 2 && goToSelected()}
    >
      {cell.folded ? (
        <span class="label">
          <Icon name="unfold" />
          {count(cell.folded, "event")}
        </span>
      ) : (
        <>
          <Node mark={mark} kind={kind} />
          <span class="label">
            <span>
              {!pane.named.includes(lane) && <span class="owner">{`${goroutine?.name} #${goroutine?.id} `}</span>}
              <span class="text">{text}</span>
              {note && (
                <span class="note">
                  {text && "  "}
                  {note}
                </span>
              )}
            </span>
            {place && <span class="place">{place}</span>}
          </span>
        </>
      )}
    </div>
  );
}

function Node({ mark, kind }: { mark?: Mark; kind: string }): JSX.Element {
  if (mark === "first" || mark === "second") return <PairNumber mark={mark} />;
  const icon = mark ? MARKS[mark].icon : kind === "log" && "comment";
  return icon ? (
    <span class="node">
      <Icon name={icon} />
    </span>
  ) : (
    <span class="node dot" />
  );
}
