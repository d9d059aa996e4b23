export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

/** Without the indentation that all of them share. */
export function dedent(lines: readonly string[]): string[] {
  let shared = Number.POSITIVE_INFINITY;
  for (const line of lines) if (!isBlank(line)) shared = Math.min(shared, indentOf(line));
  return lines.map((line) => line.slice(shared));
}

/** Without blank lines at either end, and without shared indentation. */
export function blockOf(lines: readonly string[]): string {
  const first = lines.findIndex((line) => !isBlank(line));
  return dedent(lines.slice(first, lines.findLastIndex((line) => !isBlank(line)) + 1)).join("\n");
}
