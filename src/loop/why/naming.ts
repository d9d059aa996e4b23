// Says a step in the user's own code: it climbs out of locks, accessors, test helpers and libraries.
import type { SourceLocation } from "../../core/model";
import { shortFunction } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import type { Binary } from "../build/model";
import type { Operation, Site, StackFrame, Trace, TraceEvent } from "../choices/model";
import type { Step } from "./steps";

export interface Named extends SourceLocation {
  text: string;
}

export interface Code extends Pick<Binary, "sites" | "module" | "directory"> {
  /** The lines of a source file, trimmed. */
  linesOf(file: string): string[];
}

const LONGEST_TEXT = 48;
/** They guard a function's work, so the call says more than they do. */
const GUARDS: Operation[] = ["lock", "unlock", "atomic", "once"];

/** The event that says what a step does. A select or a loop over a channel has acted only once its body begins. */
export function actingEvent({ event, next }: Step): TraceEvent {
  const { position, operation } = next?.event.site ?? {};
  const entersBody = position === "inside" && (operation === "select" || operation === "range");
  const endsStatement = (position === "after" || position === "within") && !isAhead(event.site);
  return next && (entersBody || (endsStatement && event.site.position !== "within")) ? next.event : event;
}

export function nameStep(step: Step, trace: Trace, code: Code): Named {
  const event = actingEvent(step);
  const { site } = event;
  if (event === step.event && !isAhead(site)) return codeAfter(step, code);
  // A bare `for` does nothing itself.
  if (statementOf(site) === "for")
    return codeAfter({ ...step, event: { ...event, site: { ...site, position: "inside" } } }, code);
  if (site.statement.startsWith("default")) return missedCase(step.event.site, site, code);

  const frames = framesOf(event, trace);
  const isOwn = (frame: StackFrame | undefined): boolean => frame !== undefined && isInModule(frame.file, code);
  const ownFrom = (start: number): number => frames.findIndex((frame, at) => at >= start && isOwn(frame));
  let level = Math.max(0, ownFrom(0));
  if (level === 0 && GUARDS.includes(site.operation) && isOwn(frames[1]) && opensItsCall(event, trace)) level = 1;
  while (isTestHelper(frames[level], code) && ownFrom(level + 1) > 0) level = ownFrom(level + 1);

  const frame = frames[level];
  if (level === 0 || !frame) return { file: site.file, line: site.line, text: partOf(step, site) };
  return { file: frame.file, line: frame.line, text: callAt(frame, frames.slice(0, level), code) };
}

/** The function that a goroutine runs, without its package. */
export function nameGoroutine(id: number, { goroutines }: Trace): string {
  const func = goroutines.get(id)?.func;
  // Goroutine 1 is first seen in `init`, and later runs TestMain.
  if (id === 1 && !goroutines.get(id)?.isTest) return "main";
  return func ? shortFunction(func).replace(/^[^.]*\./, "") : `goroutine ${id}`;
}

/** Without the frames that are no one's source. */
export function framesOf({ stack }: TraceEvent, { stacks }: Trace): StackFrame[] {
  return (stacks.get(stack ?? 0) ?? []).filter(
    ({ func, file }) =>
      !/^(?:runtime|testing)\.|\/flakelenshook\.|\.(?:go|defer)wrap\d+$|-fm$/.test(func) &&
      /\.go$/.test(file) &&
      !file.endsWith("_testmain.go"),
  );
}

/** Without the brace or the colon that opens its body. */
export function statementOf({ statement }: Site): string {
  return statement.replace(/\s*[{:]$/, "");
}

/** A statement with a window inside it is several steps: `n.Load()`, and then `n.Store`. */
function partOf({ event, next }: Step, site: Site): string {
  const following = next?.event.site;
  if (following?.position === "within" && following.line === site.line && following.expression)
    return briefly(following.expression);
  const whole = briefly(site.statement);
  return event.site.position === "within" ? (/^[\w.]+(?=\()/.exec(whole)?.[0] ?? whole) : whole;
}

/** A statement's call or operation: `s.record` for `if err := s.record(pod); err != nil {`. */
function briefly(statement: string): string {
  const whole = statement.replace(/\s*[{:]$/, "").replace(/^(?:if|for|return|switch|case|defer) /, "");
  const clause = whole.split("; ").find((part) => /\w\(|<-/.test(part)) ?? whole;
  const operation = clause.replace(/^[\w, ]+ :?= (?=.*(?:\w\(|<-))/, "");
  // What a built-in works on, or what a method takes from another call, says more than its name.
  const callee = /^!?([\w.]+\.\w+)\([^()]*\)(?: [!=<>]=? .*)?$/.exec(operation)?.[1];
  return oneLine(callee && !callee.startsWith("atomic.") ? callee : operation, LONGEST_TEXT);
}

/** Whether the site's own statement is still to run, wholly or in part. */
function isAhead({ position }: Site): boolean {
  return position !== "after" && position !== "inside";
}

/** Statements that neither call nor synchronise have no sites, so the step is named by the first line that follows. */
function codeAfter({ event: { site } }: Step, { linesOf }: Code): Named {
  const { file, line, statement, position } = site;
  const lines = linesOf(file);
  const isOneLine = position === "inside" || (lines[line - 1]?.includes(statement) ?? false);
  const next = lines.findIndex((text, at) => at >= line && text !== "" && !text.startsWith("//"));
  const text = lines[next];
  if (isOneLine && text && !/^(?:[})]|case |default:)/.test(text)) return { file, line: next + 1, text: briefly(text) };
  return { file, line, text: briefly(statement) };
}

/** A select that took its `default` is named by the case that it missed, where it has only one. */
function missedCase(select: Site, taken: Site, { sites }: Code): Named {
  const cases = sites.filter(
    ({ file, line, position, statement }) =>
      file === taken.file &&
      line >= select.line &&
      line < taken.line &&
      position === "inside" &&
      statement.startsWith("case "),
  );
  const { file, line, statement } = cases.length === 1 && cases[0] ? cases[0] : select;
  return { file, line, text: briefly(statement) };
}

/** Whether its function has synchronised in no other way since it was called. If it has, the window is inside it. */
function opensItsCall(event: TraceEvent, trace: Trace): boolean {
  const callersOf = (each: TraceEvent): string => JSON.stringify(framesOf(each, trace).slice(1));
  const callers = callersOf(event);
  let line = event.site.line;
  for (let at = trace.events.indexOf(event) - 1; at >= 0; at--) {
    const earlier = trace.events[at];
    if (earlier?.goroutine !== event.goroutine) continue;
    const { site } = earlier;
    if (framesOf(earlier, trace).length > framesOf(event, trace).length) continue;
    if (site.func !== event.site.func || site.line > line || callersOf(earlier) !== callers) return true;
    const isOwnLock = event.site.operation === "unlock" && site.operation !== "atomic";
    if (site.line < event.site.line && GUARDS.includes(site.operation) && !isOwnLock) return false;
    line = site.line;
  }
  return true;
}

function isInModule(file: string, { module }: Code): boolean {
  const [path, root] = [slashed(file), slashed(module.root)];
  return path.startsWith(`${root}/`) && !path.startsWith(`${root}/vendor/`);
}

/** Code for tests in another package, such as a loop that polls. */
function isTestHelper(frame: StackFrame | undefined, { sites, directory }: Code): boolean {
  if (!frame || slashed(frame.file).replace(/\/[^/]*$/, "") === slashed(directory)) return false;
  return sites.some(({ file, inTest }) => inTest && slashed(file) === slashed(frame.file));
}

/** The call on a caller's line, as it is written there: `s.record`. `callees` are innermost first. */
function callAt({ file, line }: StackFrame, callees: StackFrame[], { linesOf }: Code): string {
  const text = linesOf(file)[line - 1] ?? "";
  const selectors = text.match(/[\p{L}\p{N}_]+(?:(?:\[\w*\]|\(\))?\.[\p{L}\p{N}_]+)*/gu) ?? [];
  for (const { func } of callees) {
    const name = func
      .replace(/\[.*\]/, "")
      .split(".")
      .at(-1);
    const written = selectors.find((selector) => selector === name || selector.endsWith(`.${name}`));
    if (written) return oneLine(written, LONGEST_TEXT);
  }
  return text ? briefly(text) : shortFunction(callees.at(-1)?.func ?? "");
}

/** Go's stacks use `/` on Windows too. */
function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}
