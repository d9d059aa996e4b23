// A file's functions and function literals, and which of them are helpers: Go reports those at their caller's line.
import type { Call, GoFile } from "./goFile";

export interface GoFunction {
  /** A literal's is that of the variable that it is assigned to. */
  name?: string;
  start: number;
  end: number;
  /** The function around a literal. */
  outer?: GoFunction;
  isMethod: boolean;
  isHelper: boolean;
  /** Not those of the literals in it. */
  calls: Call[];
}

const MARKS_HELPER = /^(?:Helper|GinkgoHelper|\w*WithOffset)$/;
const LITERAL_TOKEN = /\bfunc\s*\(|\b(?:interface|struct)\s*\{|[(){}[\],=\n]/g;
const ASSIGNED = /(?<![.\p{L}\p{N}_])([\p{L}_][\p{L}\p{N}_]*) :?= $/u;
const LONGEST_NAME = 80;

export class Functions {
  readonly helpers: GoFunction[];
  private readonly holders = new Map<Call, GoFunction>();
  private readonly named = new Map<string, GoFunction[]>();

  constructor(file: GoFile) {
    const declared = file.declarations.map(({ name, receiver, start, end }) => ({
      ...bodyBetween(start, end, name),
      isMethod: receiver !== undefined,
    }));
    const all = [...declared, ...literalsIn(file.code)].sort((a, b) => a.start - b.start);
    this.nest(all, file.calls);
    for (const each of all) {
      // A test has no caller to be reported in its place.
      const isTest = !each.outer && each.name?.startsWith("Test");
      each.isHelper = !isTest && each.calls.some(({ name }) => MARKS_HELPER.test(name));
      if (each.name) this.named.set(each.name, [...(this.named.get(each.name) ?? []), each]);
    }
    this.helpers = all.filter(({ isHelper }) => isHelper);
  }

  isInHelper(call: Call): boolean {
    return this.holders.get(call)?.isHelper ?? false;
  }

  /** Those of this file that a call may run. With a qualifier, any of its name: types are not known. */
  calleesOf(call: Call): GoFunction[] {
    const named = this.named.get(call.name) ?? [];
    if (call.qualifier) return named.filter(({ outer }) => !outer);
    for (let scope = this.holders.get(call); scope; scope = scope.outer) {
      const local = named.filter(({ outer }) => outer === scope);
      if (local.length > 0) return local;
    }
    return named.filter(({ outer, isMethod }) => !outer && !isMethod);
  }

  /** The helper literals among a call's arguments. */
  helpersPassedTo(call: Call): GoFunction[] {
    const holder = this.holders.get(call);
    return this.helpers.filter(({ outer, start }) => outer === holder && call.start < start && start < call.end);
  }

  private nest(functions: GoFunction[], calls: Call[]): void {
    let open: GoFunction | undefined;
    for (const part of [...functions, ...calls].sort((a, b) => a.start - b.start)) {
      while (open && open.end <= part.start) open = open.outer;
      if ("calls" in part) {
        part.outer = open;
        open = part;
      } else if (open) {
        open.calls.push(part);
        this.holders.set(part, open);
      }
    }
  }
}

function bodyBetween(start: number, end: number, name?: string): GoFunction {
  return { name, start, end, isMethod: false, isHelper: false, calls: [] };
}

/** A literal's body opens on the line where its signature ends. A function type has none. */
function literalsIn(code: string): GoFunction[] {
  const literals: GoFunction[] = [];
  const open: { body?: GoFunction; signature?: number }[] = [];
  /** Where the signature began that has been read at this depth. */
  let signature: number | undefined;
  for (const { 0: token, index } of code.matchAll(LITERAL_TOKEN)) {
    if (",=\n".includes(token)) signature = undefined;
    else if (")]}".includes(token)) {
      const closed = open.pop();
      if (closed?.body) closed.body.end = index + 1;
      signature = closed?.signature;
    } else if (token === "{" && signature !== undefined) {
      const name = ASSIGNED.exec(code.slice(Math.max(0, signature - LONGEST_NAME), signature))?.[1];
      const body = bodyBetween(index, code.length, name);
      literals.push(body);
      open.push({ body });
      signature = undefined;
    } else {
      // A declaration's receiver or result looks like a signature too.
      const startsLiteral = token.startsWith("func") && !code.startsWith("func ", code.lastIndexOf("\n", index) + 1);
      open.push({ signature: signature ?? (startsLiteral ? index : undefined) });
      signature = undefined;
    }
  }
  return literals;
}
