// What the Loop view and the marks keep of the answer to "why?".
import { describeOperation, describeOrder } from "../../core/timeline/sentences";
import type { Why } from "../../loop/why/answer";
import type { RelatedLine, ShownWhy } from "../loop/state";

export function shownWhy({ order, noOrder, timeline }: Why): ShownWhy {
  const isFinal = noOrder !== "out-of-time" && noOrder !== "unconfirmed";
  if (!order) return { pair: [], timeline, isFinal };
  const { first, second } = order;
  const plain = (operation: typeof first): string => describeOperation(operation).replaceAll("`", "");
  const pair: RelatedLine[] = [
    { file: first.file, line: first.line, role: "first", text: `passes when this runs before ${plain(second)}` },
    { file: second.file, line: second.line, role: "second", text: `fails when this runs before ${plain(first)}` },
  ];
  return { pair, sentence: describeOrder(order).replaceAll("`", ""), timeline, isFinal };
}
