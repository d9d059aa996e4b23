// Which tests of one process are running, and whose lines come next.
import type { Line } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { TestMessage } from "../messages/messages";
import { Output } from "./output";

const MAX_OPEN_TESTS = 100_000;
/** How many tests can be known to run at once. */
const MAX_RUNNING = 200;
const MAX_ANCESTORS = 50;

export class TestRun {
  /** A sequential subtest is `overtaken` once its sibling starts; its result is only printed with its parent's. */
  state: "running" | "paused" | "overtaken" | "passed" | "failed" = "running";
  readonly output = new Output();
  /** Its messages that a format has read, where the testing package did not print them. */
  readonly reported: TestMessage[] = [];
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
  return name.charAt(ancestor.length) === "/" && name.startsWith(ancestor);
}

/** The nearest first. A `/` in a subtest's own name makes one that is no test. */
export function ancestorsOf(name: string): string[] {
  const ancestors: string[] = [];
  for (
    let end = name.lastIndexOf("/");
    end > 0 && ancestors.length < MAX_ANCESTORS;
    end = name.lastIndexOf("/", end - 1)
  ) {
    ancestors.push(name.slice(0, end));
  }
  return ancestors;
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
  /** Set by a `=== NAME` line. Text that was made from `-json` has none, so a message's owner is less sure. */
  namesOwners = false;
  /** Whether messages come before their test's result, as with -v from Go 1.14. */
  private streams = false;
  private lastMessage: { line: Line; owner: TestRun } | undefined;
  private lastTopLevel: TestRun | undefined;
  /** The tests that started or resumed last, among which are the running ones. */
  private recent = new Set<TestRun>();

  start(name: string, logLine: number): void {
    const test = new TestRun(name, logLine);
    if (name.includes("/")) for (const ancestor of ancestorsOf(name)) test.parent ??= this.open.get(ancestor);
    const sibling = test.parent ? test.parent.lastChild : this.lastTopLevel;
    if (sibling?.state === "running" && !sibling.parallel && !isBelow(name, sibling.name)) {
      sibling.state = "overtaken";
      sibling.endLine = logLine;
    }
    if (test.parent) test.parent.lastChild = test;
    else this.lastTopLevel = test;
    // A test that is run again may never have ended.
    const earlier = this.open.get(name);
    if (earlier) this.recent.delete(earlier);
    this.open.set(name, test);
    this.owner = test;
    this.noteRunning(test);
  }

  pause(test: TestRun): void {
    test.state = "paused";
    test.parallel = true;
    this.recent.delete(test);
  }

  resume(test: TestRun, logLine: number): void {
    test.state = "running";
    test.startLine = logLine;
    this.noteRunning(test);
  }

  /** Makes `name` the owner. A log that was cut may name a test that it never started. */
  turnTo(name: string): TestRun {
    const test = this.open.get(name) ?? this.reported.findLast((test) => test.name === name) ?? new TestRun(name, 0);
    if (test.resultLine === 0 && !this.open.has(name)) {
      this.open.set(name, test);
      this.noteRunning(test);
    }
    this.owner = test;
    return test;
  }

  end(name: string, indent: number, logLine: number): TestRun {
    const test = this.open.get(name) ?? new TestRun(name, 0);
    this.open.delete(name);
    this.recent.delete(test);
    this.lastMessage = undefined;
    test.resultLine = logLine;
    test.resultIndent = indent;
    test.endLine ||= logLine;
    while (this.reported.length > 0 && !isBelow(name, this.reported.at(-1)?.name ?? "")) this.reported.pop();
    this.reported.push(test);
    this.owner = test;
    return test;
  }

  /** Finds the owner of the message that begins with `line`. `speaker` is the test that the line itself names. */
  beginMessage(line: Line, indent: number, speaker: string | undefined): void {
    const parent = this.owner?.resultLine ? this.owner.parent : undefined;
    if (speaker !== undefined && speaker !== this.owner?.name) this.turnTo(speaker);
    // In text that was made from -json, a parent goes on after its child's result.
    else if (speaker === undefined && parent?.resultLine === 0) this.owner = parent;
    // Where a paste has tabs for its spaces, the count of characters says nothing of depth.
    else if (!line.text.startsWith("\t\t")) this.climbTo(indent);
    this.streams ||= this.owner?.resultLine === 0;
    this.lastMessage = this.owner && { line, owner: this.owner };
  }

  /** testify names the test of the message that is being read. */
  correctOwner(name: string): void {
    const test = this.open.get(name);
    if (!test) return;
    this.giveLastMessage(test);
    this.owner = test;
  }

  /** Without `=== NAME` lines, the message just above a failed test's result is its own if it has no other. */
  claimLastMessage(name: string): void {
    const test = this.open.get(name);
    if (!this.streams || this.namesOwners || !test || test.lastChild || this.lastMessage?.owner !== this.owner) return;
    if (!this.lastMessage?.line.speaker && !test.output.mayHoldFailure()) this.giveLastMessage(test);
  }

  private giveLastMessage(test: TestRun): void {
    const { lastMessage } = this;
    if (lastMessage && lastMessage.owner !== test) lastMessage.owner.output.moveTo(test.output, lastMessage.line);
    this.lastMessage = undefined;
  }

  /** Without -v, a parent's later messages follow its child's, less deeply indented. */
  private climbTo(indent: number): void {
    const { reported } = this;
    if (reported.length < 2 || this.owner !== reported.at(-1)) return;
    const depth = reported.findLastIndex(({ resultIndent }) => resultIndent < indent);
    if (depth < 0 || reported[0]?.resultIndent === this.owner?.resultIndent) return;
    reported.length = depth + 1;
    this.owner = reported[depth];
  }

  /** The innermost tests that are running now, in the order of their start. */
  running(): TestRun[] {
    return innermost([...this.recent].filter(isRunning));
  }

  private noteRunning(test: TestRun): void {
    if (this.recent.add(test).size > 2 * MAX_RUNNING)
      this.recent = new Set([...this.recent].filter(isRunning).slice(-MAX_RUNNING));
  }

  /** Limits the open tests' output to `room` characters, and copies it so that the log's chunks can be freed. */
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

function isRunning(test: TestRun): boolean {
  let level: TestRun | undefined = test;
  while (level?.state === "running") level = level.parent;
  return level === undefined;
}
