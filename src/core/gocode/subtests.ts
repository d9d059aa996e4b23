// The subtests of a test: each `t.Run`, and each row of a table that one runs.
import { type Bindings, declarationOf, evaluate, isMap, rowsOf } from "./constants";
import { type Call, type Declaration, type GoFile, lineAt } from "./goFile";
import { fieldOf, type GoNode, nodesIn, textOf } from "./syntax";

export interface Subtest {
  /** As `go test` prints it, from the test function on. Absent where the source does not settle it. */
  name?: string;
  /** The innermost test around it whose name is settled. */
  parent: string;
  /** Its 0-based place among the `count` subtests that `parent` starts, where their order is settled. */
  place?: { index: number; count: number };
  isRow: boolean;
  line: number;
  endLine: number;
  start: number;
  end: number;
}

/** One subtest that a run would start. */
interface Started {
  /** The `Run` call, or the row that it is called for. */
  at: GoNode;
  call: Call;
  bindings: Bindings;
  name?: string;
  /** Whether it starts exactly once, and in the source's order. */
  certain: boolean;
}

/** Loops inside loops multiply. */
const MOST_SUBTESTS = 2000;
const BRANCHING = /^(?:if_statement|(?:expression|type)_switch_statement|select_statement|func_literal)$/;

/** In source order. A row that is run twice, as by an outer loop, is listed once and has no name. */
export function subtestsOf(file: GoFile, test: Declaration): Subtest[] {
  const runs = new Map(file.calls.filter((call) => isSubtestCall(file, call, test)).map((call) => [call.node, call]));
  const found = new Map<GoNode, Subtest>();
  let room = MOST_SUBTESTS;

  const list = (body: GoNode | undefined, parent: string, isSettled: boolean, bindings: Bindings): void => {
    const started = body && runs.size > 0 ? startedIn(file, body, runs, bindings) : [];
    const ordered = isSettled && started.every(({ certain }) => certain);
    const names = uniqueNames(started);
    started.forEach(({ at, call, bindings: inner }, index) => {
      if (room-- <= 0) return;
      const name = isSettled && names[index] !== undefined ? `${parent}/${names[index]}` : undefined;
      const earlier = found.get(at);
      found.set(at, {
        ...(earlier ? { parent: sharedStart(earlier.parent, parent) } : { name, parent }),
        place: ordered && !earlier ? { index, count: started.length } : undefined,
        isRow: at !== call.node,
        ...{ line: lineAt(file, at.start), endLine: lineAt(file, at.end - 1), start: at.start, end: at.end },
      });
      list(fieldOf(call.arguments[1], "body"), name ?? parent, name !== undefined, inner);
    });
  };
  list(fieldOf(test.node, "body"), test.name, true, new Map());
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** `t.Run(name, f)` on a `*testing.T`, or `s.Run(name, f)` and `s.T().Run(name, f)` on a testify suite. */
function isSubtestCall(file: GoFile, { name, operand, arguments: given, start }: Call, test: Declaration): boolean {
  if (name !== "Run" || given.length !== 2 || !operand || start < test.start || start > test.end) return false;
  if (textOf(file, operand).endsWith(".T()")) return true;
  const parameter = operand.type === "identifier" ? declarationOf(file, operand)?.parent : undefined;
  if (parameter?.parent?.field === "receiver") return true;
  return /^\*(?:\w+\.)?T$/.test(textOf(file, fieldOf(parameter, "type")));
}

/** The subtests that `body` starts itself, in order. */
function startedIn(file: GoFile, body: GoNode, runs: Map<GoNode, Call>, outer: Bindings): Started[] {
  const started: Started[] = [];
  const holdsRun = (node: GoNode): boolean =>
    [...runs.keys()].some((run) => node.start <= run.start && run.end <= node.end);

  const visit = (node: GoNode, bindings: Bindings, certain: boolean, row?: GoNode): void => {
    if (started.length > MOST_SUBTESTS || !holdsRun(node)) return;
    const call = runs.get(node);
    if (call) {
      const name = evaluate(file, call.arguments[0], bindings);
      started.push({ at: row ?? node, call, bindings, certain, name: typeof name === "string" ? name : undefined });
    } else if (node.type === "for_statement") {
      const range = node.children.find(({ type }) => type === "range_clause");
      const table = evaluate(file, fieldOf(range, "right"), bindings);
      const [key, value] = fieldOf(range, "left")?.children ?? [];
      const loop = fieldOf(node, "body") ?? body;
      const rows = rowsOf(file, table);
      if (!rows) visit(loop, bindings, false, row);
      const runsEveryRow = !isMap(file, table) && !leavesEarly(loop, runs);
      for (const each of rows ?? []) {
        const bound = new Map(bindings);
        if (key) bound.set(key, each.key);
        if (value) bound.set(value, each.value);
        visit(loop, bound, certain && runsEveryRow, each.node);
      }
    } else for (const child of node.children) visit(child, bindings, certain && !BRANCHING.test(node.type), row);
  };
  visit(body, outer, true);
  return started;
}

function leavesEarly(loop: GoNode, runs: Map<GoNode, Call>): boolean {
  const own = nodesIn(loop, (node) => !runs.has(node));
  return [...own].some(({ type }) => type === "continue_statement" || type === "break_statement");
}

/** As in Go's `testing/match.go`: a name that is taken gets `#01`, and an empty one `#00`. */
function uniqueNames(started: Started[]): (string | undefined)[] {
  const printed = started.map(({ name }) => (name === undefined ? undefined : asPrinted(name)));
  const totals = new Map<string | undefined, number>();
  for (const name of printed) totals.set(name, (totals.get(name) ?? 0) + 1);
  const inDoubt = new Set(printed.filter((name, at) => !started[at]?.certain && totals.get(name) !== 1));
  const seen = new Map<string, number>();
  return printed.map((name) => {
    if (name === undefined || inDoubt.has(name)) return undefined;
    const before = seen.get(name) ?? 0;
    seen.set(name, before + 1);
    return before === 0 && name !== "" ? name : `${name}#${String(before).padStart(2, "0")}`;
  });
}

/** As `rewrite` in Go's `testing/match.go`. */
function asPrinted(name: string): string {
  const named: Record<string, string> = { "\x07": "\\a", "\b": "\\b" };
  return name.replace(/\p{White_Space}/gu, "_").replace(/\p{C}/gu, (c) => {
    const code = c.codePointAt(0) ?? 0;
    const [mark, digits] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return named[c] ?? `\\${mark}${code.toString(16).padStart(digits, "0")}`;
  });
}

function sharedStart(a: string, b: string): string {
  const [first, second] = [a.split("/"), b.split("/")];
  const differs = first.findIndex((part, at) => part !== second[at]);
  return first.slice(0, differs < 0 ? undefined : differs).join("/");
}
