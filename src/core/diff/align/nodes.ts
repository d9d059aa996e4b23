// The nodes of an aligned tree. A change gets its path later, from `changesIn`.
import { has, isContainer, Trait, type Value } from "../../values/model";
import { previewOf } from "../../values/preview";
import type { Cell, Change, DiffNode } from "../model";
import { isVolatile, subtletyOf } from "./subtleties";

export type Side = "a" | "b";

const NO_NODES: DiffNode[] = [];
const CELL_PREVIEW = 60;
const CHANGE_PREVIEW = 100;

function cellOf(value: Value): Cell {
  const cut = has(value, Trait.cut) ? "…" : "";
  const text = isContainer(value) ? previewOf(value, CELL_PREVIEW) : value.text + cut;
  return value.type === undefined ? { kind: value.kind, text } : { kind: value.kind, text, type: value.type };
}

function textOf(value: Value): string {
  return isContainer(value) ? previewOf(value, CHANGE_PREVIEW) : cellOf(value).text;
}

export function changeOf(a: Value | undefined, b: Value | undefined): Change {
  return { path: [], a: a ? textOf(a) : null, b: b ? textOf(b) : null };
}

/** The step to each child: its key, or its index while the log lets that be counted. */
export function stepsOf(parent: Value): string[] {
  const keyed = parent.kind !== "list" && !has(parent, Trait.positional);
  let index = 0;
  return parent.children.map((child) => {
    if (child.kind === "elided") index += child.count ?? Number.NaN;
    else if (!keyed && !Number.isNaN(index)) return String(index++);
    return child.key ?? "";
  });
}

function childrenOn(side: Side, value: Value | undefined): DiffNode[] {
  if (!value || !isContainer(value)) return [];
  const steps = stepsOf(value);
  return value.children.map((child, index) => nodeOn(side, steps[index] ?? "", child));
}

/** Copies one side's subtree, without marking it as a change. */
function nodeOn(side: Side, key: string, value: Value): DiffNode {
  const children = childrenOn(side, value);
  return side === "a" ? { key, a: cellOf(value), children } : { key, b: cellOf(value), children };
}

/** A subtree that both sides have alike. Most of a large object is such, so the sides share their cells. */
export function mirrored(key: string, value: Value): DiffNode {
  const cell = cellOf(value);
  if (!isContainer(value)) return { key, a: cell, b: cell, children: NO_NODES };
  const steps = stepsOf(value);
  return { key, a: cell, b: cell, children: value.children.map((child, index) => mirrored(steps[index] ?? "", child)) };
}

/** A subtree that only one side has. */
export function onlyOn(side: Side, key: string, value: Value): DiffNode {
  const node = nodeOn(side, key, value);
  if (value.kind !== "elided") node.change = side === "a" ? changeOf(value, undefined) : changeOf(undefined, value);
  return node;
}

/** A subtree of one side whose counterpart lies in what the log left out. */
export function unknownAgainst(side: Side, key: string, value: Value, elision: Value): DiffNode {
  const node = nodeOn(side, key, value);
  node[side === "a" ? "b" : "a"] = cellOf(elision);
  return node;
}

/** One value in place of another, as a single change. */
export function replacement(key: string, a: Value, b: Value): DiffNode {
  const change = changeOf(a, b);
  if (has(a, Trait.address) && has(b, Trait.address)) change.noise = true;
  else if (isVolatile(key, a, b)) change.volatile = true;
  const subtlety = subtletyOf(a, b);
  if (subtlety) change.subtlety = subtlety;
  return { key, a: cellOf(a), b: cellOf(b), change, children: [...childrenOn("a", a), ...childrenOn("b", b)] };
}

export function bothSides(key: string, a: Value, b: Value, children: DiffNode[] = []): DiffNode {
  return { key, a: cellOf(a), b: cellOf(b), children };
}

export function elisionNode(text: string): DiffNode {
  return { key: "", a: { kind: "elided", text }, b: { kind: "elided", text }, children: [] };
}

export function hasChange(node: DiffNode): boolean {
  return (node.change !== undefined && !node.change.noise) || node.children.some(hasChange);
}
