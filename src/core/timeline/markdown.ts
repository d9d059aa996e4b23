// An explanation for a pull request.
import { placeOf } from "../text/phrases";
import { orderDiagram } from "./mermaid";
import type { Explanation, Order, OrderedOperation } from "./model";

/** Empty where no pair is confirmed. */
export function explanationMarkdown({ order, failure }: Pick<Explanation, "order" | "failure">): string {
  return order ? `${orderSentence(order)}\n\n${orderDiagram(order, failure.message)}` : "";
}

function orderSentence({ first, second }: Order): string {
  const name = (operation: OrderedOperation): string => `${code(operation.text)} (${code(placeOf(operation))})`;
  return `The test passed when ${name(first)} ran before ${name(second)}, and failed the other way round.`;
}

/** A code span ends only at a backtick. */
function code(text: string): string {
  return `\`${text.replace(/[`\r\n]/g, "'")}\``;
}
