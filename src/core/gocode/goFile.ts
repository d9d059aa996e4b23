// Just enough of Go's syntax to find declarations and calls, also in a file that is being edited and does not compile.

export interface Declaration {
  name: string;
  /** The receiver's type, without `*` or type parameters. */
  receiver?: string;
  line: number;
  endLine: number;
  start: number;
  end: number;
}

export interface Call {
  name: string;
  /** The identifier before the dot; `)` where the call is chained to another. */
  qualifier?: string;
  /** The line of the opening parenthesis, which is the one that Go reports. */
  line: number;
  /** Offsets of the two parentheses. */
  start: number;
  end: number;
  /**
   * Its string literals, but for those inside braces. `direct` ones are in no nested call or index,
   * and `whole` ones are an argument by themselves.
   */
  literals: { text: string; direct: boolean; whole: boolean }[];
}

export interface GoFile {
  text: string;
  /** `text` with comments and the insides of literals blanked, offset for offset. */
  code: string;
  /** The value of each string literal, by its offset. In `code`, a literal is one `"` and spaces. */
  literals: Map<number, string>;
  lineStarts: number[];
  declarations: Declaration[];
  /** In source order. */
  calls: Call[];
}

const COMMENT_OR_LITERAL = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|`[^`]*`?|["']/g;
const FUNC_HEAD = /^func[ \t]+(?:\(([^()\n]{0,200})\)[ \t]*)?([\p{L}_][\p{L}\p{N}_]*)/gmu;
const CALLEE = /(?:([\p{L}\p{N}_]+|[)\]])\.\s*)?([\p{L}_][\p{L}\p{N}_]*)(?:\[[\w.*, ]*\])?$/u;
const WHOLE_ARGUMENT = /(?<=[(,]\s*)"\s*[,)]/y;
const KEYWORDS = new Set(["func", "if", "for", "switch", "return", "import", "var", "const", "type", "range", "case"]);
const LONGEST_CALLEE = 120;
const LONGEST_ARGUMENTS = 2000;
const DEEPEST_LITERAL = 4;

export function parseGo(text: string): GoFile {
  const { code, literals } = blank(text);
  const lineStarts = [0];
  for (let at = code.indexOf("\n"); at >= 0; at = code.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  const declarations = declarationsOf(code, lineStarts);
  const heads = new Set(declarations.map(({ line, name }) => `${line} ${name}`));
  const calls = callsOf(code, literals).filter((call) => call.qualifier || !heads.has(`${call.line} ${call.name}`));
  return { text, code, literals, lineStarts, declarations, calls };
}

/** A line (1-based) without its comments and the insides of its literals; empty beyond the end. */
export function codeOfLine(file: GoFile, line: number): string {
  const start = file.lineStarts[line - 1];
  return start === undefined ? "" : file.code.slice(start, file.lineStarts[line]).trim();
}

/** From parenthesis to parenthesis, as `code` has it; only the start of a long list. */
export function argumentsOf(file: GoFile, call: Call): string {
  return file.code.slice(call.start, Math.min(call.end + 1, call.start + LONGEST_ARGUMENTS));
}

export function declarationAt(file: GoFile, line: number): Declaration | undefined {
  return file.declarations.find((declaration) => declaration.line <= line && line <= declaration.endLine);
}

export function lineAt(lineStarts: number[], offset: number): number {
  let [low, high] = [0, lineStarts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function blank(text: string): { code: string; literals: Map<number, string> } {
  const parts: string[] = [];
  const literals = new Map<number, string>();
  const pattern = new RegExp(COMMENT_OR_LITERAL);
  let copied = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const first = match[0][0];
    if (first === '"' || first === "'") pattern.lastIndex = endOfQuoted(text, match.index);
    const token = text.slice(match.index, pattern.lastIndex);
    if (first === '"') literals.set(match.index, unescapeGo(token.slice(1, -1)));
    if (first === "`") literals.set(match.index, token.slice(1, -1));
    const spaces = token.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
    parts.push(text.slice(copied, match.index), first === "/" ? spaces : `"${spaces.slice(1)}`);
    copied = pattern.lastIndex;
  }
  return { code: parts.join("") + text.slice(copied), literals };
}

function endOfQuoted(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === text[start]) return at + 1;
    else if (text[at] === "\n") return at;
  }
  return text.length;
}

function unescapeGo(body: string): string {
  const named: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
  return body.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/g, (_, escaped: string) =>
    escaped.length > 1 ? String.fromCharCode(Number.parseInt(escaped.slice(1), 16)) : (named[escaped] ?? escaped),
  );
}

/** A function starts in the first column and ends before the next, so an unbalanced edit spoils only its own. */
function declarationsOf(code: string, lineStarts: number[]): Declaration[] {
  const heads = [...code.matchAll(FUNC_HEAD)];
  return heads.map((head, index) => {
    const body = code.slice(head.index, heads[index + 1]?.index);
    const length = lengthOfFunction(body);
    const receiver = head[1]?.split("[", 1)[0]?.trim().split(/[\s*]/).at(-1);
    return {
      name: head[2] ?? "",
      receiver,
      line: lineAt(lineStarts, head.index),
      endLine: lineAt(lineStarts, head.index + length - 1),
      start: head.index,
      end: head.index + length,
    };
  });
}

/** Up to the brace that closes everything and ends its line; `interface{}` in a signature does not end one. */
function lengthOfFunction(code: string): number {
  let depth = 0;
  for (const { 0: token, index } of code.matchAll(/[({[]|[)\]]|\}(?:[ \t\r]*$)?/gm)) {
    depth += "({[".includes(token) ? 1 : -1;
    const endsLine = (code[index + token.length] ?? "\n") === "\n" || token.endsWith("\r");
    if (depth <= 0 && token.startsWith("}") && endsLine) return index + 1;
  }
  return code.trimEnd().length;
}

function callsOf(code: string, literals: Map<number, string>): Call[] {
  const calls: Call[] = [];
  const open: (Call | "brace" | "other")[] = [];
  let line = 1;
  for (const { 0: token, index } of code.matchAll(/[(){}[\]"\n]/g)) {
    if (token === "\n") line++;
    else if (token === "{") open.push("brace");
    else if (token === "[") open.push("other");
    else if (token === "(") {
      const call = callAt(code, index, line);
      if (call) calls.push(call);
      open.push(call ?? "other");
    } else if (token === '"') {
      const text = literals.get(index);
      for (let depth = 1; text !== undefined && depth <= DEEPEST_LITERAL; depth++) {
        const holder = open.at(-depth);
        if (holder === undefined || holder === "brace") break;
        const direct = depth === 1;
        if (holder !== "other") holder.literals.push({ text, direct, whole: direct && standsAlone(code, index) });
      }
    } else {
      const closed = open.pop();
      if (typeof closed === "object") closed.end = index;
    }
  }
  return calls;
}

function standsAlone(code: string, literal: number): boolean {
  WHOLE_ARGUMENT.lastIndex = literal;
  return WHOLE_ARGUMENT.test(code);
}

function callAt(code: string, start: number, line: number): Call | undefined {
  let from = start;
  while (from > 0 && start - from < LONGEST_CALLEE && !"(={:!&|;".includes(code[from - 1] ?? "")) from--;
  const [, qualifier, name] = CALLEE.exec(code.slice(from, start)) ?? [];
  if (!name || KEYWORDS.has(name)) return undefined;
  return { name, qualifier, line, start, end: start, literals: [] };
}
