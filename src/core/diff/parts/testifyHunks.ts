// testify's two values give whole paths, but only the address of a nested pointer. Its hunks look behind
// pointers, but with one line of context. So the values lead, and the hunks add what the values cannot show.
import { CUT_SHORT } from "../../values/model";
import { isTime } from "../../values/time";
import { ADDRESS } from "../../values/words";
import type { Cell, DiffNode } from "../model";
import { changedPlaces, Grafter, knownEndOf, type Place } from "../tree";
import { alignFragments, alignHunks, type Hunk } from "./hunks";
import { hasLostIndentation } from "./signedLines";

// Past this, comparing every hunk's change with every pointer would be slow, so the hunks stand alone.
const MOST_PAIRS = 2_000_000;

export function mergeHunks(root: DiffNode, hunks: readonly Hunk[]): DiffNode {
  const places = changedPlaces(root);
  const pointers = places.filter(({ node }) => node.change?.noise);
  const shown = new Set(places.filter(({ node }) => !node.change?.noise));
  const cut = isCut(root);
  if (pointers.length === 0 && !cut && ![...shown].some(isAddressAgainstNil)) return root;

  const found = (alignFragments(hunks) ?? []).flatMap(({ node, depth }) =>
    changedPlaces(node).map((place) => ({ ...place, steps: [...Array<string>(depth).fill(""), ...place.steps] })),
  );
  if (found.length * places.length > MOST_PAIRS) return alignHunks(hunks);

  const grafter = new Grafter(root);
  if (hasLostIndentation(hunks.flatMap(({ lines }) => lines))) {
    for (const change of found) mergeByEndOfPath(grafter, shown, change);
    return root;
  }
  const hidden = found.filter((change) => {
    const twin = [...shown].find((place) => isSameChange(place, change));
    if (!twin) return !places.some((place) => !place.node.change?.noise && mayLieWithin(place, change));
    shown.delete(twin);
    if (isAddressAgainstNil(twin)) grafter.graft(twin.steps, change.node);
    return false;
  });
  for (const change of hidden) {
    const holders = pointers.filter((pointer) => mayLieBehind(pointer, change, root));
    const [holder] = holders;
    if (holder && holders.length === 1) {
      grafter.graft([...holder.steps, ...withoutRepeatedGaps(change.steps.slice(holder.steps.length))], change.node);
    } else if (holder || cut) grafter.graft(withoutRepeatedGaps(change.steps), change.node);
  }
  return root;
}

/** Where a hunk's depth is unknown, its change is matched with those of the values by the end of its path. */
function mergeByEndOfPath(grafter: Grafter, shown: Set<Place>, change: Place): void {
  const end = knownEndOf(change.steps);
  const twin = [...shown].find((place) => {
    const unknown = Array<string>(Math.max(0, place.steps.length - end.length)).fill("");
    return isSameChange(place, { ...change, steps: [...unknown, ...end] });
  });
  if (twin) shown.delete(twin);
  if (!twin || isAddressAgainstNil(twin)) grafter.graft(twin?.steps ?? ["", ...end], change.node);
}

function isCut(node: DiffNode): boolean {
  const last = node.children.at(-1);
  return last?.a?.text === CUT_SHORT || last?.b?.text === CUT_SHORT;
}

function isAddress(cell: Cell | undefined): boolean {
  return cell?.kind === "scalar" && ADDRESS.test(cell.text);
}

function isAddressAgainstNil({ node }: Place): boolean {
  return isAddress(node.a) !== isAddress(node.b);
}

/** Whether `path` may begin `steps`, of which the empty ones are unknown. */
function mayBegin(path: readonly string[], steps: readonly string[]): boolean {
  // After an insertion, a hunk may count an element's index on the other side.
  return path.length <= steps.length && path.every((step, at) => steps[at] === "" || steps[at] === step);
}

function isSameChange(place: Place, change: Place): boolean {
  if (place.steps.length !== change.steps.length || !mayBegin(place.steps, change.steps)) return false;
  return (["a", "b"] as const).every((side) => {
    const [own, other] = [place.node[side], change.node[side]];
    if (!own || !other) return own === other;
    // testify prints a time as a date in the two values, but as private fields in its hunks.
    if (isAddress(own) || isTime(own.text)) return other.text !== "nil";
    return firstLeafOf(place.node, side) === firstLeafOf(change.node, side);
  });
}

function firstLeafOf(node: DiffNode, side: "a" | "b"): string | undefined {
  const children = node.children.filter((child) => child[side] && child[side].kind !== "elided");
  const [first] = children;
  if (!first) return node[side]?.kind === "scalar" || node[side]?.kind === "string" ? node[side].text : undefined;
  return first.change?.noise || first[side]?.type?.startsWith("*") ? "pointer" : firstLeafOf(first, side);
}

/** Whether a hunk's change is another view of a part that the values show as changed: a time's fields, say. */
function mayLieWithin(place: Place, change: Place): boolean {
  const { node } = place;
  const known = knownEndOf(change.steps);
  if (node.a?.type === "time.Time")
    return (
      mayBegin(place.steps, change.steps) &&
      /^(?:wall|ext|loc)$/.test(change.steps[place.steps.length] || known[0] || "")
    );
  if (node.change?.subtlety === "order") return mayBegin(place.steps, change.steps);
  return false;
}

function mayLieBehind(pointer: Place, change: Place, root: DiffNode): boolean {
  if (!mayBegin(pointer.steps, change.steps)) return false;
  const type = pointer.node.a?.type ?? "";
  const isScalar = /^\*(?:string|bool|u?int\d*|float\d+)$/.test(type);
  const depth = pointer.steps.length;
  if (depth === change.steps.length) return type === change.node.a?.type && hasSameNeighbours(pointer, change);
  return !isScalar && root !== pointer.node;
}

/** Whether the context that a hunk shows beside a pointer is what the values have there. */
function hasSameNeighbours(pointer: Place, change: Place): boolean {
  return (change.parent?.children ?? []).every(({ key, a }) => {
    if (key === "" || (a?.kind !== "string" && a?.kind !== "scalar") || a.type?.startsWith("*")) return true;
    return pointer.parent?.children.some((sibling) => sibling.key === key && sibling.a?.text === a.text);
  });
}

function withoutRepeatedGaps(steps: readonly string[]): string[] {
  return steps.filter((step, at) => step !== "" || steps[at + 1] !== "");
}
