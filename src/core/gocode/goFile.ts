// A Go file's imports, functions and calls, also where it is being edited and does not compile.
import type { Parser } from "web-tree-sitter";
import { ancestorsOf, fieldOf, type GoNode, nodesIn, stringOf, syntaxOf, textOf } from "./syntax";

export interface GoFile {
  text: string;
  root: GoNode;
  lineStarts: number[];
  /** Import paths by the name that the file uses for them. A dot import is listed under `.` and its path. */
  imports: Map<string, string>;
  /** Functions and methods at the top level. */
  declarations: Declaration[];
  /** The declarations and all function literals, in source order. */
  functions: GoFunction[];
  /** In the order of their opening parentheses. */
  calls: Call[];
}

export interface GoFunction {
  /** A literal has the name of the variable or field that it is assigned to, if any. */
  name?: string;
  /** The receiver's type, without `*` or type parameters. */
  receiver?: string;
  /** Types are as written: `*testing.T`. */
  parameters: { name: string; type: string }[];
  /** The function around a literal. */
  outer?: GoFunction;
  /** Without those of the literals in it. */
  calls: Call[];
  file: GoFile;
  node: GoNode;
  line: number;
  endLine: number;
  start: number;
  end: number;
}

export type Declaration = GoFunction & { name: string };

export interface Call {
  /** Empty where the callee has no name, as in `func() {…}()`. */
  name: string;
  /** The last name before the dot: `t` for `s.t.Log()`. Where the call is chained to another, `)`. */
  qualifier?: string;
  /** All that stands before the dot. */
  operand?: GoNode;
  arguments: GoNode[];
  /** The innermost function around it. */
  holder?: GoFunction;
  file: GoFile;
  node: GoNode;
  /** The line of the opening parenthesis, which is the one that Go reports. */
  line: number;
  /** Offsets of the two parentheses. */
  start: number;
  end: number;
}

/** `parser` is set to Go; `io/workspace/parseGo` loads one. */
export function readGoFile(parser: Parser, text: string): GoFile {
  const lineStarts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  const root = syntaxOf(parser, text);
  const file: GoFile = { text, root, lineStarts, imports: new Map(), declarations: [], functions: [], calls: [] };

  let open: GoFunction | undefined;
  for (const node of nodesIn(root)) {
    while (open && open.end <= node.start) open = open.outer;
    if (node.type === "import_spec") addImport(file, node);
    else if (node.type === "call_expression" || node.type === "type_conversion_expression") addCall(file, node, open);
    else if (/^(?:func_literal|(?:function|method)_declaration)$/.test(node.type)) open = addFunction(file, node, open);
  }
  file.calls.sort((a, b) => a.start - b.start);
  return file;
}

export function declarationAt(file: GoFile, line: number): Declaration | undefined {
  return file.declarations.find((declaration) => declaration.line <= line && line <= declaration.endLine);
}

/** The 1-based line of an offset. */
export function lineAt({ lineStarts }: GoFile, offset: number): number {
  let [low, high] = [0, lineStarts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The nodes that start on a line, outermost first. None for a blank line, a comment or a closing brace. */
export function nodesOnLine(file: GoFile, line: number): GoNode[] {
  const [from, to] = [file.lineStarts[line - 1] ?? Number.POSITIVE_INFINITY, file.lineStarts[line] ?? file.text.length];
  const reaching = nodesIn(file.root, ({ start, end }) => start < to && end > from);
  return [...reaching].filter((node) => node !== file.root && from <= node.start && node.start < to);
}

/** The call that a node is, if it is one. */
export function callOf(file: GoFile, node: GoNode | undefined): Call | undefined {
  return node?.type === "call_expression" ? file.calls.find((call) => call.node === node) : undefined;
}

function addImport(file: GoFile, node: GoNode): void {
  const path = stringOf(file, fieldOf(node, "path")) ?? "";
  // A package's own name is not in this file. By convention it is the path's end, less a version and `go-`.
  const usual = /([^/.-]+)(?:[./]v\d+)?$/.exec(path)?.[1] ?? path;
  const name = textOf(file, fieldOf(node, "name")) || usual;
  file.imports.set(name === "." ? `.${path}` : name, path);
}

function addFunction(file: GoFile, node: GoNode, outer: GoFunction | undefined): GoFunction {
  const { start, end } = node;
  const [receiver] = parametersOf(file, fieldOf(node, "receiver"));
  const added: GoFunction = {
    name: textOf(file, fieldOf(node, "name") ?? targetOf(node)) || undefined,
    receiver: receiver?.type.replace(/^[*(\s]+|\s*[[)].*$/gs, ""),
    parameters: parametersOf(file, fieldOf(node, "parameters")),
    outer,
    calls: [],
    file,
    node,
    line: lineAt(file, start),
    endLine: lineAt(file, end - 1),
    start,
    end,
  };
  file.functions.push(added);
  if (node.type !== "func_literal" && added.name) file.declarations.push(added as Declaration);
  return added;
}

/** The variable or field that a value is assigned to. */
export function targetOf(value: GoNode): GoNode | undefined {
  const [list, statement] = ancestorsOf(value);
  if (!list || !statement) return undefined;
  if (statement.type === "keyed_element") return list.field === "value" ? fieldOf(statement, "key") : undefined;
  if (list.field !== "right" && list.field !== "value") return undefined;
  const targets = fieldOf(statement, "left")?.children ?? statement.children.filter(({ field }) => field === "name");
  const target = targets[list.children.indexOf(value)];
  return target?.type === "selector_expression" ? fieldOf(target, "field") : target;
}

function parametersOf(file: GoFile, list: GoNode | undefined): GoFunction["parameters"] {
  return (list?.children ?? []).flatMap((declaration) => {
    const dots = declaration.type === "variadic_parameter_declaration" ? "..." : "";
    const type = dots + textOf(file, fieldOf(declaration, "type"));
    const names = declaration.children.filter(({ field }) => field === "name").map((name) => textOf(file, name));
    return (names.length > 0 ? names : ["_"]).map((name) => ({ name, type }));
  });
}

function addCall(file: GoFile, node: GoNode, holder: GoFunction | undefined): void {
  // The grammar cannot tell `check[T](x)` from a conversion to a generic type.
  const converted = fieldOf(node, "operand");
  const generic = fieldOf(node, "type");
  if (converted && generic?.type !== "generic_type") return;
  let callee = fieldOf(node, "function") ?? fieldOf(generic, "type");
  if (callee?.type === "index_expression") callee = fieldOf(callee, "operand");
  const selected = fieldOf(callee, "field") ?? fieldOf(callee, "name");
  const operand = selected && callee?.children[0];
  const list = fieldOf(node, "arguments");
  const start = list?.start ?? generic?.end ?? node.start;
  const call: Call = {
    name: textOf(file, selected ?? (callee?.type.endsWith("identifier") ? callee : undefined)),
    qualifier: operand && (operand.type.endsWith("identifier") ? textOf(file, operand) : qualifierOf(file, operand)),
    operand,
    arguments: list?.children ?? (converted ? [converted] : []),
    holder,
    file,
    node,
    line: lineAt(file, start),
    start,
    end: node.end - 1,
  };
  file.calls.push(call);
  holder?.calls.push(call);
}

function qualifierOf(file: GoFile, operand: GoNode): string {
  return operand.type === "selector_expression" ? textOf(file, fieldOf(operand, "field")) : ")";
}
