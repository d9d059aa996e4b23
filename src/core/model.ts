// What reading a log yields: plain data that survives JSON. Log lines are 1-based, in the file as saved.

export type FailureKind = "assertion" | "race" | "panic" | "timeout" | "leak" | "build" | "log-error" | "task";

/** A place in Go source. `file` is as the log printed it: a base name, or a path of another machine. */
export interface SourceLocation {
  file: string;
  line: number;
}

export interface Frame extends SourceLocation {
  /** As printed, without arguments: `example.com/pool.(*Pool).Free`. */
  func: string;
  logLine: number;
}

/** One `t.Log` or `t.Error` call, or its equivalent in another framework. */
export interface Message {
  /** Without the location, the framework's indentation and testify's row labels. Lines are joined by `\n`. */
  text: string;
  /** Whether this message is a reason for the failure, or was only said along the way. */
  role: "failure" | "context";
  /**
   * Set where `role` is a fact: the log marks it or an assertion library printed it, or the source shows its call.
   * Otherwise the role is guessed from the words, since `t.Log` and `t.Error` print alike.
   */
  known?: "log" | "source";
  /** What the source says of the values in `text`. */
  format?: MessageFormat;
  location?: SourceLocation;
  /** Fuller paths or callers that the library printed, innermost first. */
  trace?: SourceLocation[];
  logLine: number;
  endLogLine: number;
}

/** The format string that printed a message. Its verbs are counted from 0. */
export interface MessageFormat {
  text: string;
  /** The verbs that print two compared values, and the shape of their type. */
  values?: { want: number; got: number; shape?: TypeShape };
  /** The verb that prints a diff, and the side whose lines have the `-`. */
  diff?: { verb: number; minus: "want" | "got" };
}

/** What `%v` leaves out of a value: its fields' names, and which of them are strings. */
export interface TypeShape {
  fields?: (TypeShape & { name: string })[];
  /** Of a list or a map. */
  element?: TypeShape;
  isString?: true;
}

export interface RaceAccess {
  op: "read" | "write";
  /** `goroutine 8`, or `main goroutine`. */
  goroutine: string;
  /** The top frame outside the standard library, where there is one. */
  frame?: Frame;
  stack: Frame[];
  /** Where the goroutine began: the top frame of `originStack` outside the standard library. */
  origin?: Frame;
  originStack: Frame[];
  logLine: number;
}

/** Goroutines with equal stacks. */
export interface GoroutineGroup {
  count: number;
  state: string;
  /** The longest wait among them. */
  waitMinutes?: number;
  stack: Frame[];
  createdBy?: Frame;
  /** The test whose own goroutine this is. */
  test?: string;
  logLine: number;
}

/** One host or item on which an Ansible task failed. */
export interface TaskResult {
  host: string;
  item?: string;
  unreachable: boolean;
  command?: string;
  stderr?: string;
  message?: string;
  logLine: number;
}

export interface Cause {
  /** `conflict`, `deadline`, `port-in-use`, … */
  id: string;
  /** What it means and the usual remedies. */
  advice: string;
}

/** A warning or error that was logged while the failing test ran. Repeats of one event are counted. */
export interface LoggedEvent {
  level: "warning" | "error";
  text: string;
  location?: SourceLocation;
  count: number;
  cause?: string;
  logLine: number;
}

export interface Dump {
  label: string;
  text: string;
  logLine: number;
}

export interface Failure {
  kind: FailureKind;
  /** The line that says what failed. */
  logLine: number;
  /** All of the failure's own lines, both ends included. */
  span: { start: number; end: number };
  test?: string;
  /** Whose name `test` is. Absent for an ordinary Go test. */
  framework?: "ginkgo" | "gocheck" | "ansible";
  /** The Go test that runs a Ginkgo or gocheck suite. */
  hostTest?: string;
  /** The import path. gotestsum prints only the part after the module's path, and `.` for its root. */
  package?: string;
  /** The whole text of the first failing message, panic value, build error or log line. */
  message: string;
  location?: SourceLocation;
  /** Set where neither the log nor the source shows that `message` failed the test, and was not only logged. */
  guessed?: true;
  /** Where `location` is in a helper: the calls that led there, innermost first. */
  callers?: SourceLocation[];
  /** Set on an assertion whose test also failed through a subtest, a race or a crash, or never ended. */
  hasOtherCause?: true;
  /** Everything that the test said, in log order. */
  messages: Message[];
  /** The stack of the goroutine that panicked or hung. */
  stack?: Frame[];
  accesses?: RaceAccess[];
  /** The test's own goroutine first, then those with frames of the user's. */
  goroutines?: GoroutineGroup[];
  taskResults?: TaskResult[];
  cause?: Cause;
  /** Warnings and errors logged while the test ran. */
  before: LoggedEvent[];
  /** One object as a log site dumped it before and after the failure. */
  dumps?: { a: Dump; b: Dump }[];
  /** Text, because its 19 digits exceed a JavaScript number. */
  shuffleSeed?: string;
  /** Set where the process died, so that other tests may not have run. */
  endedRun?: true;
}

export interface TestPass {
  test: string;
  package?: string;
  logLine: number;
}

/** What may have failed a package beside its failed tests. */
export interface OtherExit {
  package?: string;
  /** A test that was still running when the process ended. */
  test?: string;
  /** A line that came after the last test, as from a `TestMain`. */
  printed?: string;
}

export interface Analysis {
  /** In log order. */
  failures: Failure[];
  /** Tests with `hasOtherCause` of whose messages none reads as a failure. The source may yet show that one is. */
  dismissed?: Failure[];
  /** Whether the whole log was read. `notes` says why not. */
  complete: boolean;
  notes: string[];
  lineCount: number;
  /** Whether the log held any test result, passing or failing. */
  sawTests: boolean;
  /** Packages that the log reports as failed. */
  failedPackages: string[];
  /** Packages that the log reports as passed, with tests that ran. */
  passedPackages?: string[];
  /** Set where each run that failed is seen to end, as `go test` or gotestsum ends one. `-json` and JUnit never show it. */
  ended?: true;
  /** Set where a failed test printed so much that some of its messages were not kept. */
  abridged?: true;
  /** Set where a failure was quoted in two places, and it is a guess that they belong together. */
  joined?: true;
  otherExits?: OtherExit[];
  /** Tests that were still running where the log ends: it was cut, or is still growing. */
  unfinishedTests?: string[];
  /** Set where the saved form is hard to read as it is, so that a condensed view is worth offering. */
  encoding?: "json" | "junit" | "ansi";
  /** The first time stamp with a full date that a wrapper gave, as ISO 8601. */
  startedAt?: string;
}
