// The selected row in full: a row is one line, and a value can be thousands of characters.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CommandButton } from "../common/controls";
import { COMMANDS } from "./commands";
import { Value } from "./parts";
import type { Page } from "./store";

export function Detail({ page }: { page: Page }): JSX.Element {
  const { detail } = page.layout;
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    for (const text of section.current?.querySelectorAll<HTMLElement>(".full") ?? []) {
      text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - text.clientHeight / 3;
    }
  }, [detail]);

  return (
    <section class="detail" aria-label="Selected row" ref={section}>
      {detail && (
        <>
          <div class="where">
            <span class="path">{detail.path || "The whole value"}</span>
            {detail.path && <CommandButton command={COMMANDS.path} page={page} />}
            {detail.remark && <span class="remark">{detail.remark}</span>}
          </div>
          <div class="values">
            {page.sides.map((side, column) => (
              <div class={side}>
                <div class="full">
                  <Value value={detail[side]} />
                  {detail[side]?.type && <span class="type muted">{detail[side].type}</span>}
                </div>
                {detail[side] && <CommandButton command={column === 0 ? COMMANDS.left : COMMANDS.right} page={page} />}
              </div>
            ))}
          </div>
        </>
      )}
    </section>
  );
}
