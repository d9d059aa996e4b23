// Small pieces that several sections draw. Log text only ever becomes a text node.
import type { JSX } from "preact";
import type { DrawnValue, Segment, Side } from "../../core/diff/view/model";

export const SIGNS: Record<Side, string> = { a: "−", b: "+" };

export function Segments({ segments }: { segments: Segment[] }): JSX.Element {
  return <>{segments.map(({ text, mark }) => (mark ? <mark class={mark}>{text}</mark> : text))}</>;
}

export function Value({ value }: { value: DrawnValue | undefined }): JSX.Element {
  if (!value) return <span class="value absent">absent</span>;
  return (
    <span class={`value ${value.style}`}>
      <Segments segments={value.segments} />
    </span>
  );
}

export const plain = (segments: Segment[] = []): string => segments.map(({ text }) => text).join("");
