// Go's syntax tree as plain objects. Node types and field names are those of tree-sitter-go's grammar.js.
import type { Parser, TreeCursor } from "web-tree-sitter";
import { unquote } from "../values/quotes";

export interface GoNode {
  /** `call_expression`, `composite_literal`, … */
  type: string;
  /** Its part in its parent: `function`, `arguments`, `body`, … */
  field?: string;
  /** Offsets in the file's text. */
  start: number;
  end: number;
  parent?: GoNode;
  /** Without punctuation, keywords and comments. */
  children: GoNode[];
}

/** Anything that holds the text which a node's offsets refer to. */
interface Source {
  text: string;
}

const STRING_LITERAL = /^(?:interpreted|raw)_string_literal$/;

/** Always gives a tree. What does not parse is below nodes of the type `ERROR`. */
export function syntaxOf(parser: Parser, text: string): GoNode {
  const root: GoNode = { type: "source_file", start: 0, end: text.length, children: [] };
  if (!parseInto(root, parser, text, 0)) {
    // An unclosed brace would swallow the rest of the file, so each function of a broken file is parsed alone.
    root.children = [];
    let offset = 0;
    for (const part of text.split(/^(?=func )/m)) {
      parseInto(root, parser, part, offset);
      offset += part.length;
    }
  }
  return root;
}

/** Adds the text's top-level nodes to `root`, and tells whether its brackets all close. */
function parseInto(root: GoNode, parser: Parser, text: string, offset: number): boolean {
  const tree = parser.parse(text.endsWith("\n") ? text : `${text}\n`);
  if (!tree) return false;
  const cursor = tree.walk();
  try {
    copyChildren(cursor, root, offset);
    const { rootNode } = tree;
    return (
      !rootNode.isError && !rootNode.children.some((child) => child.isError || child.lastChild?.lastChild?.isMissing)
    );
  } finally {
    // They live in WebAssembly's memory, which is not collected.
    cursor.delete();
    tree.delete();
  }
}

function copyChildren(cursor: TreeCursor, root: GoNode, offset: number): void {
  let parent = root;
  if (!cursor.gotoFirstChild()) return;
  for (;;) {
    const type = cursor.nodeIsNamed ? cursor.nodeType : "comment";
    if (type !== "comment") {
      const [start, end] = [offset + cursor.startIndex, offset + cursor.endIndex];
      const node: GoNode = { type, field: cursor.currentFieldName ?? undefined, start, end, parent, children: [] };
      parent.children.push(node);
      if (!STRING_LITERAL.test(type) && cursor.gotoFirstChild()) {
        parent = node;
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      if (!parent.parent) return;
      cursor.gotoParent();
      parent = parent.parent;
    }
  }
}

export function fieldOf(node: GoNode | undefined, field: string): GoNode | undefined {
  return node?.children.find((child) => child.field === field);
}

export function textOf({ text }: Source, node: GoNode | undefined): string {
  return node ? text.slice(node.start, node.end) : "";
}

/** A node and all below it, in source order. `enters` can keep the walk out of a node's children. */
export function* nodesIn(node: GoNode, enters: (node: GoNode) => boolean = () => true): Generator<GoNode> {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    if (next === node || enters(next)) for (const child of next.children.toReversed()) pending.push(child);
  }
}

/** The nodes around a node, innermost first. */
export function* ancestorsOf(node: GoNode): Generator<GoNode> {
  for (let outer = node.parent; outer; outer = outer.parent) yield outer;
}

/** The value of a string literal, or of several that are joined by `+`. */
export function stringOf(source: Source, node: GoNode | undefined): string | undefined {
  if (!node) return undefined;
  let value = "";
  for (const part of nodesIn(node)) {
    if (STRING_LITERAL.test(part.type)) value += unquote(textOf(source, part));
    else if (!/^(?:(?:binary|parenthesized)_expression|literal_element)$/.test(part.type)) return undefined;
  }
  return value;
}

export function isStringLiteral({ type }: GoNode): boolean {
  return STRING_LITERAL.test(type);
}
