import type { JSX } from "preact";
import type { Row, Side } from "../../core/diff/view/model";
import { Icon } from "../common/controls";
import { plain, Segments, SIGNS, Value } from "./parts";
import { act, type Page } from "./store";

export const ROW_HEIGHT = 22;
/** Deeper rows stop moving right, so that their values stay in view. */
const DEEPEST_INDENT = 16;

export const rowElementId = (place: number): string => `row-${place}`;

export function TreeRow({ row, place, page }: { row: Row; place: number; page: Page }): JSX.Element {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
    <div
      id={rowElementId(place)}
      class={`row ${row.status}`}
      role="treeitem"
      aria-level={row.level}
      aria-expanded={row.open}
      aria-selected={place === page.layout.state.cursor}
      aria-label={spoken(row, page)}
      style={{ top: `${place * ROW_HEIGHT}px`, "--indent": Math.min(row.level - 1, DEEPEST_INDENT) }}
      onClick={() => act({ type: "toggle", row: place })}
    >
      {page.sides.map((side, column) => (
        <Half row={row} side={side} showsRemark={column === 1 || row.status === "fold"} />
      ))}
    </div>
  );
}

function Half({ row, side, showsRemark }: { row: Row; side: Side; showsRemark: boolean }): JSX.Element {
  const cell = row[side];
  if (!cell && row.status !== "fold") return <span class="half gap" />;
  const differs = row.status === "changed" || row.status === `only-${side}`;
  return (
    <span class={`half ${differs ? side : ""}`}>
      <span class="sign">{differs ? SIGNS[side] : row.status === "ignored" ? "≈" : ""}</span>
      <span class="twistie">
        {row.open !== undefined && <Icon name={row.open ? "chevron-down" : "chevron-right"} />}
      </span>
      <span class="content">
        {cell && plain(cell.key) && (
          <span class="key">
            <Segments segments={cell.key} />
            {row.open ? " " : ": "}
          </span>
        )}
        {cell && <Value value={cell.value} />}
        {showsRemark && row.remark && <span class="remark">{row.remark}</span>}
      </span>
    </span>
  );
}

function spoken(row: Row, { summary: { labels }, sides }: Page): string {
  const value = (side: Side): string => plain(row[side]?.value.segments);
  const both = sides.map((side) => `${labels[side]} ${value(side)}`).join(", ");
  const states: Record<Row["status"], string> = {
    fold: "",
    equal: value("a"),
    contains: "has changes",
    changed: `changed: ${both}`,
    ignored: `ignored: ${both}`,
    "only-a": `only in ${labels.a}: ${value("a")}`,
    "only-b": `only in ${labels.b}: ${value("b")}`,
  };
  return [plain((row.a ?? row.b)?.key), states[row.status], row.remark].filter(Boolean).join(", ");
}
