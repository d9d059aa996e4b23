// The marks that people put around and into a pasted log.

/** What the scanner leaves among a stream's lines where a code fence, or HTML that acts as one, stood. */
export const FENCE = "```";

/** A line that stands for others, which a person left out. */
export function isElision(text: string): boolean {
  return /^[[<(]?(?:\.{3,6}|…|snip(?:ped)?)[\]>)]?$/.test(text.trim());
}

/** Without the backticks of a code span that began on an earlier line. */
export function withoutClosingTicks(text: string): string {
  return text.endsWith("`") && text.split("`").length % 2 === 0 ? text.replace(/`{1,3}$/, "") : text;
}
