// A path on one line, and a line for each side below it.
//   ObjectReflectDiff        go-cmp before 0.3
//   object.Spec.Size:        {*pool.Pool}.Spec.Size:
//     a: 3                   	-: 3
//     b: 2                   	+: 2
import { isBlank } from "../../values/lines";
import { leaf, Trait, type Value } from "../../values/model";
import { parseValue } from "../../values/parse";
import { undoEscapes } from "../../values/quotes";
import type { Comparison } from "../comparison";
import { legendIn } from "../legend";
import { compareEntries, stepsOfPath } from "../parts/pathEntries";

interface Block {
  path: string;
  first: string;
  second: string;
}

export function readReflectDiff(message: string): Comparison[] | undefined {
  if (!message.includes("object")) return undefined;
  const { header, blocks } = blocksIn(message, /(?:^|\s)object((?:[.[].*)?):$/, "a: ", "b: ");
  if (blocks.length === 0) return undefined;
  const entries = blocks.map(({ path, first, second }) => {
    // After an index or key, `<nil>` says that there is no such element.
    const side = (text: string): Value | undefined =>
      text === "<nil>" && path.endsWith("]") ? undefined : readSide(text);
    return { path: stepsOfPath(path), first: side(first), second: side(second) };
  });
  const legend = legendIn(header);
  return [compareEntries(entries, { ...legend, labels: legend.labels ?? { a: "a", b: "b" } }, "ObjectReflectDiff")];
}

export function readOldGoCmp(message: string): Comparison[] | undefined {
  if (!message.includes("-: ")) return undefined;
  const { header, blocks } = blocksIn(
    message,
    /(?:^|[\s(*])(?:\{[^\n]{1,200}?\}+|root)(\S{0,300}(?:\[".*)?):$|^:$/,
    "-: ",
    "+: ",
  );
  if (blocks.length === 0) return undefined;
  const legend = legendIn(header);
  const entries = blocks.map(({ path, first, second }) => {
    const side = (text: string): Value | undefined => (text === "<non-existent>" ? undefined : readSide(text));
    // `[2->3]` is an element's index on each side, and `?` none.
    const steps = stepsOfPath(path.replace(/^\)/, "")).map((step) => {
      const indexes = /^[\d?]+->[\d?]+$/.test(step) ? step.split("->").filter((index) => index !== "?") : [step];
      return indexes.at(legend.swapped ? -1 : 0) ?? step;
    });
    return { path: steps, first: side(first), second: side(second) };
  });
  return [compareEntries(entries, legend, "go-cmp")];
}

function blocksIn(
  message: string,
  heading: RegExp,
  first: string,
  second: string,
): { header: string; blocks: Block[] } {
  const lines = message.split("\n").flatMap((line) => (isBlank(line) ? [] : line.trim()));
  const blocks: Block[] = [];
  let header = "";
  lines.forEach((line, index) => {
    const [below = "", further = ""] = lines.slice(index + 1, index + 3);
    const path = below.startsWith(first) && further.startsWith(second) ? heading.exec(line.slice(0, 2000)) : null;
    if (!path) return;
    if (blocks.length === 0) header = [...lines.slice(0, index), line.slice(0, path.index)].join("\n");
    blocks.push({ path: path[1] ?? "", first: below.slice(first.length), second: further.slice(second.length) });
  });
  return { header, blocks };
}

/** ObjectReflectDiff keeps 80 characters, with `...` for a start that both sides share and for a long end. */
function readSide(text: string): Value {
  if (text.startsWith("...")) {
    const rest = text.slice(3);
    const isString = /^(?:[^"\\]|\\.){0,200}"$/.test(rest);
    return leaf(isString ? "string" : "text", `…${isString ? undoEscapes(rest.slice(0, -1)) : rest}`);
  }
  // Where the types differ, each follows its value.
  const [, bare, type] = /^(.{1,200}) \(([\w.*[\]]+)\)$/.exec(text) ?? [];
  const value = parseValue(bare ?? text) ?? leaf("string", text, Trait.loose);
  return type ? { ...value, type } : value;
}
