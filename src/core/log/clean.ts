export function cleanLines(text: string): { text: string; logLine: number }[] {
  return text.split(/\r\n|\r|\n/).map((line, index) => ({
    text: line.replace(/\x1b\[[\d;]*m/g, "").replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /, ""),
    logLine: index + 1,
  }));
}
