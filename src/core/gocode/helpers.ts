// Which functions are test helpers, and which functions a call may run. Go reports a helper at its caller's line.
import type { Call, GoFile, GoFunction } from "./goFile";

const MARKS_HELPER = /^(?:Helper|GinkgoHelper|\w*WithOffset)$/;

export function isHelper(func: GoFunction | undefined): boolean {
  // A test has no caller to be reported in its place.
  const isTest = !func?.outer && func?.name?.startsWith("Test");
  return !isTest && (func?.calls.some(({ name }) => MARKS_HELPER.test(name)) ?? false);
}

/** The functions of this file that a call may run. Types are not known, so a method is any of its name. */
export function calleesOf(file: GoFile, call: Call): GoFunction[] {
  const named = file.functions.filter(({ name }) => name === call.name);
  if (call.qualifier) return named.filter(({ outer }) => !outer);
  for (let scope = call.holder; scope; scope = scope.outer) {
    const local = named.filter(({ outer }) => outer === scope);
    if (local.length > 0) return local;
  }
  return named.filter(({ outer, receiver }) => !outer && !receiver);
}

/** The function literals among a call's arguments that are helpers. */
export function helpersPassedTo(file: GoFile, call: Call): GoFunction[] {
  return file.functions.filter((func) => call.arguments.includes(func.node) && isHelper(func));
}
