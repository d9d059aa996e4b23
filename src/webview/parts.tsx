// Small pieces that several sections draw. Log text only ever becomes a text node.
import type { JSX } from "preact";
import type { DrawnValue, Segment, Side } from "../core/diff/view/model";
import type { PageCommand } from "./commands";
import type { Page } from "./store";

export const SIGNS: Record<Side, string> = { a: "−", b: "+" };

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function CommandButton({ command, page }: { command: PageCommand; page: Page }): JSX.Element | null {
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
