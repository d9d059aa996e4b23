// Prints a failure again in its tool's format, without CI prefixes or other tests' output, so that Flakelens can read
// it back from an issue.

import { baseName } from "../log/text";
import type { Failure, Frame, GoroutineGroup, Message, RaceAccess } from "../model";

const MAX_FRAMES = 14;
const MAX_GROUPS = 5;
const MAX_MESSAGES = 5;
const RACE_RULE = "=".repeat(18);

/** `everyMessage` adds what the test said along the way. */
export function excerptOf(failure: Failure, { everyMessage = false } = {}): string {
  const { kind, test, framework, message, messages } = failure;
  const said = everyMessage ? messages : messages.filter(({ role }) => role === "failure").slice(0, MAX_MESSAGES);
  const result = test ? [`--- FAIL: ${test}`, ...said.flatMap(messageLines)] : [];
  const packageLine = failure.package ? [`FAIL\t${failure.package}`] : [];
  const bodies: Record<Failure["kind"], () => string[]> = {
    assertion: () => [
      ...(framework === "ginkgo" ? specLines(failure) : framework ? checkLines(failure) : result),
      ...packageLine,
    ],
    race: () => [
      RACE_RULE,
      "WARNING: DATA RACE",
      ...raceLines(failure.accesses ?? []),
      RACE_RULE,
      ...(framework ? [] : result),
      ...packageLine,
    ],
    panic: () => [...(framework ? [] : result), ...panicLines(failure), ...packageLine],
    timeout: () => [...timeoutLines(failure), ...packageLine],
    leak: () => [...leakLines(failure), ...packageLine],
    build: () => [
      `# ${failure.package ?? ""}`,
      buildLine(failure),
      ...packageLine.map((line) => `${line} [build failed]`),
    ],
    "log-error": () => [`E0101 00:00:00.000000       0 ${placeOf(failure)}] ${message}`],
    task: () => taskLines(failure),
  };
  return bodies[kind]().join("\n");
}

function placeOf({ location }: Pick<Message, "location">): string {
  return location ? `${baseName(location.file)}:${location.line}` : "???:1";
}

function messageLines(message: Message): string[] {
  const [first, ...rest] = message.text.split("\n");
  return [`    ${placeOf(message)}: ${first}`, ...rest.map((line) => `        ${line}`)];
}

function specLines({ test, message, location }: Failure): string[] {
  const place = `${location?.file}:${location?.line}`;
  const text = `[FAILED] ${message}`.split("\n").map((line) => `  ${line}`);
  return ["• [FAILED]", `[It] ${test}`, place, "", ...text, `  In [It] at: ${place}`, "-".repeat(30)];
}

function checkLines(failure: Failure): string[] {
  return [
    "-".repeat(70),
    `FAIL: ${placeOf(failure)}: ${failure.test}`,
    "",
    `${placeOf(failure)}:`,
    failure.message,
    "",
  ];
}

function raceLines(accesses: RaceAccess[]): string[] {
  const frames = (stack: Frame[]): string[] =>
    stack.slice(0, MAX_FRAMES).flatMap(({ func, file, line }) => [`  ${func}()`, `      ${file}:${line}`]);
  const headed = accesses.flatMap(({ op, goroutine, stack }, at) => [
    `${at > 0 ? `Previous ${op}` : op === "read" ? "Read" : "Write"} by ${goroutine}:`,
    ...(stack.length > 0 ? frames(stack) : ["  [failed to restore the stack]"]),
    "",
  ]);
  const origins = accesses
    .filter(({ originStack }) => originStack.length > 0)
    .flatMap(({ goroutine, originStack }) => [
      `G${goroutine.slice(1)} (running) created at:`,
      ...frames(originStack),
      "",
    ]);
  return [...headed, ...origins].slice(0, -1);
}

function panicLines({ message, stack = [] }: Failure): string[] {
  const header = /^(?:panic|fatal error): /.test(message) ? message : `panic: ${message}`;
  return [header, "", ...goroutineLines({ state: "running", stack }, 0)];
}

function timeoutLines({ message, test, goroutines = [] }: Failure): string[] {
  const running = test
    ? ["\trunning tests:", `\t\t${test} (${/\d\S*$/.exec(message.slice(0, 200))?.[0] ?? "0s"})`]
    : [];
  const stacks = goroutines.slice(0, MAX_GROUPS).flatMap(goroutineLines);
  return [`panic: ${message.replace(/^panic: /, "")}`, ...running, "", ...stacks];
}

function leakLines({ test, goroutines = [], ...failure }: Failure): string[] {
  const listed = goroutines.slice(0, MAX_GROUPS * 2).flatMap((group, at) => {
    const top = `${at === 0 ? "[" : " "}Goroutine ${at + 1} in state ${group.state}, with ${group.stack[0]?.func}`;
    return [`${top} on top of the stack:`, ...goroutineLines(group, at).slice(1, -1)];
  });
  const report = ["found unexpected goroutines:", ...listed, "]"].join("\n");
  if (!test) return [`goleak: Errors on successful test run: ${report}`];
  const [first, ...rest] = report.split("\n");
  return [`--- FAIL: ${test}`, `    ${placeOf(failure)}: ${first}`, ...rest.map((line) => `        ${line}`)];
}

function goroutineLines(group: Pick<GoroutineGroup, "state" | "stack" | "createdBy">, at: number): string[] {
  const { state, stack, createdBy } = group;
  const frames = stack
    .slice(0, MAX_FRAMES * 2)
    .flatMap(({ func, file, line }) => [`${func}(...)`, `\t${file}:${line}`]);
  const origin = createdBy ? [`created by ${createdBy.func}`, `\t${createdBy.file}:${createdBy.line}`] : [];
  return stack.length > 0 ? [`goroutine ${at + 1} [${state}]:`, ...frames, ...origin, ""] : [];
}

function buildLine({ location, message }: Failure): string {
  return location && !message.startsWith(location.file) ? `${location.file}:${location.line}: ${message}` : message;
}

function taskLines({ test, message, taskResults = [] }: Failure): string[] {
  const results = taskResults.slice(0, MAX_GROUPS).map(({ host, unreachable, command, stderr, message: msg }) => {
    const result = JSON.stringify({ cmd: command, msg, stderr });
    return `fatal: [${host}]: ${unreachable ? "UNREACHABLE" : "FAILED"}! => ${result}`;
  });
  return [`TASK [${test}] ***`, ...(results.length > 0 ? results : [message])];
}
