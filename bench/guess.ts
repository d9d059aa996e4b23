// How often the failing line is guessed right without the source. Each log is made from a real test: one of its
// `t.Error` or `t.Fatal` calls, among the `t.Log` calls around it, with made-up values for the verbs.
import { analyse } from "../src/core/failures/reader";
import { type Call, declarationAt } from "../src/core/gocode/goFile";
import { effectOf, isMethodOfTest } from "../src/core/gocode/reporters";
import { ancestorsOf, type GoNode, stringOf, textOf } from "../src/core/gocode/syntax";
import { VERB } from "../src/core/values/printf";
import { evenly, testFiles } from "./goTests";

export interface MadeLog {
  text: string;
  line: number;
}

const FILES = process.env.FLAKELENS_BENCH_QUICK ? 15 : 400;
const LOGS_A_FILE = 6;
const ERRORS = [
  "context deadline exceeded",
  "EOF",
  "dial tcp 127.0.0.1:80: connect: connection refused",
  "key not found",
  "exit status 1",
];

export async function measureGuesses(): Promise<void> {
  const logs = await madeLogs();
  const share = (isRight: (log: MadeLog) => boolean): string =>
    `${((100 * logs.filter(isRight).length) / logs.length).toFixed(1)}%`;
  const guessed = share(({ text, line }) => analyse(text).failures[0]?.location?.line === line);
  const last = share(
    ({ text, line }) => text.trimEnd().split("\n    a_test.go:").at(-1)?.startsWith(`${line}:`) ?? false,
  );
  console.log("\n| logs with several messages | the guess is right | the last message is right |\n| --- | --- | --- |");
  console.log(`| ${logs.length.toLocaleString("en")} | ${guessed} | ${last} |`);
}

export async function madeLogs(): Promise<MadeLog[]> {
  const logs: MadeLog[] = [];
  for await (const file of testFiles(FILES, "t.Log")) {
    const calls = file.calls.filter((call) => isMethodOfTest(call) && /^(?:Log|Error|Fatal)f?$/.test(call.name));
    logs.push(
      ...evenly(
        calls.flatMap((call) => (effectOf(call) === "fails" ? logOf(call, calls) : [])),
        LOGS_A_FILE,
      ),
    );
  }
  return logs;
}

/** A log in a branch that the failure is not in is printed or not by its line's number. */
function logOf(failing: Call, calls: Call[]): MadeLog[] {
  const test = declarationAt(failing.file, failing.line);
  const around = new Set(ancestorsOf(failing.node));
  const isApart = (node: GoNode, type: RegExp): boolean =>
    [...ancestorsOf(node)].some((outer) => !around.has(outer) && type.test(outer.type));
  const printed = calls.filter((call) => {
    if (call === failing) return true;
    if (effectOf(call) !== "logs" || declarationAt(call.file, call.line) !== test) return false;
    const runsLast = isApart(call.node, /^defer_statement$/);
    if (call.line > failing.line && failing.name.startsWith("Fatal") && !runsLast) return false;
    return !isApart(call.node, /^if_statement$|_case$|^func_literal$/) || (call.line + failing.line) % 3 === 0;
  });
  const inOrder = printed.toSorted(
    (a, b) => Number(isApart(a.node, /^defer_statement$/)) - Number(isApart(b.node, /^defer_statement$/)),
  );
  const messages = inOrder.map(
    (call) => `    a_test.go:${call.line}: ${messageOf(call).trimEnd().replaceAll("\n", "\n        ")}\n`,
  );
  return messages.length > 1 ? [{ text: `--- FAIL: TestA (0.00s)\n${messages.join("")}`, line: failing.line }] : [];
}

function messageOf({ file, name, line, arguments: nodes }: Call): string {
  const values = nodes.map((node, at) => {
    const value = /err/i.test(textOf(file, node))
      ? ERRORS[line % ERRORS.length]
      : (line + at) % 2
        ? "node-1"
        : String(at + 2);
    return stringOf(file, node) ?? value;
  });
  if (!name.endsWith("f")) return values.join(" ");
  const format = values.shift() ?? "";
  return format.replace(new RegExp(VERB, "g"), (verb) =>
    verb === "%%"
      ? "%"
      : verb.endsWith("d")
        ? String(values.splice(0, 1).length + values.length)
        : (values.shift() ?? ""),
  );
}
