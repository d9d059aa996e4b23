//   ... obtained pool.Pool = pool.Pool{Size:2, Limits:(*pool.Limits)(0xc000010000)}
//   ... expected pool.Pool = pool.Pool{Size:3, Limits:(*pool.Limits)(0xc000010008)}
//   ... Difference:
//   ...     Limits.Burst: 15 != 20
// The difference is kr/pretty's, obtained first. It adds what lies behind the values' pointers.
import { has, isContainer, Trait, type Value } from "../../values/model";
import { parsePair, parseValue } from "../../values/parse";
import { endOfQuoted, unquote } from "../../values/quotes";
import { ADDRESS } from "../../values/words";
import { align } from "../align/align";
import { type Comparison, compareTexts } from "../comparison";
import type { DiffNode } from "../model";
import { nodeOfEntry } from "../parts/pathEntries";
import { Grafter } from "../tree";
import { pathLinesIn } from "./pathLines";

const VALUE = /^(obtained|expected)(?: ([^=]{1,300}?))? = (.*)$/;

interface Side {
  type: string | undefined;
  text: string;
}

export function readGocheck(message: string): Comparison[] | undefined {
  if (!/\.\.\. obtained/.test(message)) return undefined;
  const lines = message.split("\n").flatMap((line) => /^\s*\.\.\. (.*)$/.exec(line)?.[1]?.trim() ?? []);
  const [a, b] = [sideIn(lines, "expected"), sideIn(lines, "obtained")];
  if (b && !a && !/\bNot\(/.test(message)) return compareLength(lines, b);
  // Not(Equals) prints both values too, when they are equal.
  if (!a || !b || (a.text === b.text && /\bNot\(/.test(message))) return [];
  const pair = parsePair(a.text, b.text);
  const typed = (value: Value, { type }: Side): Value => ({ ...value, type: type ?? value.type });
  const root = align("", typed(pair.a, a), typed(pair.b, b));
  const difference = lines.indexOf("Difference:");
  if (difference >= 0) addBehindPointers(root, lines.slice(difference + 1).join("\n"));
  return [{ format: "gocheck", labels: { a: "expected", b: "obtained" }, root, raw: { a: a.text, b: b.text } }];
}

/** HasLen calls its argument `n`. */
function compareLength(lines: readonly string[], obtained: Side): Comparison[] {
  const wanted = lines.map((line) => /^n int = (\d+)$/.exec(line)?.[1]).find(Boolean);
  const value = parseValue(obtained.text);
  const isCountable =
    value && (isContainer(value) || has(value, Trait.nil)) && value.children.at(-1)?.kind !== "elided";
  if (!wanted || !isCountable) return [];
  return [compareTexts(wanted, String(value.children.length), { a: "n", b: "len(obtained)" }, "gocheck")];
}

function sideIn(lines: readonly string[], label: string): Side | undefined {
  const index = lines.findIndex((line) => line.startsWith(label) && VALUE.test(line));
  const [, , type, text] = VALUE.exec(lines[index] ?? "") ?? [];
  if (text === undefined) return undefined;
  if (text !== '"" +') return { type, text: withoutStringResult(text) };
  let joined = "";
  for (let at = index + 1; lines[at - 1]?.endsWith(" +") && lines[at]?.startsWith('"'); at++) {
    joined += unquote((lines[at] ?? "").replace(/ \+$/, ""));
  }
  return { type, text: JSON.stringify(joined) };
}

/** A value with a String or Error method is followed by its result: `5000000000 ("5s")`. */
function withoutStringResult(text: string): string {
  const start = text.endsWith('")') ? text.indexOf(' ("') : -1;
  return start > 0 && endOfQuoted(text, start + 2) === text.length - 1 ? text.slice(0, start) : text;
}

function addBehindPointers(root: DiffNode, difference: string): void {
  const grafter = new Grafter(root);
  const isAddress = (node: DiffNode): boolean =>
    node.change !== undefined && [node.a, node.b].some((cell) => cell?.kind === "scalar" && ADDRESS.test(cell.text));
  const hidden = (pathLinesIn(difference)?.entries ?? []).filter(({ path }) => isAddress(grafter.reach(path).node));
  for (const entry of hidden) grafter.graft(entry.path, nodeOfEntry(entry, { swapped: true }));
}
