// The values that a test's source spells out: literals, tables of them, and names that stand for either.
import { callOf, type GoFile } from "./goFile";
import { ancestorsOf, fieldOf, type GoNode, isStringLiteral, nodesIn, stringOf, textOf } from "./syntax";

/** A composite literal's braces, with its type, which an inner literal may leave out. */
export interface Composite {
  body: GoNode;
  type?: GoNode;
}

export type Value = string | number | Composite;

export interface Row {
  node: GoNode;
  key?: Value;
  value?: Value;
}

/** The values of loop variables, by the identifier that declares each. */
export type Bindings = ReadonlyMap<GoNode, Value | undefined>;

/** Ends a cycle of names, which only code that does not compile has. */
const DEEPEST = 20;
const WRAPPERS = /^(?:literal_element|parenthesized_expression)$/;

/** Undefined where only a run can tell. */
export function evaluate(file: GoFile, node: GoNode | undefined, bindings: Bindings, depth = 0): Value | undefined {
  if (!node || depth > DEEPEST) return undefined;
  const inner = (child: GoNode | undefined): Value | undefined => evaluate(file, child, bindings, depth + 1);
  const part = (field: string): Value | undefined => inner(fieldOf(node, field));
  if (isStringLiteral(node)) return stringOf(file, node);
  if (WRAPPERS.test(node.type)) return inner(node.children[0]);
  switch (node.type) {
    case "int_literal":
      return /^(?:0|[1-9]\d{0,14})$/.test(textOf(file, node)) ? Number(textOf(file, node)) : undefined;
    case "literal_value":
      return { body: node };
    case "composite_literal":
      return { body: fieldOf(node, "body") ?? node, type: fieldOf(node, "type") };
    case "unary_expression":
      return textOf(file, node).startsWith("&") ? part("operand") : undefined;
    case "binary_expression": {
      const [left, right] = [part("left"), part("right")];
      return typeof left === "string" && typeof right === "string" && isSum(file, node) ? left + right : undefined;
    }
    case "identifier": {
      const declared = declarationOf(file, node);
      if (!declared || assignedIn(file).has(declared)) return undefined;
      return bindings.has(declared) ? bindings.get(declared) : inner(initialValueOf(declared));
    }
    case "selector_expression": {
      const name = textOf(file, fieldOf(node, "field"));
      return assignedIn(file).has(name) ? undefined : inner(fieldValueOf(file, part("operand"), name));
    }
    case "index_expression": {
      const index = part("index");
      const rows = index === undefined ? undefined : rowsOf(file, part("operand"), depth + 1);
      return rows?.find(({ key }) => key === index)?.value;
    }
    case "call_expression":
      return printed(file, node, inner);
    default:
      return undefined;
  }
}

/** The elements of a slice, an array or a map. */
export function rowsOf(file: GoFile, table: Value | undefined, depth = 0): Row[] | undefined {
  if (typeof table !== "object") return undefined;
  const type = definitionOf(file, table.type);
  const rowType = fieldOf(type, "element") ?? fieldOf(type, "value");
  if (!rowType) return undefined;
  return table.body.children.map((node, index) => {
    const isKeyed = node.type === "keyed_element";
    const value = evaluate(file, isKeyed ? fieldOf(node, "value") : node, new Map(), depth);
    return {
      node,
      key: isKeyed ? evaluate(file, fieldOf(node, "key"), new Map(), depth) : index,
      value: typeof value === "object" ? { body: value.body, type: value.type ?? rowType } : value,
    };
  });
}

export function isMap(file: GoFile, table: Value | undefined): boolean {
  return typeof table === "object" && definitionOf(file, table.type)?.type === "map_type";
}

function fieldValueOf(file: GoFile, struct: Value | undefined, name: string): GoNode | undefined {
  if (typeof struct !== "object") return undefined;
  const elements = struct.body.children;
  if (elements[0]?.type === "keyed_element") {
    return fieldOf(
      elements.find((element) => textOf(file, fieldOf(element, "key")) === name),
      "value",
    );
  }
  const fields = (definitionOf(file, struct.type)?.children[0]?.children ?? []).flatMap((declaration) => {
    const names = declaration.children.filter(({ field }) => field === "name");
    return names.length > 0 ? names.map((each) => textOf(file, each)) : [""];
  });
  return elements[fields.indexOf(name)];
}

/** A type without its pointer, and its definition where it has a name that this file declares. */
function definitionOf(file: GoFile, written: GoNode | undefined): GoNode | undefined {
  const type = written?.type === "pointer_type" ? written.children[0] : written;
  return type?.type === "type_identifier" ? fieldOf(declarationOf(file, type)?.parent, "type") : type;
}

/** The identifier that declares a name, by Go's rules of scope. */
export function declarationOf(file: GoFile, use: GoNode): GoNode | undefined {
  const name = textOf(file, use);
  for (const scope of ancestorsOf(use)) {
    const isInScope = (statement: GoNode): boolean => scope === file.root || statement.end <= use.start;
    const found = scope.children
      .filter(isInScope)
      .flatMap(declaredBy)
      .findLast((declared) => textOf(file, declared) === name);
    if (found) return found;
  }
  return undefined;
}

function declaredBy(statement: GoNode): GoNode[] {
  if (/^(?:short_var_declaration|range_clause)$/.test(statement.type))
    return fieldOf(statement, "left")?.children ?? [];
  if (/^(?:(?:var|const|type)_spec|parameter_declaration)$/.test(statement.type)) {
    return statement.children.filter(({ field }) => field === "name");
  }
  const isGroup = /^(?:(?:var|const|type)_declaration|var_spec_list|parameter_list|for_clause)$/.test(statement.type);
  return isGroup ? statement.children.flatMap(declaredBy) : [];
}

function initialValueOf(declared: GoNode): GoNode | undefined {
  const [list, statement] = ancestorsOf(declared);
  if (statement?.type === "short_var_declaration") {
    return fieldOf(statement, "right")?.children[list?.children.indexOf(declared) ?? -1];
  }
  return fieldOf(list, "value")?.children[list?.children.indexOf(declared) ?? -1];
}

const assigned = new WeakMap<GoFile, Set<GoNode | string | undefined>>();

/** The variables, and the names of fields, that change after they are declared, as by `cases = append(cases, …)`. */
function assignedIn(file: GoFile): Set<GoNode | string | undefined> {
  const known = assigned.get(file);
  if (known) return known;
  const targets = [...nodesIn(file.root)].flatMap((node) => {
    if (node.type === "assignment_statement") return fieldOf(node, "left")?.children ?? [];
    return /^(?:inc|dec)_statement$/.test(node.type) ? node.children : [];
  });
  const all = new Set(
    targets.map((node) =>
      node.type === "identifier" ? declarationOf(file, node) : textOf(file, fieldOf(node, "field")),
    ),
  );
  assigned.set(file, all);
  return all;
}

function isSum(file: GoFile, { children: [left, right] }: GoNode): boolean {
  return file.text.slice(left?.end, right?.start).trim() === "+";
}

/** `strconv.Itoa`, and `fmt.Sprintf` with `%d` and `%s`. */
function printed(file: GoFile, node: GoNode, inner: (node: GoNode) => Value | undefined): string | undefined {
  const call = callOf(file, node);
  const [first, ...rest] = call?.arguments.map(inner) ?? [];
  if (call?.name === "Itoa" && typeof first === "number") return String(first);
  if (call?.name !== "Sprintf" || typeof first !== "string") return undefined;
  // Under %s and %v a number may have a String method, as a time.Duration has.
  const verbs = rest.map((value) => (typeof value === "number" ? "%d" : typeof value === "string" ? "%s" : "?"));
  if ((first.replaceAll("%v", "%s").match(/%./g) ?? []).join() !== verbs.join()) return undefined;
  return first.replace(/%./g, () => String(rest.shift()));
}
