// What stands between untrusted text and a terminal or a CI runner.
import { createColors } from "picocolors";

export interface Screen {
  width: number;
  paint: ReturnType<typeof createColors>;
}

const DEFAULT_WIDTH = 120;
const WIDTHS = { least: 50, most: 160 };
/** Controls, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

export function screenOf(stream: NodeJS.WriteStream = process.stdout): Screen {
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
  const wanted = FORCE_COLOR ? !/^(?:0|false)$/.test(FORCE_COLOR) : stream.isTTY && TERM !== "dumb";
  const columns = stream.columns || Number(COLUMNS) || DEFAULT_WIDTH;
  return {
    width: Math.min(Math.max(columns, WIDTHS.least), WIDTHS.most),
    paint: createColors(Boolean(wanted) && !NO_COLOR),
  };
}

/** One line that a terminal only draws: controls are spelled out as Go would. */
export function printable(text: string): string {
  return text.replaceAll("\t", "  ").replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x80 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

/** A runner obeys a line that starts with `::`, even indented, and `##[…]` or `##vso[…]` anywhere. */
export function withoutRunnerCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, "$1\\::").replace(/##(?=\w{0,10}\[)/g, "## ");
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${withoutRunnerCommands(text)}\n`);
}

export function warn(text: string): void {
  print(`flakelens: ${printable(text)}`, process.stderr);
}

/** Printable lines of at most `width`, broken at spaces. What exceeds `most` lines is cut, with an ellipsis. */
export function wrap(text: string, width: number, most = Number.POSITIVE_INFINITY): string[] {
  let rest = printable(text.slice(0, width * (most + 1))).trimEnd();
  const indent = " ".repeat(Math.min(rest.length - rest.trimStart().length, width >> 1));
  const lines: string[] = [];
  while (rest.length > width) {
    const isLast = lines.length + 1 >= most;
    const space = rest.lastIndexOf(" ", width - Number(isLast));
    const end = space > width * 0.4 ? space : wholeCharacters(rest, width - Number(isLast));
    if (isLast) return [...lines, `${rest.slice(0, end)}…`];
    lines.push(rest.slice(0, end));
    rest = indent + rest.slice(end).trimStart();
  }
  return [...lines, rest];
}

function wholeCharacters(text: string, end: number): number {
  return /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end;
}
