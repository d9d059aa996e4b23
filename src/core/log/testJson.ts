// `go test -json` back to the text that each package printed.
//
//   {"Time":"…","Action":"output","Package":"example.com/pool","Test":"TestFree","Output":"--- FAIL: TestFree (0.00s)\n"}
import { type Line, lineOf, MAX_LINE_LENGTH } from "./lines";

interface TestEvent {
  Time?: string;
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  OutputType?: string;
  FailedBuild?: string;
}

export interface EventSink {
  /** `pkg` is absent for the compiler's output, and empty where the events name no package. */
  output(line: Line, pkg: string | undefined): void;
  endPackage(pkg: string): void;
  /** `pkg` was not tested because `culprit` did not build. */
  blameBuild(pkg: string, culprit: string): void;
}

interface PackageState {
  /** Long lines come in pieces, and tests interleave. */
  partial: Map<string, Line>;
  /** Tests whose result line has been printed, and whose closing event has not come. */
  reported: Set<string>;
  ended: boolean;
}

const EVENT_START = /[ \t]{0,4}\{ ?"(?:Time|Action|ImportPath|Package|Test|Elapsed|Output)": ?["\d]/y;
const RESULT = /--- (?:FAIL|PASS|SKIP|BENCH): (\S+)/;
const FRAME = /^(?:(?:--- FAIL:|=== RUN {2}) (\S+)|FAIL$)/;
const PACKAGE_LINE = /^(?:FAIL|ok {2}|\? {3})\t/;
const TEXT_FIELDS = ["Time", "Package", "Test", "Output", "OutputType", "FailedBuild"] as const;

export function startsAsEvent(text: string): boolean {
  EVENT_START.lastIndex = 0;
  return EVENT_START.test(text);
}

export class TestEvents {
  seen = false;
  startedAt: string | undefined;
  private readonly packages = new Map<string, PackageState>();

  constructor(private readonly sink: EventSink) {}

  /** Whether `text` was an event. */
  read(text: string, logLine: number): boolean {
    const event = startsAsEvent(text) ? parseEvent(text) : undefined;
    if (!event) return false;
    this.seen = true;
    if (this.startedAt === undefined && event.Time && Date.parse(event.Time)) {
      this.startedAt = new Date(event.Time).toISOString();
    }
    const { Action: action, Package: pkg = "" } = event;
    if (action === "build-output") {
      for (const part of (event.Output ?? "").replace(/\n$/, "").split("\n")) {
        this.sink.output(lineOf(part, logLine), undefined);
      }
    } else if (action === "output") this.output(event, pkg, logLine);
    else if (action === "pass" || action === "fail" || action === "skip") this.close(event, pkg, logLine);
    return true;
  }

  finish(): void {
    for (const [pkg, state] of this.packages) this.flush(pkg, state);
  }

  private stateOf(pkg: string): PackageState {
    let state = this.packages.get(pkg);
    if (!state) {
      state = { partial: new Map(), reported: new Set(), ended: false };
      this.packages.set(pkg, state);
    }
    return state;
  }

  private output({ Output: text = "", Test: test = "", OutputType: type }: TestEvent, pkg: string, at: number): void {
    const state = this.stateOf(pkg);
    // A header may follow output that had no newline, under another test's name.
    if (state.partial.size > 0 && (text.startsWith("--- ") || text.startsWith("=== "))) this.flush(pkg, state);
    for (let start = 0; start < text.length; ) {
      const end = text.indexOf("\n", start);
      const held = state.partial.size > 0 ? state.partial.get(test) : undefined;
      const line = held ?? lineOf("", at);
      if (line.text.length < MAX_LINE_LENGTH) line.text += text.slice(start, end < 0 ? text.length : end);
      line.speaker = test || undefined;
      line.isError ||= type === "error" || type === "error-continue";
      if (end < 0) {
        state.partial.set(test, line);
        return;
      }
      if (held) state.partial.delete(test);
      this.emit(line, pkg, state);
      start = end + 1;
    }
  }

  private emit(line: Line, pkg: string, state: PackageState): void {
    if (line.text.endsWith("\r")) line.text = line.text.slice(0, -1);
    const reported = line.text.includes("--- ") ? RESULT.exec(line.text)?.[1] : undefined;
    const named = line.speaker === undefined ? null : FRAME.exec(line.text);
    if (named && named[1] !== line.speaker) line.framing = "quoted";
    else if (reported) state.reported.add(reported);
    if (line.speaker === undefined || line.text.startsWith("FAIL\t")) state.ended ||= PACKAGE_LINE.test(line.text);
    this.sink.output(line, pkg);
  }

  private flush(pkg: string, state: PackageState): void {
    for (const line of state.partial.values()) this.emit(line, pkg, state);
    state.partial.clear();
  }

  /** Filters and crashes leave closing events without their text, which is then made up for. */
  private close({ Action: action, Test: test, FailedBuild: culprit }: TestEvent, pkg: string, at: number): void {
    const state = this.stateOf(pkg);
    const say = (text: string): void => this.sink.output(lineOf(text, at), pkg);
    if (test) {
      if (!state.reported.delete(test) && !state.ended) {
        this.flush(pkg, state);
        if (!state.reported.delete(test)) say(`--- ${action.toUpperCase()}: ${test} (0.00s)`);
      }
      return;
    }
    this.flush(pkg, state);
    if (culprit) this.sink.blameBuild(pkg, culprit);
    if (!state.ended && pkg !== "") {
      if (action === "fail") say(culprit ? `FAIL\t${pkg} [build failed]` : `FAIL\t${pkg}\t0.000s`);
      if (action === "pass") say(`ok  \t${pkg}\t0.000s`);
    }
    this.packages.delete(pkg);
    this.sink.endPackage(pkg);
  }
}

export function parseEvent(text: string): TestEvent | undefined {
  try {
    const event = JSON.parse(text);
    // People filter events down to their text, with jq.
    if (typeof event.Output === "string") event.Action ??= "output";
    if (typeof event.Action !== "string") return undefined;
    return TEXT_FIELDS.every((field) => typeof (event[field] ?? "") === "string" && event[field] !== null)
      ? event
      : undefined;
  } catch {
    return undefined;
  }
}
