// Hunks are windows on two texts. Where those are JSON, spew, Go or YAML, each window is read as structure.
import { elided, isContainer, leaf, Trait, type Value } from "../../values/model";
import { align, alignLines } from "../align/align";
import { elisionNode, hasChange } from "../align/nodes";
import type { DiffNode } from "../model";
import { NOT_SHOWN, outlineNode } from "../tree";
import { type Fragment, readFragment } from "./fragments";
import { type Sign, type SignedLine, sideOf } from "./signedLines";
import { readYamlFragments } from "./yamlFragments";

export interface Hunk {
  lines: SignedLine[];
  /** The number of its first line on each side, where the diff says. */
  starts?: { a: number; b: number } | undefined;
}

export interface AlignedFragment {
  node: DiffNode;
  /** How many steps below the root `node` lies, if the text is indented by one space a level. */
  depth: number;
}

export function alignHunks(hunks: readonly Hunk[]): DiffNode {
  const fragments = alignFragments(hunks);
  return fragments ? treeOfFragments(fragments) : alignHunkLines(hunks);
}

export function treeOfFragments(fragments: readonly AlignedFragment[]): DiffNode {
  const [only] = fragments;
  if (only?.depth === 0 && fragments.length === 1) return only.node;
  const root = outlineNode("");
  const shown = fragments.flatMap(({ node, depth }) => (depth === 0 ? node.children : node));
  root.children = [elisionNode(NOT_SHOWN), ...shown, elisionNode(NOT_SHOWN)].filter(
    (node, index, all) => node.a?.kind !== "elided" || all[index - 1]?.a?.kind !== "elided",
  );
  return root;
}

/** Undefined unless every hunk is structure, and shows a change as such. */
export function alignFragments(hunks: readonly Hunk[]): AlignedFragment[] | undefined {
  const aligned: AlignedFragment[] = [];
  for (const hunk of hunks) {
    const atStart = hunk.starts?.a === 1 && hunk.starts.b === 1;
    const bracketed = readFragment(hunk.lines, atStart);
    const fragments: Fragment[] | undefined = bracketed ? [bracketed] : readYamlFragments(hunk.lines, atStart);
    if (!fragments) return undefined;
    for (const { a, b, depth } of fragments) aligned.push({ node: align("", shared(a), shared(b)), depth });
  }
  return aligned.some(({ node }) => hasChange(node)) ? aligned : undefined;
}

/** What lies outside a hunk is the same on both sides. */
function shared(value: Value): Value {
  if (!isContainer(value)) return value;
  value.children = value.children.map((child) =>
    child.kind === "elided" ? elided(child.count ? child.text : NOT_SHOWN, Trait.shared, child.count) : shared(child),
  );
  if (value.children[0]?.kind === "elided") value.traits |= Trait.shared;
  return value;
}

function alignHunkLines(hunks: readonly Hunk[]): DiffNode {
  const linesOf = (side: "a" | "b", sign: Sign): Value[] => {
    let next = 1;
    return hunks.flatMap(({ lines, starts }) => {
      const own = sideOf(lines, sign).map(({ text }) => leaf("string", text));
      const skipped = (starts?.[side] ?? 1) - next;
      next += skipped + own.length;
      return skipped > 0 ? [elided(`${skipped} equal lines`, Trait.shared, skipped), ...own] : own;
    });
  };
  const [a, b] = [linesOf("a", "-"), linesOf("b", "+")];
  const root = alignLines(a, b);
  const cell = (lines: Value[]): DiffNode["a"] => ({
    kind: "string",
    text: lines.map((line) => (line.kind === "elided" ? "…" : line.text)).join("\n"),
  });
  return { ...root, a: cell(a), b: cell(b) };
}
