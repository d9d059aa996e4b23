// The terminal: its width and colours, and how text gets there.
import { createColors } from "picocolors";
import { printable, withoutRunnerCommands } from "../../core/text/plainText";

export interface Screen {
  width: number;
  paint: ReturnType<typeof createColors>;
}

const DEFAULT_WIDTH = 120;
const WIDTHS = { least: 50, most: 160 };

export function screenOf(stream: NodeJS.WriteStream = process.stdout): Screen {
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
  const wanted = FORCE_COLOR ? !/^(?:0|false)$/.test(FORCE_COLOR) : stream.isTTY && TERM !== "dumb";
  const columns = stream.columns || Number(COLUMNS) || DEFAULT_WIDTH;
  return {
    width: Math.min(Math.max(columns, WIDTHS.least), WIDTHS.most),
    paint: createColors(Boolean(wanted) && !NO_COLOR),
  };
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${withoutRunnerCommands(text)}\n`);
}

export function warn(text: string): void {
  print(`flakelens: ${printable(text)}`, process.stderr);
}
