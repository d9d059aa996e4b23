// The two orders as a small sequence diagram, which GitHub and GitLab draw in a pull request.
import { firstLineOf, placeOf } from "../text/phrases";
import { oneLine } from "../text/plainText";
import type { Order, OrderedOperation } from "./model";

/** A fenced block of Markdown. */
export function orderDiagram({ first, second }: Order, failure: string): string {
  const step = (lane: string, operation: OrderedOperation): string =>
    `Note over ${lane}: ${label(operation.text)}<br/>${label(placeOf(operation))}`;
  return [
    "```mermaid",
    "sequenceDiagram",
    `  participant A as ${label(first.goroutine)}`,
    `  participant B as ${label(second.goroutine)}`,
    "  alt passes",
    `    ${step("A", first)}`,
    "    A->>B: then",
    `    ${step("B", second)}`,
    "  else fails",
    `    ${step("B", second)}`,
    "    B-xA: too late",
    `    ${step("A", first)}`,
    `    Note over B: ${label(firstLineOf(failure) || "the test fails")}`,
    "  end",
    "```",
  ].join("\n");
}

/** Mermaid reads `;`, `#`, `%%`, `$$` and HTML in a label, so all but the harmless is written as its `#N;` code. */
function label(text: string): string {
  return oneLine(text, 70)
    .replace(/[^\p{L}\p{N} .,_()*/=:!?'[\]…-]/gu, (character) => `#${character.codePointAt(0)};`)
    .replace(/^(:?(?:no)?wrap):/i, "$1#58;");
}
