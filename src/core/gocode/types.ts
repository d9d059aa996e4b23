// The declared type of an expression, as far as syntax alone shows it, and the shape that `%v` leaves out of it.
import type { TypeShape } from "../model";
import { callOf, type GoFile } from "./goFile";
import { calleesOf, type GoPackages, linkHelpers } from "./helpers";
import { ancestorsOf, fieldOf, type GoNode, nodesIn, textOf } from "./syntax";

/** A node with the file that it is in. */
export interface Syntax {
  file: GoFile;
  node: GoNode;
}

/** How a name got its value. */
interface Binding {
  type?: GoNode;
  value?: GoNode;
  /** Its place among the results of the call that is `value`. */
  result?: number;
  /** It is an element of `value`, in a `range` clause. */
  isElement?: boolean;
}

const MOST_STEPS = 12;
const DEEPEST_SHAPE = 4;

export async function shapeOf(expression: Syntax, packages: GoPackages): Promise<TypeShape | undefined> {
  const types = new Types(packages);
  const shape = await types.shapeOf(await types.of(expression), DEEPEST_SHAPE);
  return shape.fields || shape.element?.fields ? shape : undefined;
}

/** The expression that a variable was declared with. */
export function initialValueOf({ file, node }: Syntax): GoNode | undefined {
  const binding = node.type === "identifier" ? bindingOf({ file, node }) : undefined;
  return binding?.isElement ? undefined : binding?.value;
}

class Types {
  constructor(private readonly packages: GoPackages) {}

  async of({ file, node }: Syntax, result = 0, steps = MOST_STEPS): Promise<Syntax | undefined> {
    const typeOf = async (inner: GoNode | undefined, at = 0): Promise<Syntax | undefined> =>
      inner && steps > 0 ? this.of({ file, node: inner }, at, steps - 1) : undefined;
    switch (node.type) {
      case "composite_literal":
      case "type_assertion_expression":
        return inFile(file, fieldOf(node, "type"));
      case "unary_expression":
      case "parenthesized_expression":
        return typeOf(node.children[0]);
      case "index_expression":
        return elementOf(await this.underlying(await typeOf(fieldOf(node, "operand"))));
      case "selector_expression": {
        const struct = await this.underlying(await typeOf(fieldOf(node, "operand")));
        return fieldsOf(struct).find(({ name }) => name === textOf(file, fieldOf(node, "field")))?.type;
      }
      case "call_expression":
        return this.resultOf({ file, node }, result);
      case "identifier": {
        const binding = bindingOf({ file, node });
        const type = inFile(file, binding?.type) ?? (await typeOf(binding?.value, binding?.result));
        return binding?.isElement ? elementOf(await this.underlying(type)) : type;
      }
      default:
        return undefined;
    }
  }

  async shapeOf(type: Syntax | undefined, depth: number): Promise<TypeShape> {
    const underlying = depth > 0 ? await this.underlying(type) : undefined;
    if (!underlying) return {};
    if (textOf(underlying.file, underlying.node) === "string") return { isString: true };
    const element = elementOf(underlying);
    if (element) return { element: await this.shapeOf(element, depth - 1) };
    const fields: TypeShape["fields"] = [];
    for (const { name, type: fieldType } of fieldsOf(underlying)) {
      // Below the top, `%v` prints a pointer as its address.
      fields.push({
        name,
        ...(fieldType?.node.type === "pointer_type" ? {} : await this.shapeOf(fieldType, depth - 1)),
      });
    }
    return fields.length > 0 ? { fields } : {};
  }

  /** Follows pointers and names. A name that is declared nowhere in the workspace stays as it is. */
  private async underlying(type: Syntax | undefined): Promise<Syntax | undefined> {
    let current = type;
    for (let step = 0; current && step < MOST_STEPS; step++) {
      const { file, node } = current;
      const isWrapper = /^(?:pointer|generic|parenthesized)_type$/.test(node.type);
      const next: Syntax | undefined = isWrapper ? inFile(file, node.children[0]) : await this.declared(current);
      if (!next) break;
      current = next;
    }
    return current;
  }

  private async declared({ file, node }: Syntax): Promise<Syntax | undefined> {
    const isImported = node.type === "qualified_type";
    const importPath = isImported ? file.imports.get(textOf(file, fieldOf(node, "package"))) : undefined;
    if (isImported ? !importPath : node.type !== "type_identifier") return undefined;
    const name = textOf(file, fieldOf(node, "name") ?? node);
    const specIn = (source: GoFile, scope: GoNode): Syntax | undefined => {
      const specs = scope.children
        .filter(({ type }) => type === "type_declaration")
        .flatMap(({ children }) => children);
      return inFile(
        source,
        fieldOf(
          specs.find((spec) => textOf(source, fieldOf(spec, "name")) === name),
          "type",
        ),
      );
    };
    const local = isImported ? [] : [...ancestorsOf(node)].flatMap((scope) => specIn(file, scope) ?? []);
    if (local[0]) return local[0];
    const found = (await this.packages.declaring(name, file, importPath)).flatMap(
      (other) => specIn(other, other.root) ?? [],
    );
    // Files for several platforms may each declare it.
    return found.length === 1 ? found[0] : undefined;
  }

  private async resultOf({ file, node }: Syntax, index: number): Promise<Syntax | undefined> {
    const call = callOf(file, node);
    if (!call) return undefined;
    await linkHelpers([call], this.packages);
    const [callee, ...others] = calleesOf(call);
    const results = others.length === 0 ? fieldOf(callee?.node, "result") : undefined;
    if (!callee || !results) return undefined;
    return inFile(callee.file, results.type === "parameter_list" ? fieldOf(results.children[index], "type") : results);
  }
}

function inFile(file: GoFile, node: GoNode | undefined): Syntax | undefined {
  return node && { file, node };
}

function elementOf(type: Syntax | undefined): Syntax | undefined {
  return type && inFile(type.file, fieldOf(type.node, type.node.type === "map_type" ? "value" : "element"));
}

function fieldsOf(struct: Syntax | undefined): { name: string; type: Syntax | undefined }[] {
  if (struct?.node.type !== "struct_type") return [];
  const { file, node } = struct;
  return (node.children[0]?.children ?? []).flatMap((declaration) => {
    const type = inFile(file, fieldOf(declaration, "type"));
    const names = declaration.children.filter(({ field }) => field === "name").map((name) => textOf(file, name));
    const embedded = textOf(file, type?.node).replace(/^\w+\.|\[.*/gs, "");
    return (names.length > 0 ? names : [embedded]).map((name) => ({ name, type }));
  });
}

/** The nearest declaration of an identifier that is in scope. */
function bindingOf({ file, node }: Syntax): Binding | undefined {
  const name = textOf(file, node);
  for (const scope of ancestorsOf(node)) {
    const before = scope.children.filter((child) => child.end <= node.start || !scope.parent);
    const entersDeclaration = ({ type }: GoNode): boolean =>
      /^(?:var_(?:declaration|spec_list)|parameter_list|for_clause)$/.test(type);
    for (const part of before.toReversed()) {
      for (const declaration of entersDeclaration(part) ? nodesIn(part, entersDeclaration) : [part]) {
        const binding = bindingIn(file, declaration, name);
        if (binding) return binding;
      }
    }
  }
  return undefined;
}

function bindingIn(file: GoFile, declaration: GoNode, name: string): Binding | undefined {
  if (!/^(?:short_var_declaration|var_spec|parameter_declaration|range_clause)$/.test(declaration.type))
    return undefined;
  const names = fieldOf(declaration, "left")?.children ?? declaration.children.filter(({ field }) => field === "name");
  const index = names.findIndex((each) => textOf(file, each) === name);
  if (index < 0) return undefined;
  const right = fieldOf(declaration, "right") ?? fieldOf(declaration, "value");
  if (declaration.type === "range_clause") return index === 1 ? { value: right, isElement: true } : {};
  const values = right?.children ?? [];
  const type = fieldOf(declaration, "type");
  return values.length === names.length ? { type, value: values[index] } : { type, value: values[0], result: index };
}
