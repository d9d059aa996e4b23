import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Side } from "../../core/diff/view/model";
import { grouped } from "../../core/text/count";
import { query } from "./host";
import { fail, type Page } from "./store";

/** Laying out more wrapped text than this stalls the page. */
const MOST_CHARACTERS = 200_000;

/** Both sides as the log printed them. */
export function RawText({ page }: { page: Page }): JSX.Element {
  const { state } = page.layout;
  const [texts, setTexts] = useState<Record<Side, string>>({ a: "", b: "" });
  useEffect(() => {
    Promise.all([query("text", state, "raw-a"), query("text", state, "raw-b")]).then(
      ([a, b]) => setTexts({ a, b }),
      fail,
    );
  }, [state.diff]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="raw" aria-label="Raw text" tabIndex={0}>
      {page.sides.map((side) => (
        <pre>
          {texts[side].slice(0, MOST_CHARACTERS)}
          {texts[side].length > MOST_CHARACTERS && (
            <span class="remark">{grouped(texts[side].length - MOST_CHARACTERS)} more characters are in the log</span>
          )}
        </pre>
      ))}
    </section>
  );
}
