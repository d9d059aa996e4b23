//   	Error Trace:	/src/pool/pool_test.go:12
//   	Error:      	Not equal:
//   	            	expected: 1
//   	Test:       	TestFree
//   	Messages:   	after a restart
import { baseName, dedent, indentOf, isBlank, widthOf } from "../../log/text";
import type { SourceLocation } from "../../model";

/** Before 2015 the first row was `Location`. */
export const TESTIFY_ROW = /^(Error Trace|Location|Error|Test|Messages):(?:[ \t]|$)/;
/** A paste may start at the second row, which its padding or testify's own words tell from any other `Error:`. */
const FIRST_ROW =
  /^(?:Error Trace:|Location:\s+\S+\.go:\d+|Error:(?: {6}\s|\t\t|\s+(?:Not equal:|Received unexpected error|Condition never satisfied|Should be (?:true|false))))/;
/** Markdown shows unfenced rows as one line. */
const JOINED_ROWS = /^\s*Error Trace:.{0,2000}?\.\w{1,2}:\d+\s+Error:\s/;
const JOINT =
  /(?<=\.(?:go|s):\d+)\s+(?=Error:\s|\S+\.(?:go|s):\d+\s)|\s(?=(?:Test:\s+Test|Messages:\s|expected: |actual +: |Diff: ))/;

export function opensTestifyRows(text: string): boolean {
  return FIRST_ROW.test(text.trimStart());
}

/** The line of the assertion, given the one that the testing package printed. */
export function placeOfAssertion(
  printed: SourceLocation | undefined,
  trace: SourceLocation[],
): SourceLocation | undefined {
  if (!printed || /^(?:assertions?|require)(?:_\w+)?\.go$/.test(baseName(printed.file))) return trace[0] ?? printed;
  // EventuallyWithT runs its function in a goroutine, and reports what failed there on its own line.
  const isPassedOn = trace.at(-1)?.file.endsWith(".s") && !trace.some(({ line }) => line === printed.line);
  return (isPassedOn && trace.find(({ file }) => file.endsWith("_test.go"))) || printed;
}

/** The rows of a testify failure; undefined for any other message. */
export function readTestifyRows(
  printed: string[],
): { text: string; trace: SourceLocation[]; test?: string } | undefined {
  const [first = "", ...rest] = printed.slice(printed.findIndex((line) => !isBlank(line)));
  if (!opensTestifyRows(first)) return undefined;
  const lines = [...(JOINED_ROWS.test(first) ? first.split(JOINT) : [first]), ...rest];

  const rows = new Map<string, string[]>();
  let row: string[] = [];
  let valueColumn = 0;
  let labelColumn = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    const text = line.trimStart();
    const label = TESTIFY_ROW.exec(text)?.[1];
    if (label && !rows.has(label) && indentOf(line) <= labelColumn) {
      const value = text.slice(label.length + 1).trimStart();
      row = [value];
      rows.set(label, row);
      if (label === "Error") labelColumn = indentOf(line);
      if (value !== "") valueColumn = widthOf(line, line.length - value.length);
    } else row.push(dedent(line, valueColumn));
  }

  const textOf = (label: string): string => (rows.get(label) ?? []).join("\n").replace(/^\n+/, "").trimEnd();
  const trace = (rows.get("Error Trace") ?? rows.get("Location") ?? []).flatMap((text) => {
    const [, file, line] = /^(.{1,1000}\.\w{1,2}):(\d+)$/.exec(text.trim()) ?? [];
    return file ? [{ file, line: Number(line) }] : [];
  });
  const remark = textOf("Messages");
  const text = [textOf("Error"), remark && `Messages: ${remark}`].filter(Boolean).join("\n");
  return { text, trace, test: /[^\s`]+/.exec(rows.get("Test")?.[0] ?? "")?.[0] };
}
