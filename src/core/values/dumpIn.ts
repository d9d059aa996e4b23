/** The printed object inside a log line. */
export function dumpIn(text: string): string | undefined {
  const start = text.search(/(?:&?[\w.]*\{|map\[)/);
  const end = Math.max(text.lastIndexOf("}"), text.lastIndexOf("]"));
  return start >= 0 && end > start ? text.slice(start, end + 1) : undefined;
}
