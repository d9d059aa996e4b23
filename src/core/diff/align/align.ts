import { CUT_SHORT, container, elided, has, isContainer, leaf, Trait, type Value } from "../../values/model";
import { parseGoLiteral } from "../../values/syntaxes/goLiteral";
import { textOfBytes } from "../../values/syntaxes/goStrings";
import { parseJson } from "../../values/syntaxes/json";
import { parseGenerated } from "../../values/syntaxes/looseFormat";
import { parseYaml } from "../../values/syntaxes/yaml";
import type { DiffNode } from "../model";
import { alignFields } from "./fields";
import { agreeUpToCut, areIdentical } from "./likeness";
import { bothSides, changeOf, hasChange, mirrored, onlyOn, replacement, stepsOf, unknownAgainst } from "./nodes";
import { ABSENT, pairElements } from "./pairing";
import { differingTypes, explainTimeFields } from "./subtleties";
import { alignPositions, alignWords } from "./words";

// Up to these sizes a text reads best whole, as one change.
const MOST_WHOLE_LINES = 6;
const LONGEST_WHOLE_TEXT = 80;

/** Merges two values into one tree, in which each difference is marked. */
export function align(key: string, a: Value, b: Value): DiffNode {
  if (a.kind === "elided" || b.kind === "elided") {
    return a.kind === "elided" ? unknownAgainst("b", key, b, a) : unknownAgainst("a", key, a, b);
  }
  if (areIdentical(a, b)) return mirrored(key, a);
  let node: DiffNode;
  if (!isContainer(a) && !isContainer(b)) node = alignLeaves(key, a, b);
  else if (areComparable(a, b)) node = alignContainers(key, a, b);
  else return replacement(key, a, b);

  const types = node.change ? undefined : differingTypes(a, b);
  if (types && !hasChange(node)) node.change = { ...changeOf(a, b), subtlety: "type", types };
  return node;
}

/** For a check that two lists have the same elements, in any order. */
export function alignUnordered(a: Value, b: Value): DiffNode {
  return a.kind === "list" && b.kind === "list" ? alignLists("", a, b, false) : align("", a, b);
}

function areComparable(a: Value, b: Value): boolean {
  if (!isContainer(a) || !isContainer(b)) return false;
  if (shapeOf(a) === shapeOf(b)) return true;
  // Without a type, `{}` could be of any kind.
  const isBlank = (value: Value): boolean =>
    value.kind === "struct" && value.children.every((child) => child.kind === "elided");
  return (isBlank(a) && !has(b, Trait.square)) || (isBlank(b) && !has(a, Trait.square));
}

function shapeOf(value: Value): string {
  return value.kind === "list" ? "list" : has(value, Trait.positional) ? "positions" : "keys";
}

function alignContainers(key: string, a: Value, b: Value): DiffNode {
  if (a.kind === "list" || b.kind === "list") {
    const textA = textOfBytes(a);
    const textB = textA === undefined ? undefined : textOfBytes(b);
    if (textA === undefined || textB === undefined)
      return alignLists(key, { ...a, kind: "list" }, { ...b, kind: "list" }, true);
    return alignLeaves(key, { ...leaf("string", textA), type: a.type }, { ...leaf("string", textB), type: b.type });
  }
  if (has(a, Trait.positional) && has(b, Trait.positional)) return bothSides(key, a, b, alignPositions(a, b, align));
  if (has(a, Trait.positional) || has(b, Trait.positional)) return replacement(key, a, b);
  const fields = alignFields(a, b, align);
  explainTimeFields(fields);
  return bothSides(key, a, b, fields);
}

function alignLists(
  key: string,
  a: Value,
  b: Value,
  ordered: boolean,
  stepOf = (step: string): string => step,
): DiffNode {
  const [stepsA, stepsB] = [stepsOf(a).map(stepOf), stepsOf(b).map(stepOf)];
  const [[elementsA, endA], [elementsB, endB]] = [splitOffMissingEnd(a), splitOffMissingEnd(b)];
  const { pairs, reordered } = pairElements(elementsA, elementsB, ordered);
  const lastPaired = ordered ? pairs.findLastIndex((pair) => pair.a !== ABSENT && pair.b !== ABSENT) : -1;
  const children = pairs.map((pair, position): DiffNode => {
    const [elementA, elementB] = [elementsA[pair.a], elementsB[pair.b]];
    const [keyA, keyB] = [stepsA[pair.a] ?? "", stepsB[pair.b] ?? ""];
    if (elementA && elementB) {
      const whole = pair.replaced && isContainer(elementA) && isContainer(elementB);
      const child = whole ? replacement(keyA, elementA, elementB) : align(keyA, elementA, elementB);
      if (keyA !== keyB) child.keyB = keyB;
      return child;
    }
    const [side, step, element, end] = elementA
      ? (["a", keyA, elementA, endB] as const)
      : (["b", keyB, elementB as Value, endA] as const);
    return end && position > lastPaired ? unknownAgainst(side, step, element, end) : onlyOn(side, step, element);
  });
  const end = endA ?? endB;
  if (end) children.push(bothSides("", end, end));
  const node = bothSides(key, a, b, children);
  if (reordered) node.change = { ...changeOf(a, b), subtlety: "order" };
  return node;
}

function splitOffMissingEnd(list: Value): [readonly Value[], Value | undefined] {
  const last = list.children.at(-1);
  return last?.kind === "elided" && !has(last, Trait.shared)
    ? [list.children.slice(0, -1), last]
    : [list.children, undefined];
}

function alignLeaves(key: string, a: Value, b: Value): DiffNode {
  if (a.text === b.text || agreeUpToCut(a, b)) return bothSides(key, a, b);
  const inside = alignInside(a, b);
  const mayDifferLater = has(a, Trait.cut) || has(b, Trait.cut);
  if (!inside || !(hasChange(inside) || mayDifferLater)) return replacement(key, a, b);
  const node = bothSides(key, a, b, inside.children);
  if (inside.change) node.change = inside.change;
  return node;
}

/** The structure within two strings that differ, if they have any. */
function alignInside(a: Value, b: Value): DiffNode | undefined {
  const innerA = valueIn(a);
  const innerB = innerA && valueIn(b);
  if (innerA && innerB) return align("", innerA, innerB);
  if (a.kind === "scalar" || b.kind === "scalar") return undefined;

  const [linesA, linesB] = [linesOf(a), linesOf(b)];
  const partial = a.children.length > 0 || b.children.length > 0;
  if (partial || Math.max(linesA.length, linesB.length) > MOST_WHOLE_LINES) {
    const yamlA = partial || has(a, Trait.cut) || has(b, Trait.cut) ? undefined : parseYaml(a.text);
    const yamlB = yamlA && parseYaml(b.text);
    const structure = yamlA && yamlB && align("", yamlA, yamlB);
    return structure && hasChange(structure) ? structure : alignLines(linesA, linesB);
  }
  const unclear = a.kind === "text" && Math.max(a.text.length, b.text.length) > LONGEST_WHOLE_TEXT;
  return unclear ? bothSides("", a, b, alignWords(a.text, b.text)) : undefined;
}

/** Each step is `line N`, counted from 1. */
export function alignLines(a: readonly Value[], b: readonly Value[]): DiffNode {
  const lineOf = (step: string): string => step && `line ${Number(step) + 1}`;
  return alignLists("", container("list", a), container("list", b), true, lineOf);
}

function linesOf(value: Value): readonly Value[] {
  if (value.children.length > 0) return value.children;
  const lines = value.text.split("\n").map((line) => leaf("string", line));
  return has(value, Trait.cut) ? [...lines.slice(0, -1), elided(CUT_SHORT)] : lines;
}

/** Parses a string that holds JSON, or a generated String method's result. A cut string is judged by its start. */
function valueIn(value: Value): Value | undefined {
  const isCutJson = has(value, Trait.cut) && /^[\s[]*\{\s*"/.test(value.text.slice(0, 200));
  return isCutJson ? parseGoLiteral(value.text) : (parseJson(value.text) ?? parseGenerated(value.text));
}
