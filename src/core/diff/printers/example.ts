// What `go test` prints for an Example, and what many tests print for two texts:
//   got:
//   one
//   want:
//   two
import { blockOf } from "../../values/lines";
import { container, isContainer, leaf, type Value } from "../../values/model";
import { parsePair } from "../../values/parse";
import { align, alignUnordered } from "../align/align";
import type { Comparison } from "../comparison";

const WANT = /^want(?: \(unordered\))?:$/;

export function readExample(message: string): Comparison[] | undefined {
  if (!/^\s*got:\n/.test(message)) return undefined;
  const lines = message.trimStart().split("\n");
  const middle = lines.findLastIndex((line) => WANT.test(line.trim()));
  if (middle < 0) return undefined;
  const raw = { a: blockOf(lines.slice(middle + 1)), b: blockOf(lines.slice(1, middle)) };
  const found = { format: "Example", labels: { a: "want", b: "got" }, raw };
  if (lines[middle]?.includes("unordered")) {
    const listOf = (text: string): Value =>
      container(
        "list",
        text.split("\n").map((line) => leaf("string", line)),
      );
    return [{ ...found, root: alignUnordered(listOf(raw.a), listOf(raw.b)) }];
  }
  const { a, b, syntax } = parsePair(raw.a, raw.b);
  // A few lines of `name: value` are more likely a program's output than YAML.
  const isValue = syntax !== "YAML" && syntax !== "text" && isContainer(a) === isContainer(b);
  return [{ ...found, root: isValue ? align("", a, b) : align("", leaf("string", raw.a), leaf("string", raw.b)) }];
}
