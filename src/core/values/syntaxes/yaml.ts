import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { container, leaf, Trait, type Value } from "../model";
import { keyTextOf } from "../preview";

const FIRST_LINE = /^(?:---\n+)?(?:- +)*["']?[\w./-]{1,200}["']?:(?: |$)/m;
// Bounded, because the YAML library is some fifty times slower than the other readers, and recursive.
const LONGEST = 300_000;
const TOO_DEEP = /^[ -]{200}|[[{][^\]}\n]{0,20}(?:[[{][^\]}[{\n]{0,20}){50}/m;

/** Undefined unless the text is a block of YAML with keys: nearly any prose is a YAML scalar. */
export function parseYaml(text: string): Value | undefined {
  return text.includes("\n") && FIRST_LINE.exec(text.slice(0, 400))?.index === 0 ? parseYamlPart(text) : undefined;
}

export function parseYamlPart(text: string): Value | undefined {
  if (text.length > LONGEST || TOO_DEEP.test(text)) return undefined;
  const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false, logLevel: "error" });
  const root = document.contents;
  return document.errors.length === 0 && (isMap(root) || isSeq(root)) ? valueOfNode(root) : undefined;
}

function valueOfNode(node: unknown): Value {
  if (isSeq(node)) return container("list", node.items.map(valueOfNode));
  if (isMap(node)) {
    const entries = node.items.map((pair) => ({ ...valueOfNode(pair.value), key: keyTextOf(valueOfNode(pair.key)) }));
    return container("map", entries);
  }
  if (node === null || (isScalar(node) && node.value === null)) return leaf("scalar", "null", Trait.nil);
  if (!isScalar(node)) return leaf("scalar", String(node));
  return typeof node.value === "string"
    ? leaf("string", node.value)
    : leaf("scalar", node.source ?? String(node.value));
}
