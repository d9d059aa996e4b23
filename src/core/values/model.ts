// A printed value as a tree. It holds what the log shows and marks what the log left out; it never guesses.

export type ValueKind = "scalar" | "string" | "struct" | "map" | "list" | "elided" | "text";

export interface Value {
  kind: ValueKind;
  /** A leaf's content, unquoted. For an elided part, the log's words for it. */
  text: string;
  /** Its name in the parent, where the printer gives one. */
  key: string | undefined;
  type: string | undefined;
  children: readonly Value[];
  /** `Trait` bits. */
  traits: number;
  /** How many elements or lines an elided part stands for, where the log says. */
  count: number | undefined;
  /** Its hash, once alignment has needed it. */
  hash: number | undefined;
}

export const Trait = {
  /** A nil pointer, slice, map or interface, or JSON's null. */
  nil: 1,
  /** A pointer of which only the address was printed. */
  address: 2,
  /** Printed without quotes or separators, so that its type and its bounds are uncertain. */
  loose: 4,
  /** A string whose end is missing. */
  cut: 8,
  /** A printed diff shows it once for both sides: they have the elided part, or the container, in common. */
  shared: 16,
  /** A struct printed without its zero fields. */
  sparse: 32,
  /** A struct printed without field names. */
  positional: 64,
  /** Printed after an `&`. */
  pointer: 128,
  /** A list in square brackets, so that `{}` is not its empty form. */
  square: 256,
} as const;

/** Deeper parts are kept as text, so that no input can overflow the stack. */
export const MAX_DEPTH = 400;

const NO_CHILDREN: readonly Value[] = [];

export function leaf(kind: ValueKind, text: string, traits = 0): Value {
  return {
    kind,
    text,
    key: undefined,
    type: undefined,
    children: NO_CHILDREN,
    traits,
    count: undefined,
    hash: undefined,
  };
}

export function container(kind: ValueKind, children: readonly Value[], traits = 0): Value {
  return { kind, text: "", key: undefined, type: undefined, children, traits, count: undefined, hash: undefined };
}

export function elided(text: string, traits = 0, count?: number): Value {
  return {
    kind: "elided",
    text,
    key: undefined,
    type: undefined,
    children: NO_CHILDREN,
    traits,
    count,
    hash: undefined,
  };
}

export const CUT_SHORT = "cut short in the log";

export function has(value: Value, trait: number): boolean {
  return (value.traits & trait) !== 0;
}

export function isContainer(value: { kind: ValueKind }): boolean {
  return value.kind === "struct" || value.kind === "map" || value.kind === "list";
}

/** The kind of container that a Go type names, where its name tells. */
export function kindOfType(type: string | undefined): "list" | "map" | undefined {
  if (type === undefined) return undefined;
  if (/^\**\[/.test(type)) return "list";
  return /^\**map\[/.test(type) ? "map" : undefined;
}
