// The script that Go's watchflakes reads from the top of an issue (golang.org/x/build/cmd/watchflakes):
//
//   #!watchflakes
//   post <- pkg == "net/http" && (test ~ `^TestServe` || `reset by peer`)

import { unquote } from "../../values/quotes";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=" | "~" | "!~";

export type Expression =
  | { op: "&&" | "||"; operands: Expression[] }
  | { op: "!"; operand: Expression }
  | { op: Comparison; field: string; literal: string };

export interface Rule {
  action: string;
  expression: Expression;
}

const SCRIPT_LENGTH = 20_000;
const MAX_DEPTH = 50;
const TOKEN = /[ \t]+|#.*|(\n|<-|&&|\|\||[=!<>]=|!~|[()!~<>]|\w+|`[^`]*`|"(?:[^"\\\n]|\\.)*")/y;
const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">=", "~", "!~"]);
/** A rule ends at a line's end only where it could be complete. */
const CAN_END_RULE = /^[`")]/;

class ScriptError extends Error {}

/** The rules at the top of an issue's body. A script with a mistake has none, as in watchflakes. */
export function parseScript(body: string): Rule[] {
  const script = scriptOf(body.slice(0, SCRIPT_LENGTH));
  if (script === undefined) return [];
  try {
    return new Parser(tokenize(script)).rules();
  } catch (error) {
    if (error instanceof ScriptError) return [];
    throw error;
  }
}

function scriptOf(body: string): string | undefined {
  if (!body.includes("#!watchflakes")) return undefined;
  const all = body.split(/\r?\n/);
  const lines = all.slice(all.findIndex((line) => line.trim() !== ""));
  const fenced = /^ {0,3}(?:```|~~~)/.test(lines[0] ?? "");
  const block = fenced ? lines.slice(1) : lines;
  const end = block.findIndex((line) => (fenced ? /^\s*(?:```|~~~)/.test(line) : !/^(?: {4}|\t|\s*$)/.test(line)));
  const script = block
    .slice(0, end < 0 ? undefined : end)
    .join("\n")
    .trim();
  return /^#!watchflakes\s*(?:\n|$)/.test(script) ? script : undefined;
}

function tokenize(script: string): string[] {
  const tokens: string[] = [];
  let depth = 0;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < script.length; ) {
    const match = TOKEN.exec(script);
    if (!match) throw new ScriptError();
    const token = match[1];
    if (token === "(") depth++;
    if (token === ")") depth--;
    if (token && (token !== "\n" || (depth === 0 && CAN_END_RULE.test(tokens.at(-1) ?? "")))) tokens.push(token);
  }
  return tokens;
}

class Parser {
  private at = 0;

  constructor(private readonly tokens: string[]) {}

  rules(): Rule[] {
    const rules: Rule[] = [];
    while (this.at < this.tokens.length) {
      const action = this.expect(/^\w+$/);
      this.expect(/^<-$/);
      rules.push({ action, expression: this.either(0) });
      if (this.at < this.tokens.length) this.expect(/^\n$/);
    }
    return rules;
  }

  private either(depth: number): Expression {
    return this.chain("||", () => this.chain("&&", () => this.term(depth)));
  }

  private chain(op: "&&" | "||", operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (this.take(op)) operands.push(operand());
    return operands.length > 1 ? { op, operands } : first;
  }

  private term(depth: number): Expression {
    if (depth > MAX_DEPTH) throw new ScriptError();
    if (this.take("!")) return { op: "!", operand: this.term(depth + 1) };
    if (this.take("(")) {
      const inner = this.either(depth + 1);
      this.expect(/^\)$/);
      return inner;
    }
    const first = this.expect(/^[\w`]/);
    if (first.startsWith("`")) return { op: "~", field: "output", literal: first.slice(1, -1) };
    const op = this.expect(/./);
    if (!isComparison(op)) throw new ScriptError();
    return {
      op,
      field: first,
      literal: op.endsWith("~") ? this.expect(/^`/).slice(1, -1) : unquote(this.expect(/^"/)),
    };
  }

  private take(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }

  private expect(pattern: RegExp): string {
    const token = this.tokens[this.at++];
    if (token === undefined || !pattern.test(token)) throw new ScriptError();
    return token;
  }
}

function isComparison(token: string): token is Comparison {
  return COMPARISONS.has(token);
}
