// Hunks are windows on two texts. Where those are JSON, spew, Go or YAML, each window is read as structure.
import { elided, isContainer, leaf, Trait, type Value } from "../../values/model";
import { UNKNOWN_ENTRIES } from "../../values/syntaxes/spewDump";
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
  /** It has fewer lines than its range says. */
  isShort?: boolean;
}

export interface AlignedFragment {
  node: DiffNode;
  /** How many steps below the root `node` lies, if the text is indented by one space a level. */
  depth: number;
}

export function alignHunks(hunks: readonly Hunk[]): DiffNode {
  const fragments = alignFragments(hunks) ?? alignWithoutCutLine(hunks);
  return fragments ? treeOfFragments(fragments) : alignHunkLines(hunks);
}

function alignWithoutCutLine(hunks: readonly Hunk[]): AlignedFragment[] | undefined {
  const last = hunks.at(-1);
  if (!last?.isShort) return undefined;
  const lines = last.lines.slice(0, -1);
  // The hunk is cut after its `-` lines, so what replaced them is unknown.
  while (lines.at(-1)?.sign === "-") lines.pop();
  return alignFragments(lines.length > 0 ? hunks.with(-1, { ...last, lines }) : hunks.slice(0, -1));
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
  for (const hunk of joinedWithinLists(hunks)) {
    const atStart = hunk.starts?.a === 1 && hunk.starts.b === 1;
    const bracketed = readFragment(hunk.lines, atStart);
    const fragments: Fragment[] | undefined = bracketed ? [bracketed] : readYamlFragments(hunk.lines, atStart);
    if (!fragments) return undefined;
    for (const { a, b, depth } of fragments) aligned.push({ node: align("", shared(a), shared(b)), depth });
  }
  return aligned.some(({ node }) => hasChange(node)) ? aligned : undefined;
}

const LIST_OF_LEAVES = /\(\[\](?:string|bool|u?int(?:16|32|64)?|float\d+)\) \(len=(\d+)[^)]{0,20}\) \{$/;

/** spew gives a list's length, and a line to each plain element, so the lines between two hunks can be counted. */
function joinedWithinLists(hunks: readonly Hunk[]): Hunk[] {
  const joined: Hunk[] = [];
  let lastLineOfList = 0;
  let nextLine = 0;
  for (const hunk of hunks) {
    const start = hunk.starts?.a ?? Number.NaN;
    const previous = start <= lastLineOfList ? joined.at(-1) : undefined;
    if (previous) {
      previous.lines.push({ sign: " ", text: `${UNKNOWN_ENTRIES} ${start - nextLine}` });
      for (const line of hunk.lines) previous.lines.push(line);
    } else joined.push({ ...hunk, lines: [...hunk.lines] });
    nextLine = start;
    for (const { text } of sideOf(hunk.lines, "-")) {
      const length = LIST_OF_LEAVES.exec(text.slice(-60))?.[1];
      if (length) lastLineOfList = nextLine + Number(length);
      nextLine++;
    }
  }
  return joined;
}

/** What lies outside a hunk is the same on both sides. */
function shared(value: Value): Value {
  if (!isContainer(value)) return value;
  value.children = value.children.map((child) =>
    child.kind === "elided" ? elided(NOT_SHOWN, Trait.shared, child.count) : shared(child),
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
