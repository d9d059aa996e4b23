// A tab counts as four columns wherever it stands, so that a log whose tabs became spaces keeps its structure.
const TAB_WIDTH = 4;

/** The index of the first character that is no space or tab. */
export function skipBlanks(text: string): number {
  let at = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 9) break;
    at++;
  }
  return at;
}

/** The width of the first `length` characters. */
export function widthOf(text: string, length: number): number {
  let width = length;
  for (let at = 0; at < length; at++) if (text.charCodeAt(at) === 9) width += TAB_WIDTH - 1;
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
