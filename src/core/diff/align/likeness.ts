// How alike two values are. These only steer the pairing of elements: a hash never decides that two are equal.
import { has, isContainer, Trait, type Value } from "../../values/model";

const IDENTITY_FIELDS = ["name", "id", "key", "type", "uid"];
const METADATA_FIELDS = new Set(["ObjectMeta", "metadata"]);
const SAMPLED_LEAVES = 100;

function hashOfText(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return mix(hash);
}

function mix(hash: number): number {
  const spread = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return spread ^ (spread >>> 13);
}

/** The hash ignores addresses, types, and the order of a map's keys. */
export function hashOf(value: Value): number {
  if (has(value, Trait.address | Trait.cut)) return value.traits & (Trait.address | Trait.cut);
  if (value.hash === undefined) {
    let hash = isContainer(value) ? 7 : hashOfText(value.text);
    for (const child of value.children) {
      const own = hashOf(child);
      hash = child.key === undefined ? mix(Math.imul(hash, 31) + own) : (hash + hashOfText(child.key, own)) | 0;
    }
    value.hash = hash;
  }
  return value.hash;
}

/** Equal in every detail, addresses and types included. */
export function areIdentical(a: Value, b: Value): boolean {
  if (a.text !== b.text || a.kind !== b.kind || a.type !== b.type || a.traits !== b.traits) return false;
  if (a.children.length !== b.children.length) return false;
  for (let at = 0; at < a.children.length; at++) {
    const childA = a.children[at] as Value;
    const childB = b.children[at] as Value;
    if (childA.key !== childB.key || !areIdentical(childA, childB)) return false;
  }
  return true;
}

/** Whether one of two leaves was cut, and the other begins with what is left of it. */
export function agreeUpToCut(a: Value, b: Value): boolean {
  return (has(a, Trait.cut) && b.text.startsWith(a.text)) || (has(b, Trait.cut) && a.text.startsWith(b.text));
}

/** Each element's value of a field such as `Name`, where that is unique within both lists. */
export function identitiesOf(a: readonly Value[], b: readonly Value[]): [number[], number[]] | undefined {
  if (!a.some(isKeyed) || !b.some(isKeyed)) return undefined;
  for (const field of IDENTITY_FIELDS) {
    const tokensA = identityTokens(a, field);
    const tokensB = tokensA && identityTokens(b, field);
    if (tokensA && tokensB) return [tokensA, tokensB];
  }
  return undefined;
}

function isKeyed(value: Value): boolean {
  return value.children.some((child) => child.key !== undefined);
}

function identityTokens(elements: readonly Value[], field: string): number[] | undefined {
  const seen = new Set<string>();
  const tokens: number[] = [];
  for (const element of elements) {
    const identity = identityOf(element, field);
    if (identity !== undefined && seen.size === seen.add(identity).size) return undefined;
    tokens.push(identity === undefined ? hashOf(element) : hashOfText(identity, 3));
  }
  return seen.size > 0 ? tokens : undefined;
}

function identityOf(element: Value, field: string): string | undefined {
  for (const child of element.children) {
    if (child.key?.length === field.length && child.key.toLowerCase() === field) {
      return isContainer(child) || has(child, Trait.address | Trait.nil) ? undefined : child.text;
    }
    if (METADATA_FIELDS.has(child.key ?? "")) {
      const inner = identityOf(child, field);
      if (inner !== undefined) return inner;
    }
  }
  return undefined;
}

/** Some of a value's leaves, each with its key. */
export function sampleOf(value: Value, sample: number[] = []): number[] {
  if (isContainer(value)) {
    for (const child of value.children) {
      if (sample.length >= SAMPLED_LEAVES) break;
      sampleOf(child, sample);
    }
  } else if (value.kind !== "elided" && !has(value, Trait.address)) {
    sample.push(hashOfText(value.key ?? "", hashOf(value)));
  }
  return sample;
}

/** From 0 to 1: the share of two samples that they have in common. */
export function overlapOf(a: readonly number[], b: readonly number[]): number {
  const inA = new Set(a);
  return b.filter((token) => inA.has(token)).length / Math.max(a.length, b.length, 1);
}

/** From 0 to 1: the share of two texts that lies in a common start and end. */
export function textLikeness(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return (head + tail) / Math.max(a.length, b.length, 1);
}
