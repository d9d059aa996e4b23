//   Put(string,int)
//   		0: "invoices"
//   		1: 3
//
//   The closest call I have is:
//   …
//   Diff: 0: PASS:  (string=invoices) == (string=invoices)
//   	1: FAIL:  (int=3) != (int=2)
// The actual argument comes first.
import { container, leaf, type Value } from "../../values/model";
import { parsePair } from "../../values/parse";
import { align } from "../align/align";
import { bothSides } from "../align/nodes";
import type { Comparison } from "../comparison";
import type { DiffNode } from "../model";
import { mergeHunks } from "../parts/testifyHunks";
import { hunksIn } from "./unified";

const VERDICT = /^\s*(?:Diff: )?(\d+): (PASS|FAIL): +(.*)$/;
const ARGUMENT = /^\s*(\d+): (?!PASS|FAIL)(.*)$/;
const MISSING = "(Missing)";

export function readTestifyMock(message: string): Comparison[] | undefined {
  if (!/\d: FAIL: /.test(message)) return undefined;
  const [call = "", closest = ""] = message.split("The closest call I have is:");
  const [actual, expected] = [argumentsIn(call), argumentsIn(closest)];
  const sides: { a: Value[]; b: Value[] } = { a: [], b: [] };
  const raw: { a: string[]; b: string[] } = { a: [], b: [] };
  const children: DiffNode[] = [];
  for (const line of message.split("\n")) {
    const [, index, verdict, words = ""] = VERDICT.exec(line) ?? [];
    if (index === undefined) continue;
    const [printedB = "", printedA = printedB] = sidesOf(words.replace(/ \[recovered[^\]]{0,20}\]\s*$/, ""));
    // The lists above the verdicts are in Go syntax, which says more than their %v.
    const exact = words.includes(") != (") && actual.has(index) && expected.has(index);
    const textB = exact ? (actual.get(index) ?? "") : printedB;
    const textA = verdict === "PASS" ? textB : exact ? (expected.get(index) ?? "") : printedA;
    const { a, b } = exact ? parsePair(textA, textB) : typedPair(textA, textB);
    const node = align(index, a, b);
    for (const side of ["a", "b"] as const) {
      if (node.change?.[side] !== MISSING) continue;
      node.change[side] = null;
      delete node[side];
    }
    const diff = message.split(`Difference found in argument ${index}:`, 2)[1]?.split(/\n\s{0,40}Diff: /, 1)[0];
    children.push(diff && a.kind !== "string" ? mergeHunks(node, hunksIn(diff)) : node);
    sides.a.push(a);
    sides.b.push(b);
    raw.a.push(textA);
    raw.b.push(textB);
    if (children.length >= MOST_ARGUMENTS) break;
  }
  if (children.length === 0) return undefined;
  const root = bothSides("", container("list", sides.a), container("list", sides.b), children);
  const labels = closest ? { a: "closest call", b: "unexpected call" } : undefined;
  return [{ format: "testify mock", labels, root, raw: { a: raw.a.join("\n"), b: raw.b.join("\n") } }];
}

const MOST_ARGUMENTS = 50;

function argumentsIn(text: string): Map<string, string> {
  const matches = text.split("\n").map((line) => ARGUMENT.exec(line));
  return new Map(matches.flatMap((match) => (match ? [[match[1] ?? "", match[2] ?? ""] as const] : [])));
}

/** Actual, then expected. */
function sidesOf(words: string): string[] {
  const types = /^type (\S+) != type (\S+) - /.exec(words);
  if (types) return [types[2] ?? "", types[1] ?? ""];
  const parts = words.split(/(?<=\)) (?:[!=]=|(?:not )?matched by) /, 2);
  return parts.length === 2 ? parts : words.split(/ [!=]= /, 2);
}

/** `(int=3)` */
function typedPair(textA: string, textB: string): { a: Value; b: Value } {
  const [partsA, partsB] = [textA, textB].map((text) => /^\(([^=]{1,300})=(.*)\)$/.exec(text.trim()));
  if (!partsA || !partsB) return { a: leaf("scalar", partsA?.[2] ?? textA), b: leaf("scalar", partsB?.[2] ?? textB) };
  const { a, b } = parsePair(partsA[2] ?? "", partsB[2] ?? "");
  return { a: { ...a, type: partsA[1] }, b: { ...b, type: partsB[1] } };
}
