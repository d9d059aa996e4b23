// Two whole values with no `got` or `want`: their order says which is which.
//
//   ↪ Assertion | comparison ↷          … Top is actual, bottom is expected.
//   a: pool.Size{n:4}
//   b: pool.Size{n:3}                    (map[string]string) (len=1) {…}
//
//                                        (map[string]string) (len=2) {…}
import { blockOf } from "../../values/lines";
import { type Comparison, compareTexts } from "../comparison";
import { inOrder, legendOfNames } from "../legend";

const SHOENIG = /^↪ (?:Assertion \| )?comparison[: ↷]*\na: (.*)\nb: (.*)/m;
/** Terraform's SDK says so before its two dumps. */
const TOP_AND_BOTTOM = /\btop is (\w+)[,;] bottom is (\w+)\b.*\n/i;

export function readTwoDumps(message: string): Comparison[] | undefined {
  const [, expected, actual] = SHOENIG.exec(message) ?? [];
  if (expected && actual) return [compareTexts(expected, actual, { a: "expected", b: "actual" }, "shoenig/test")];

  const header = TOP_AND_BOTTOM.exec(message);
  const dumps = header ? message.slice(header.index + header[0].length).split(/\n[ \t]*\n/) : [];
  const [top, bottom] = dumps.filter((dump) => dump.trim() !== "").map((dump) => blockOf(dump.split("\n")));
  if (!header || !top || !bottom) return undefined;
  const legend = legendOfNames(header[1] ?? "", header[2] ?? "");
  return [compareTexts(...inOrder(legend, top, bottom), legend.labels)];
}
