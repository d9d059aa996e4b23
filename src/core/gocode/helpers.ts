// Which functions are test helpers, and which functions a call may run. Go reports a helper at its caller's line.
import { appendTo } from "../failures/scan/lists";
import type { Call, GoFile, GoFunction } from "./goFile";

/** The other files of a workspace. */
export interface GoPackages {
  /** The files that may declare `name`: in the package that `file` imports by that path, or else in its own. */
  declaring(name: string, file: GoFile, importPath?: string): Promise<GoFile[]>;
}

const MARKS_HELPER = /^(?:Helper|GinkgoHelper|\w*WithOffset)$/;
const DEEPEST_HELPER = 4;

const functionsByName = new WeakMap<GoFile, Map<string, GoFunction[]>>();
/** What `linkHelpers` has found in other files. */
const linked = new WeakMap<Call, GoFunction[]>();

export function isHelper(func: GoFunction | undefined): boolean {
  // A test has no caller to be reported in its place.
  const isTest = !func?.outer && func?.name?.startsWith("Test");
  return !isTest && (func?.calls.some(({ name }) => MARKS_HELPER.test(name)) ?? false);
}

/** The package that a call names before its dot. */
export function importPathOf({ file, operand, qualifier = "" }: Call): string | undefined {
  return operand?.type.endsWith("identifier") ? file.imports.get(qualifier) : undefined;
}

/** The functions that a call may run. Types are not known, so a method or a field is any of its name. */
export function calleesOf(call: Call): GoFunction[] {
  const own = importPathOf(call) ? [] : calleesInFile(call);
  return [...own, ...(linked.get(call) ?? [])];
}

/** The function literals among a call's arguments that are helpers. */
export function helpersPassedTo(call: Call): GoFunction[] {
  return call.file.functions.filter((func) => call.arguments.includes(func.node) && isHelper(func));
}

/** Looks for these calls' functions in other files, and so on down through helpers, for `calleesOf` to give. */
export async function linkHelpers(calls: Call[], packages: GoPackages, depth = DEEPEST_HELPER): Promise<void> {
  for (const call of calls) {
    if (linked.has(call) || !call.name) continue;
    const importPath = importPathOf(call);
    const isMethod = call.qualifier !== undefined && !importPath;
    const isLocal = !call.qualifier && calleesInFile(call).length > 0;
    const files = isLocal ? [] : await packages.declaring(call.name, call.file, importPath);
    const declared = files.filter((file) => file !== call.file).flatMap((file) => namedIn(file, call.name));
    linked.set(
      call,
      declared.filter(({ outer, receiver }) => !outer && isMethod === (receiver !== undefined)),
    );
    if (depth > 1)
      for (const helper of calleesOf(call).filter(isHelper)) await linkHelpers(helper.calls, packages, depth - 1);
  }
}

function calleesInFile({ file, name, qualifier, holder }: Call): GoFunction[] {
  const named = namedIn(file, name);
  if (qualifier) return named.filter(({ receiver, node }) => receiver || node.parent?.field === "value");
  for (let scope = holder; scope; scope = scope.outer) {
    const local = named.filter(({ outer }) => outer === scope);
    if (local.length > 0) return local;
  }
  return named.filter(({ outer, receiver }) => !outer && !receiver);
}

function namedIn(file: GoFile, name: string): GoFunction[] {
  let byName = functionsByName.get(file);
  if (!byName) {
    byName = new Map();
    for (const func of file.functions) if (func.name) appendTo(byName, func.name, func);
    functionsByName.set(file, byName);
  }
  return byName.get(name) ?? [];
}
