const LONGEST_TYPE = 4000;

/** The offset after the bracket that closes the one at `start`, within a type's name; -1 where there is none. */
export function endOfTypeBracket(text: string, start: number): number {
  let depth = 0;
  const limit = Math.min(text.length, start + LONGEST_TYPE);
  for (let at = start; at < limit && text[at] !== "\n"; at++) {
    const character = text[at];
    if (character === "(" || character === "[" || character === "{") depth++;
    else if ((character === ")" || character === "]" || character === "}") && --depth === 0) return at + 1;
  }
  return -1;
}

const PREFIX = /(?:\*|\[\d*\])*/y;
const ANONYMOUS = /(?:interface|struct) ?(?=\{)/y;
const NAME = /(?:"[\w./-]{1,200}"\.)?[\p{L}_][\p{L}\d_./·-]{0,300}/uy;

/** The offset after the Go type that begins at `start`: `[]*pool.Pool`, `map[string]interface {}`, `Set[int]`. */
export function endOfTypeName(text: string, start: number): number {
  const after = (pattern: RegExp, at: number): number => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : -1;
  };
  let at = after(PREFIX, start);
  while (at >= 0 && at - start < LONGEST_TYPE && text.startsWith("map[", at)) {
    const end = endOfTypeBracket(text, at + 3);
    at = end < 0 ? end : after(PREFIX, end);
  }
  if (at < 0) return start;
  const body = after(ANONYMOUS, at);
  let end = body < 0 ? after(NAME, at) : endOfTypeBracket(text, body);
  if (end >= 0 && text[end] === "[") end = endOfTypeBracket(text, end);
  return end < 0 ? start : end;
}
