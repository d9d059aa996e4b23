//   	Error Trace:	/src/pool/pool_test.go:12
//   	Error:      	Not equal:
//   	            	expected: 1
//   	Test:       	TestFree
//   	Messages:   	after a restart
import { dedent, indentOf, isBlank, widthOf } from "../../log/text";
import type { SourceLocation } from "../../model";

/** Before 2015 the first row was `Location`. */
export const TESTIFY_ROW = /^(Error Trace|Location|Error|Test|Messages):(?:[ \t]|$)/;
/** A paste may start at the second row, which the padding after its label tells from any other `Error:`. */
const FIRST_ROW = /^(?:Error Trace:|Location:\s+\S+\.go:\d+|Error: {6}\s|Error:\t\t)/;

export function opensTestifyRows(text: string): boolean {
  return FIRST_ROW.test(text.trimStart());
}

/** The rows of a testify failure; undefined for any other message. */
export function readTestifyRows(lines: string[]): { text: string; trace: SourceLocation[]; test?: string } | undefined {
  const start = lines.findIndex((line) => !isBlank(line));
  if (!opensTestifyRows(lines[start] ?? "")) return undefined;

  const rows = new Map<string, string[]>();
  let row: string[] = [];
  let valueColumn = 0;
  let labelColumn = Number.POSITIVE_INFINITY;
  for (const line of lines.slice(start)) {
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
  return { text, trace, test: rows.get("Test")?.[0]?.trim() };
}
