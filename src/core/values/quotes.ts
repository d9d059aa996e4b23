const ESCAPE = /(?:\\x[\da-fA-F]{2}|\\[0-3][0-7]{2})+|\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\./g;
const LETTERS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const BACKSLASH = 92;
const NEWLINE = 10;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The offset after the string that opens at `start`, or -1 where its line ends first. */
export function endOfQuoted(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  const escapes = text[start] !== "`";
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === NEWLINE) break;
    if (code === BACKSLASH && escapes) at++;
  }
  return -1;
}

/** The content of a Go or JSON string literal, given with its quotes. */
export function unquote(literal: string): string {
  const content = literal.slice(1, -1);
  return literal[0] === "`" ? content : undoEscapes(content);
}

/** Bytes that are no UTF-8 keep their escapes, so that two different ones stay different. */
export function undoEscapes(content: string): string {
  if (!content.includes("\\")) return content;
  return content.replace(ESCAPE, (sequence) => {
    const letter = sequence.charAt(1);
    if (sequence.length === 2) return LETTERS[letter] ?? (`"'\\/`.includes(letter) ? letter : sequence);
    if (letter === "u" || letter === "U") {
      const code = Number.parseInt(sequence.slice(2), 16);
      return code <= 0x10ffff ? String.fromCodePoint(code) : sequence;
    }
    const bytes = sequence
      .split("\\")
      .slice(1)
      .map((digits) => (digits[0] === "x" ? Number.parseInt(digits.slice(1), 16) : Number.parseInt(digits, 8)));
    return decodeUtf8(bytes) ?? sequence;
  });
}

export function decodeUtf8(bytes: readonly number[]): string | undefined {
  try {
    return utf8.decode(Uint8Array.from(bytes));
  } catch {
    return undefined;
  }
}
