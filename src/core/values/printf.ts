// Undoes `fmt.Sprintf`: which part of a message each verb of its format printed.

export const VERB = /%[-+# \d.*[\]]{0,12}[a-zA-Z%]/;

/** A format's verbs, without `%%`. Undefined where they do not simply take one argument each, in order. */
export function verbsOf(format: string): string[] | undefined {
  const verbs = [...format.matchAll(new RegExp(VERB, "g"))].map(([verb]) => verb).filter((verb) => verb !== "%%");
  return verbs.some((verb) => /[*[]/.test(verb)) ? undefined : verbs;
}

/** What each verb printed. Undefined where the text is not of this format, or can be split in two ways. */
export function printedBy(format: string, text: string): string[] | undefined {
  // The testing package indents further lines, and drops a last newline.
  const pieces = format
    .replaceAll("%%", "\0")
    .trim()
    .split(VERB)
    .map((piece) => piece.replaceAll("\0", "%"));
  const patterns = pieces.map((piece) =>
    piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s*\n\s*/g, "[ \\t]*\\n[ \\t]*?"),
  );
  const values: string[] = [];
  let rest = text.trim();
  for (const [index, pattern] of patterns.entries()) {
    const anchored = `${index === 0 ? "^" : ""}${pattern}${index === patterns.length - 1 ? "$" : ""}`;
    const matches = [...rest.matchAll(new RegExp(anchored, "g"))];
    const match = matches.length > 1 ? onlyOutsideBrackets(matches, rest) : matches[0];
    if (!match) return undefined;
    if (index > 0) values.push(rest.slice(0, match.index));
    rest = rest.slice(match.index + match[0].length);
  }
  return values;
}

/** In `[1 2], [3]` only the second space and the comma can be the format's own. */
function onlyOutsideBrackets(matches: RegExpExecArray[], text: string): RegExpExecArray | undefined {
  const starts = new Map(matches.map((match) => [match.index, match]));
  const outside: RegExpExecArray[] = [];
  let depth = 0;
  for (let at = 0; at < text.length && outside.length < 2; at++) {
    const match = depth === 0 && starts.get(at);
    if (match) outside.push(match);
    const character = text.charAt(at);
    if ("[{(".includes(character)) depth++;
    else if ("]})".includes(character)) depth--;
  }
  return outside.length === 1 ? outside[0] : undefined;
}
