// Which tests of one process are running, and whose lines come next.
import type { Line } from "../log/lines";
import { copyOf, skipBlanks } from "../log/text";
import { HEAD } from "./messages";

const MAX_OUTPUT = 12 * 2 ** 20;
const MAX_OPEN_TESTS = 100_000;
/** What a kept line costs beyond its text. */
const LINE_OVERHEAD = 100;
const MAY_BE_FAILURE = /\.go:\d+: ?$|\b(?:got|want|expected|unexpected|fail|err|timed out|race detected)/i;

/** A test's lines, unread until it fails. */
export class Output {
  lines: Line[] = [];
  size = 0;
  /** Whether lines were dropped to bound memory. */
  condensed = false;
  private copied = 0;

  add(line: Line): void {
    this.lines.push(line);
    this.size += line.text.length + LINE_OVERHEAD;
    if (this.size > MAX_OUTPUT) this.condense(MAX_OUTPUT / 4);
  }

  detach(): void {
    for (const line of this.lines.slice(this.copied)) {
      line.text = copyOf(line.text);
      line.styled = undefined;
    }
    this.copied = this.lines.length;
  }

  /** Keeps `room` of the last lines, and as much again of the first messages that may be failures. */
  condense(room: number): void {
    if (this.size <= 2 * room) return;
    let tail = this.lines.length;
    for (let size = 0; tail > 0 && size < room; ) size += (this.lines[--tail]?.text.length ?? 0) + LINE_OVERHEAD;
    const kept: Line[] = [];
    let headAt = -1;
    for (let index = 0, size = 0; index < tail && size < room; index++) {
      const line = this.lines[index] as Line;
      const start = skipBlanks(line.text);
      if (headAt < 0 || (start <= headAt && line.text !== "")) {
        HEAD.lastIndex = start;
        headAt = start > 0 && HEAD.test(line.text) && (line.isError || MAY_BE_FAILURE.test(line.text)) ? start : -1;
      }
      if (headAt < 0) continue;
      kept.push(line);
      size += line.text.length + LINE_OVERHEAD;
    }
    this.lines = kept.concat(this.lines.slice(tail));
    this.size = this.lines.reduce((size, line) => size + line.text.length + LINE_OVERHEAD, 0);
    this.copied = 0;
    this.condensed = true;
  }
}

export class TestRun {
  /** A sequential subtest is `overtaken` once its sibling starts; its result is only printed with its parent's. */
  state: "running" | "paused" | "overtaken" | "passed" | "failed" = "running";
  readonly output = new Output();
  parallel = false;
  parent: TestRun | undefined;
  lastChild: TestRun | undefined;
  /** Where it stopped running, as far as the log shows. */
  endLine = 0;
  resultLine = 0;
  resultIndent = 0;
  /** As printed; `unknown` where a report says that the test never ended. */
  duration = "";
  package: string | undefined;
  hasFailedChild = false;
  childLine = 0;
  detached = false;

  /** `startLine` is 0 where the log has no header for it. */
  constructor(
    public name: string,
    public startLine: number,
  ) {}
}

export function isBelow(name: string, ancestor: string): boolean {
  return name.charCodeAt(ancestor.length) === 47 && name.startsWith(ancestor);
}

export function ancestorsOf(name: string): string[] {
  const parts = name.split("/", 50);
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("/"));
}

export function innermost<T extends { name: string }>(tests: T[]): T[] {
  const parents = new Set(tests.flatMap(({ name }) => ancestorsOf(name)));
  return tests.filter(({ name }) => !parents.has(name));
}

export class Tests {
  owner: TestRun | undefined;
  readonly open = new Map<string, TestRun>();
  /** The last result and those that it is nested in. Messages may still follow them. */
  readonly reported: TestRun[] = [];
  private lastTopLevel: TestRun | undefined;

  start(name: string, logLine: number): void {
    const test = new TestRun(name, logLine);
    for (let slash = name.lastIndexOf("/"); slash > 0 && !test.parent; slash = name.lastIndexOf("/", slash - 1)) {
      test.parent = this.open.get(name.slice(0, Math.min(slash, 2000)));
      slash = Math.min(slash, 2000);
    }
    const sibling = test.parent ? test.parent.lastChild : this.lastTopLevel;
    if (sibling?.state === "running" && !sibling.parallel && !isBelow(name, sibling.name)) {
      sibling.state = "overtaken";
      sibling.endLine = logLine;
    }
    if (test.parent) test.parent.lastChild = test;
    else this.lastTopLevel = test;
    this.open.set(name, test);
    this.owner = test;
  }

  /** Makes `name` the owner. A log that was cut may name a test that it never started. */
  turnTo(name: string): TestRun {
    const test = this.open.get(name) ?? this.reported.findLast((test) => test.name === name) ?? new TestRun(name, 0);
    if (test.resultLine === 0) this.open.set(name, test);
    this.owner = test;
    return test;
  }

  end(name: string, indent: number, logLine: number): TestRun {
    const test = this.open.get(name) ?? new TestRun(name, 0);
    this.open.delete(name);
    test.resultLine = logLine;
    test.resultIndent = indent;
    test.endLine ||= logLine;
    while (this.reported.length > 0 && !isBelow(name, this.reported.at(-1)?.name ?? "")) this.reported.pop();
    this.reported.push(test);
    this.owner = test;
    return test;
  }

  /** Without -v, a parent's later messages follow its child's, less deeply indented. */
  ownMessageAt(indent: number): void {
    const { reported } = this;
    if (reported.length < 2 || this.owner !== reported.at(-1)) return;
    const depth = reported.findLastIndex(({ resultIndent }) => resultIndent < indent);
    if (depth < 0 || reported[0]?.resultIndent === this.owner?.resultIndent) return;
    reported.length = depth + 1;
    this.owner = reported[depth];
  }

  /** The innermost tests that are running now, in the order of their start. */
  running(): TestRun[] {
    const isRunning = (test: TestRun | undefined): boolean =>
      !test || (test.state === "running" && isRunning(test.parent));
    return innermost([...this.open.values()].filter(isRunning));
  }

  /** Bounds what open tests hold, and frees the chunks that it was sliced from. */
  sweep(room: number): void {
    const share = room / Math.max(1, this.open.size);
    const total = [...this.open.values()].reduce((sum, { output }) => sum + output.size, 0);
    for (const test of [...this.open.values()]) {
      if (this.open.size > MAX_OPEN_TESTS && test.state === "overtaken") {
        this.open.delete(test.name);
        continue;
      }
      if (total > room) test.output.condense(share / 4);
      test.output.detach();
      if (test.detached) continue;
      this.open.delete(test.name);
      test.name = copyOf(test.name);
      test.detached = true;
      this.open.set(test.name, test);
    }
  }
}
