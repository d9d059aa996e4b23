// How often a mark is firm on a wrong line after its file has shifted. Each failing call of a real test gives a
// message, its verbs filled with a number.
import type { Clue } from "../src/core/gocode/clue";
import { isConfirmed } from "../src/core/gocode/confirm";
import { fitLine } from "../src/core/gocode/fit";
import { type Call, declarationAt, type GoFile } from "../src/core/gocode/goFile";
import { isHelper } from "../src/core/gocode/helpers";
import { stringOf } from "../src/core/gocode/syntax";
import { isTest } from "../src/core/gocode/tests";
import { VERB } from "../src/core/values/printf";
import { parseGo } from "../src/io/workspace/parseGo";
import { evenly, testFiles } from "./goTests";

/** How a mark is drawn, and on which line. */
export type Marker = (file: GoFile, clue: Clue) => { state: string; line: number };

const FILES = process.env.FLAKELENS_BENCH_QUICK ? 15 : 300;
const CALLS_A_FILE = 8;
/** Lines added above the call, or removed. */
const SHIFTS = [-20, -5, -3, -2, -1, 1, 2, 3, 5, 20];
const STATES = ["firm", "likely", "moved", "changed"];
const TESTIFY_SAYS: Record<string, string> = {
  Equal: "Not equal: \nexpected: 1\nactual  : 2",
  NoError: "Received unexpected error:\nEOF",
  True: "Should be true",
  False: "Should be false",
  Nil: "Expected nil, but got: 1",
  Error: "An error is expected but got nil.",
};

function mark(file: GoFile, clue: Clue): ReturnType<Marker> {
  const { verdict, line } = fitLine(file, clue);
  return { line, state: verdict !== "fits" ? verdict : isConfirmed(file, clue) ? "firm" : "likely" };
}

export async function measureShifts(marker: Marker = mark): Promise<void> {
  const rows = new Map<string, string[]>([
    ["unchanged", []],
    ["shifted", []],
    ["shifted, and the call removed", []],
  ]);
  for await (const file of testFiles(FILES)) {
    for (const clue of evenly(file.calls.flatMap(clueOf), CALLS_A_FILE)) {
      for (const shift of [0, ...SHIFTS].filter((by) => clue.line - by > 0)) {
        const { state, line } = marker(file, { ...clue, line: clue.line - shift });
        rows.get(shift === 0 ? "unchanged" : "shifted")?.push(`${state} ${line === clue.line}`);
      }
    }
    for (const call of evenly(
      file.calls.filter((each) => clueOf(each).length > 0),
      1,
    )) {
      const [clue] = clueOf(call) as [Clue];
      const { start, end } = call.node;
      const without = await parseGo(
        file.text.slice(0, start) + file.text.slice(start, end).replace(/.+/g, "") + file.text.slice(end),
      );
      for (const shift of SHIFTS.filter((by) => clue.line - by > 0)) {
        rows
          .get("shifted, and the call removed")
          ?.push(`${marker(without, { ...clue, line: clue.line - shift }).state} false`);
      }
    }
  }
  console.log(`\n| file | marks | ${STATES.map((state) => `${state}: right, wrong line`).join(" | ")} |`);
  console.log(`|${" --- |".repeat(STATES.length + 2)}`);
  for (const [title, marks] of rows) {
    const share = (kind: string): string =>
      `${((100 * marks.filter((each) => each === kind).length) / marks.length).toFixed(1)}%`;
    const cells = STATES.map((state) => `${share(`${state} true`)}, ${share(`${state} false`)}`);
    console.log(`| ${title} | ${marks.length.toLocaleString("en")} | ${cells.join(" | ")} |`);
  }
}

function clueOf(call: Call): Clue[] {
  const { file, line, name, qualifier } = call;
  const test = declarationAt(file, line);
  if (!test || !isTest(test) || test.receiver || isHelper(call.holder)) return [];
  const strings = call.arguments.map((node) => stringOf(file, node));
  const filled = (text: string): string => text.replace(new RegExp(VERB, "g"), (verb) => (verb === "%%" ? "%" : "42"));
  let message: string | undefined;
  if (qualifier === "t" && /^(?:Error|Fatal)f$/.test(name)) message = strings[0] && filled(strings[0]);
  else if (qualifier === "t" && /^(?:Error|Fatal)$/.test(name))
    message = strings.map((text) => text ?? "EOF").join(" ");
  else if (qualifier === "assert" || qualifier === "require") {
    const says = TESTIFY_SAYS[name.replace(/f$/, "")];
    message = says && [says, ...strings.flatMap((text) => (text ? [`Messages: ${filled(text)}`] : []))].join("\n");
  }
  return message ? [{ line, message, test: test.name, throughHelper: qualifier === "t" ? undefined : false }] : [];
}
