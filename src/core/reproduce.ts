// From a failure in a log to the arguments that run its test again. A log is untrusted, so a name from it only ever
// follows `=` inside one argument, and a package must look like an import path.
import type { Failure } from "./model";

type Named = Pick<Failure, "test" | "framework" | "hostTest" | "package" | "shuffleSeed">;

export interface LoopArguments {
  /** Absent where the log names no package, or nothing that could be one. */
  package?: string;
  /** `--run` and its pattern. */
  options: string[];
  /** What follows `--`. */
  goTestFlags: string[];
}

const IMPORT_PATH = /^[\p{L}\p{N}_][\p{L}\p{N}_.~+/-]*$/u;
const NOT_A_PACKAGE = new Set(["command-line-arguments", "all", "std", "cmd", "tool", "work", "main"]);
const GO_TEST_NAME = /^(?:Test|Example|Fuzz)[\p{L}\p{N}_]*(?:\/|$)/u;
const CONTROL = /\p{Cc}/u;

/** The `-run` pattern for one Go test or subtest, or for the test that hosts a Ginkgo or gocheck suite. */
export function runPatternOf(subject: Named | string): string | undefined {
  const name = typeof subject === "string" ? subject : subject.framework ? subject.hostTest : subject.test;
  if (!name || !GO_TEST_NAME.test(name) || CONTROL.test(name)) return undefined;
  // `go test` splits the pattern at each slash, and matches each piece unanchored.
  return name
    .split("/")
    .map((piece) => `^${quoteRegExp(piece)}$`)
    .join("/");
}

/** The test function in which the failure came. Empty where the log does not say. */
export function topLevelTestOf({ test, hostTest }: Named): string {
  return (hostTest ?? test)?.split("/")[0] ?? "";
}

/** The name of a flag of `go test`, however it is spelt: `run` for `--test.run=X`. */
export function flagNameOf(word: string): string {
  return word.replace(/^--?(?:test\.)?([^=]*).*/s, "$1");
}

/** How to loop the failure's test. Undefined where there is nothing to loop: a build error, an Ansible task. */
export function loopArgumentsOf(failure: Named & Partial<Pick<Failure, "kind">>): LoopArguments | undefined {
  if (failure.kind === "build" || failure.kind === "task" || failure.framework === "ansible") return undefined;
  const pattern = runPatternOf(failure);
  const goTestFlags = focusFlagsOf(failure);
  const importPath = packageOf(failure);
  if (!pattern && goTestFlags.length === 0 && !importPath) return undefined;
  if (failure.shuffleSeed && /^-?\d{1,19}$/.test(failure.shuffleSeed)) {
    goTestFlags.push(`-shuffle=${failure.shuffleSeed}`);
  }
  return { package: importPath, options: pattern ? [`--run=${pattern}`] : [], goTestFlags };
}

/** A command for a POSIX shell or PowerShell. Where the log names no package, it is to be run in the test's directory. */
export function reproduceCommandOf(failure: Named & Partial<Pick<Failure, "kind">>): string | undefined {
  const loop = loopArgumentsOf(failure);
  if (!loop) return undefined;
  const pattern = runPatternOf(failure);
  return shellCommand([
    "flakelens",
    "loop",
    loop.package ?? ".",
    ...(pattern ? ["--run", pattern] : []),
    ...(loop.goTestFlags.length > 0 ? ["--", ...loop.goTestFlags] : []),
  ]);
}

/** Words as one line for a POSIX shell. PowerShell reads it alike, unless a word holds a quote. */
export function shellCommand(words: string[]): string {
  // Unquoted, PowerShell cuts a flag in two at a dot, makes a list at a comma, and expands a leading @.
  const isBare = (word: string): boolean => /^[\w@%+=:./-]+$/.test(word) && !/^@|^-.*[.:]/.test(word);
  return words.map((word) => (isBare(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Whether `text` names one package, and cannot be taken for a flag or a pattern. */
export function isImportPath(text: string): boolean {
  return IMPORT_PATH.test(text) && !text.includes("..") && !NOT_A_PACKAGE.has(text);
}

function packageOf({ package: printed }: Named): string | undefined {
  return printed && isImportPath(printed) ? printed : undefined;
}

function focusFlagsOf({ test, framework }: Named): string[] {
  if (!test || CONTROL.test(test)) return [];
  if (framework === "gocheck") return [`-check.f=^${quoteRegExp(test)}$`];
  if (framework !== "ginkgo") return [];
  // A suite's own node, such as [BeforeSuite], is no spec: a focus on it would run nothing.
  if (/^\[?(?:Synchronized|Report)?(?:Before|After)Suite\]?/.test(test)) return [];
  // Ginkgo prints a spec's labels after its text, as `[Serial]`, and matches the text alone. A log cannot always tell
  // labels from a text that ends in brackets, so the focus takes any brackets there, or none.
  const text = test.replace(/(?<=\S) +\[[^[\]]*\]$/, "");
  // It matches against the suite's description followed by the text, so the start cannot be anchored.
  return [`-ginkgo.focus=${quoteRegExp(text)}( \\[.*\\])? *$`];
}

/** For Go's regexps. Quotes are spelt in hexadecimal, since no two shells agree on how to pass them on. */
export function quoteRegExp(text: string): string {
  return text
    .replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")
    .replace(/['"\u2018-\u201b]/g, (quote) => `\\x{${quote.charCodeAt(0).toString(16)}}`);
}
