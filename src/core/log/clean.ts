import { LineSplitter } from "./lines";
import { Unwrapper } from "./unwrap";

/** The lines that the programs printed: wrappers, colours and `-json` undone. */
export function cleanLines(text: string): { text: string; logLine: number }[] {
  const lines: { text: string; logLine: number }[] = [];
  const unwrapper = new Unwrapper({ line: (line) => lines.push({ text: line.text, logLine: line.logLine }) });
  const splitter = new LineSplitter(unwrapper);
  splitter.push(text);
  splitter.finish();
  unwrapper.finish();
  return lines;
}
