// A tab counts as four columns wherever it stands, so that a log whose tabs became spaces keeps its structure.
const TAB_WIDTH = 4;
const TAB = 9;
const SPACE = 32;
const NOT_ASCII = 128;

/** The index of the first character that is no space or tab. */
export function skipBlanks(text: string): number {
  let at = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code !== SPACE && code !== TAB) break;
    at++;
  }
  return at;
}

/** The width of the first `length` characters. */
export function widthOf(text: string, length: number): number {
  let width = length;
  for (let at = 0; at < length; at++) if (text.charCodeAt(at) === TAB) width += TAB_WIDTH - 1;
  return width;
}

export function indentOf(text: string): number {
  return widthOf(text, skipBlanks(text));
}

export function isBlank(text: string): boolean {
  return skipBlanks(text) === text.length;
}

/** Removes up to `width` columns of indentation. */
export function dedent(text: string, width: number): string {
  let at = 0;
  for (let removed = 0; removed < width && (text[at] === " " || text[at] === "\t"); at++) {
    removed += text[at] === "\t" ? TAB_WIDTH : 1;
  }
  return text.slice(at);
}

/** A V8 slice keeps its whole chunk alive. Slicing a concatenation flattens it into storage of its own. */
export function copyOf(text: string): string {
  return ` ${text}`.slice(1);
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** A table that gives at once the items that a text's first character may begin. All that is not ASCII counts as one. */
export function byFirstCharacter<T>(
  items: T[],
  mayBegin: (item: T, character: string) => boolean,
): (text: string) => T[] {
  const table = Array.from({ length: NOT_ASCII + 1 }, (_, code) =>
    items.filter((item) => mayBegin(item, String.fromCharCode(code))),
  );
  return (text) => (text === "" ? [] : (table[Math.min(text.charCodeAt(0), NOT_ASCII)] ?? []));
}
