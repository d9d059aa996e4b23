// Aligns two structs, or two maps, by key.
import { container, has, isContainer, leaf, Trait, type Value } from "../../values/model";
import { previewOf } from "../../values/preview";
import { NUMBER } from "../../values/words";
import type { DiffNode } from "../model";
import { onlyOn, type Side, unknownAgainst } from "./nodes";
import type { Align } from "./words";

export function alignFields(a: Value, b: Value, align: Align): DiffNode[] {
  const sameKeys =
    a.children.length === b.children.length && a.children.every((field, at) => field.key === b.children[at]?.key);
  if (sameKeys) return a.children.map((field, at) => align(field.key ?? "", field, b.children[at] as Value));

  const [fieldsA, fieldsB] = [withoutFalseFields(a, b), withoutFalseFields(b, a)];
  const indexesInB = new Map<string, number[]>();
  for (let index = fieldsB.length - 1; index >= 0; index--) {
    const slot = slotOf(fieldsB[index] as Value);
    if (!indexesInB.get(slot)?.push(index)) indexesInB.set(slot, [index]);
  }
  const partners = fieldsA.map((field) => indexesInB.get(slotOf(field))?.pop());
  const taken = new Set(partners);
  const [aloneInA, aloneInB] = [alone("a", b, align), alone("b", a, align)];

  const nodes: DiffNode[] = [];
  let nextB = 0;
  const addFieldsOfB = (until: number): void => {
    for (; nextB < until; nextB++) if (!taken.has(nextB)) nodes.push(aloneInB(fieldsB[nextB] as Value));
  };
  fieldsA.forEach((field, index) => {
    const partner = partners[index];
    if (partner !== undefined) addFieldsOfB(partner);
    nodes.push(partner === undefined ? aloneInA(field) : align(field.key ?? "", field, fieldsB[partner] as Value));
  });
  addFieldsOfB(fieldsB.length);
  return nodes;
}

function slotOf(field: Value): string {
  return field.key === undefined ? `${field.kind === "elided"}` : `:${field.key}`;
}

/** Whether a field that only `side` shows is a change, or was merely left out by the printer. */
function alone(side: Side, other: Value, align: Align): (field: Value) => DiffNode {
  // Both structs have the same fields, so one that a side lacks must lie in a part that was left out.
  const elision = other.children.find(
    (child) => child.kind === "elided" && (!has(child, Trait.shared) || other.kind === "struct"),
  );
  return (field) => {
    const key = field.key ?? "";
    if (elision) return unknownAgainst(side, key, field, elision);
    if (!has(other, Trait.sparse) || field.kind === "elided") return onlyOn(side, key, field);
    return side === "a" ? align(key, field, zeroOf(field)) : align(key, zeroOf(field), field);
  };
}

function zeroOf(field: Value): Value {
  if (field.type?.startsWith("*") || has(field, Trait.pointer) || field.kind === "list" || field.kind === "map") {
    return leaf("scalar", "nil", Trait.nil);
  }
  if (field.kind === "struct") return container("struct", [], Trait.sparse);
  if (field.kind === "string") return leaf("string", "");
  return leaf("scalar", field.text === "true" ? "false" : NUMBER.test(field.text) ? "0" : "(zero)");
}

/** In `%+v`, `{Error:dial host:80 failed}` seems to have a field `host`, until the other side lacks it. */
function withoutFalseFields(own: Value, other: Value): readonly Value[] {
  const comparable =
    own.kind === "struct" && other.kind === "struct" && own.children[0]?.key === other.children[0]?.key;
  if (!comparable || !has(own, Trait.loose) || other.children.at(-1)?.kind === "elided") return own.children;
  const otherKeys = new Set(other.children.map((field) => field.key));
  const fields: Value[] = [];
  for (const field of own.children) {
    const last = fields.at(-1);
    // A capitalised key is likely a real field, and not a word inside a string.
    if (last?.kind === "string" && /^\p{Ll}/u.test(field.key ?? "") && !otherKeys.has(field.key)) {
      const text = isContainer(field) ? previewOf(field, 200) : field.text;
      fields[fields.length - 1] = { ...last, text: `${last.text} ${field.key}:${text}`, hash: undefined };
    } else fields.push(field);
  }
  return fields;
}
