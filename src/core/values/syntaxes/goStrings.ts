// The ways in which go-cmp prints a long string: a `"""` block, `strings.Join({…}, "\n")` and rows of bytes.
import { indentOf } from "../lines";
import { elided, leaf, Trait, type Value } from "../model";
import { decodeUtf8 } from "../quotes";

/** `... // 2 ignored and 3 identical fields` stands for five. */
export function elisionOf(comment: string | undefined, traits: number): Value {
  const counts = comment?.match(/\d+/g);
  const count = counts?.reduce((sum, digits) => sum + Number(digits), 0);
  return elided(comment?.trim() || "not printed", traits, count);
}

/** A string of which the log shows some lines: they are its children, among the elided runs. */
function stringOfLines(lines: readonly Value[]): Value {
  const value = leaf("string", lines.map((line) => (line.kind === "elided" ? "…" : line.text)).join("\n"));
  if (lines.some((line) => line.kind === "elided")) value.children = lines;
  return value;
}

export function joinedString(pieces: readonly Value[], separator: string): Value {
  if (separator === "\n") return stringOfLines(pieces);
  return leaf("string", pieces.map((piece) => (piece.kind === "elided" ? "…" : piece.text)).join(separator));
}

/** `lines` lie between two `"""` lines, and are indented like `opening`. */
export function blockString(opening: string, lines: readonly string[], shared: boolean): Value {
  const indent = indentOf(opening);
  return stringOfLines(
    lines.map((line) => {
      const content = line.slice(Math.min(indent, indentOf(line)));
      const elision = /^\.\.\.(?: *\/\/ (.*))?$/.exec(content);
      return elision ? elisionOf(elision[1], shared ? Trait.shared : 0) : leaf("string", content);
    }),
  );
}

const SHORTEST_TEXT = 16;

/** The text in a list of bytes, where it is long enough to be no accident. */
export function textOfBytes(value: Value): string | undefined {
  if (value.kind !== "list" || value.children.length < SHORTEST_TEXT) return undefined;
  if (!/^\[\](?:byte|uint8)$|RawMessage$/.test(value.type ?? "")) return undefined;
  if (value.children.some((child) => child.kind !== "scalar")) return undefined;
  const text = decodeUtf8(value.children.map((child) => Number(child.text)));
  return text === undefined || /[^\P{Cc}\n\r\t]/u.test(text) ? undefined : text;
}
