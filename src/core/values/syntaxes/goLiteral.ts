// The printers that quote their strings and put commas between elements share one grammar:
//   %#v        &pool.Pool{Name:"a", Size:0x3, Next:(*pool.Pool)(0xc000010000), Tags:[]string(nil)}
//   go-cmp     pool.Pool{Name: s"a", Size: &3, Tags: Inverse(Sort, []string{...}), ... // 2 identical fields
//   kr/pretty  {Size: &int32(3), Tags: {"a", "b"}}
//   Gomega     {Name: "a", Tags: ["a"], Any: <int>3}
//   godebug    {Tags: {example.com/role: "a",},}
//   JSON       {"name": "a", "tags": null}

import { CUT_SHORT, container, elided, kindOfType, leaf, MAX_DEPTH, Trait, type Value } from "../model";
import { keyTextOf } from "../preview";
import { unquote } from "../quotes";
import { endOfTypeBracket, endOfTypeName } from "../typeNames";
import { goWord } from "../words";
import { joinedString } from "./goStrings";
import { LeafReader, type LiteralOptions, TIME_HERE } from "./literalLeaves";

const LATE_COMMA = /\s*,/y;
const NAME_START = /[\p{L}_]/uy;
const BARE_KEY = /[^\s:,{}[\]()"`<&]{1,300}:/y;
const REST_OF_KEY = /[^\s,{}[\]()"`<&]{1,300}:(?= )/y;
const SPACED_KEY = /[^\n:,{}[\]()"`<&]{1,300}: /y;
const COMPLEX = /\([-+\d.e]{1,60}i\)/y;
const REFERENCE = /⟪[^⟫\n]{0,200}⟫/y;
const GOMEGA_TYPE = /<([^<>|\n]{1,300}?)(?: \| [^<>\n]{1,80})?>(?=[^\s,}\])])/y;
const CUT_TYPE =
  /^(?:\w+|"[^"]*"):(?:\[\]|\*|map\[\w+\])*(?:\[\]?|map\[[\w.]*\]?|\(\*[\w.]*|(?:interface|struct) \{?)$/;
const ENDS_VALUE = /[ \t]*(?:[,})\]\n]|$)/y;
const ENDS_ENTRY = /[ \t]*(?:[,:})\]\n]|$)/y;

/** The value at the start of `text` and the offset after it; undefined where it is not of this grammar. */
export function readGoLiteral(text: string, options: LiteralOptions = {}): { value: Value; end: number } | undefined {
  const reader = new LiteralReader(text, options);
  reader.skipSpace();
  const value = reader.value(0);
  return value && { value, end: reader.at };
}

export function parseGoLiteral(text: string): Value | undefined {
  const read = readGoLiteral(text);
  return read && text.slice(read.end).trim() === "" ? read.value : undefined;
}

class LiteralReader extends LeafReader {
  value(depth: number): Value | undefined {
    if (depth > MAX_DEPTH) return this.restAsText();
    const start = this.at;
    switch (this.text[start]) {
      case undefined:
        return undefined;
      case '"':
      case "`":
        return this.quoted(depth);
      case "{":
        return this.entries("}", undefined, depth);
      case "[":
        return (depth > 0 ? this.elision() : undefined) ?? this.square(depth);
      case "&":
        return this.pointer(depth);
      case "(":
        return this.elision() ?? this.parenthesised(depth);
      case "<":
        return this.elision() ?? this.angled(depth);
      case "⟪":
        if (!this.skip(REFERENCE)) return undefined;
        return this.sees(ENDS_ENTRY) ? leaf("scalar", this.since(start), Trait.address) : this.value(depth + 1);
      default:
        return this.unquoted(depth);
    }
  }

  private unquoted(depth: number): Value | undefined {
    const start = this.at;
    const first = this.text.charAt(start);
    if (first >= "0" && first <= "9") return this.number();
    if (first === "." || first === "…") return this.elision() ?? this.word();
    if ((first === "s" || first === "e") && /["`]/.test(this.text.charAt(start + 1))) return this.string();
    return this.typed(depth) ?? (this.at === start ? this.word() : undefined);
  }

  /** go-cmp tells two types of one name apart as "import/path".Name. */
  private quoted(depth: number): Value | undefined {
    const start = this.at;
    const string = this.string();
    if (this.text[this.at] !== "." || !string) return string;
    this.at = start;
    return this.typed(depth);
  }

  private square(depth: number): Value | undefined {
    const start = this.at;
    return this.typed(depth) ?? (this.at === start ? this.entries("]", undefined, depth) : undefined);
  }

  private pointer(depth: number): Value | undefined {
    this.at++;
    const target = this.value(depth + 1);
    if (target) target.traits |= Trait.pointer;
    if (target?.type !== undefined) target.type = `*${target.type}`;
    return target;
  }

  /** Gomega prints a value in an interface as `<int>3`. */
  private angled(depth: number): Value | undefined {
    const type = this.take(GOMEGA_TYPE)?.[1];
    return type === undefined ? this.placeholder() : withType(this.value(depth + 1), type);
  }

  /** `(*T)(0xc000010000)`, `(1+2i)`, or go-cmp's parentheses around a block. */
  private parenthesised(depth: number): Value | undefined {
    const start = this.at;
    if (this.skip(COMPLEX)) return leaf("scalar", this.since(start));
    const end = endOfTypeBracket(this.text, start);
    if (end < 0 || (this.text[end] !== "(" && this.text[end] !== "{")) return this.conversion(undefined, depth);
    const type = this.text.slice(start + 1, end - 1);
    this.at = end;
    const address = this.take(/\((0x[\da-f]+)\)/y)?.[1];
    return address ? withType(leaf("scalar", address, Trait.address), type) : this.afterType(type, depth);
  }

  /** `T{…}` or `T(…)`. Stays put where no type begins here. */
  private typed(depth: number): Value | undefined {
    const start = this.at;
    this.at = endOfTypeName(this.text, start);
    const type = this.since(start);
    if (type !== "" && this.text[this.at] === "⟪") this.skip(REFERENCE);
    if (type !== "" && (this.text[this.at] === "{" || this.text[this.at] === "(")) return this.afterType(type, depth);
    // A cut that falls within a type's name leaves nothing to read.
    if (!(depth > 0 && this.at >= this.text.length)) this.at = start;
    return undefined;
  }

  private afterType(type: string, depth: number): Value | undefined {
    if (this.text[this.at] === "{") return this.entries("}", type, depth);
    if (type === "time.Date") return this.date();
    if (type === "Inverse" && this.skip(/\([^\n,]{1,200}, /y)) return this.untilParenthesis(undefined, depth);
    if (type !== "strings.Join" && type !== "bytes.Join") return this.conversion(type, depth);
    this.at++;
    const pieces = this.value(depth + 1);
    const separator = this.take(/, ("[^"\n]{0,8}")\)/y)?.[1] ?? '"\\n"';
    return pieces && joinedString(pieces.children, unquote(separator));
  }

  private conversion(type: string | undefined, depth: number): Value | undefined {
    this.at++;
    return this.untilParenthesis(type, depth);
  }

  private untilParenthesis(type: string | undefined, depth: number): Value | undefined {
    this.skipSpace();
    // go-cmp leaves out the side that is a nil interface.
    const isNil = this.options.isShared && this.text[this.at] === ")";
    const value = isNil ? goWord("nil") : this.value(depth + 1);
    this.skipSpace();
    if (this.skip(/,/y)) this.skipSpace();
    if (!value || (!this.skip(/\)/y) && this.at < this.text.length)) return undefined;
    const vague = type === undefined || /^(?:any|interface ?\{\}|error|<nil>)$/.test(type);
    return vague || value.type !== undefined ? value : withType(value, type);
  }

  private entries(closer: string, type: string | undefined, depth: number): Value | undefined {
    const shared = this.options.isShared?.(this.at);
    const children: Value[] = [];
    let kind: "list" | "map" | "struct" | undefined = closer === "]" ? "list" : kindOfType(type);
    this.at++;
    for (this.skipSpace(); this.text[this.at] !== closer; this.skipSpace()) {
      const named: boolean = kind === undefined && this.sees(NAME_START);
      const start = this.at;
      let entry = this.entry(depth + 1);
      if (this.isCutInType(start)) {
        this.at = this.text.length;
        entry = undefined;
      }
      if (this.at >= this.text.length) {
        // The cut may have fallen within a number, or within a key.
        const mayBeKey =
          entry?.kind === "string" &&
          entry.key === undefined &&
          kind !== "list" &&
          children.every((child) => child.key !== undefined);
        if (entry && entry.kind !== "scalar" && !mayBeKey) children.push(entry);
        children.push(elided(CUT_SHORT));
        if (entry?.key !== undefined) kind ??= named ? "struct" : "map";
        break;
      }
      const comma = this.text[this.at] === ",";
      if (!entry || (!comma && entry.kind !== "elided" && !this.sees(ENDS_ENTRY))) return undefined;
      if (entry.key !== undefined && closer === "]") return undefined;
      if (entry.key !== undefined) kind ??= named ? "struct" : "map";
      children.push(entry);
      if (comma) this.at++;
      else if (this.text[this.at] !== closer) this.skip(LATE_COMMA);
    }
    if (this.at < this.text.length) this.at++;
    kind ??= children.every((child) => child.kind === "elided") ? "struct" : "list";
    const traits = shared ? Trait.shared : shared === false && kind === "struct" ? Trait.sparse : 0;
    return withType(container(kind, children, closer === "]" ? traits | Trait.square : traits), type);
  }

  /** Whether the text ends within the name of an entry's type, which may look like anything: `Tags:[]`, `map[str`. */
  private isCutInType(start: number): boolean {
    return this.text.length - start < 200 && CUT_TYPE.test(this.text.slice(start));
  }

  private entry(depth: number): Value | undefined {
    const start = this.at;
    let key: string;
    if (this.text[start] !== '"' && this.sees(BARE_KEY) && !this.sees(TIME_HERE) && this.skip(BARE_KEY)) {
      if (this.sees(REST_OF_KEY) && this.startsLine(start)) this.skip(REST_OF_KEY);
      key = goWord(this.text.slice(start, this.at - 1)).text;
    } else {
      const first = this.value(depth);
      if (first?.kind === "scalar" && !this.sees(ENDS_ENTRY) && this.startsLine(start))
        return this.spacedKey(start, depth);
      if (!first || this.text[this.at] !== ":") return first;
      this.at++;
      key = keyTextOf(first);
    }
    return this.valueAfterKey(key, this.startsLine(start), depth);
  }

  private startsLine(start: number): boolean {
    let at = start - 1;
    while (this.text[at] === " " || this.text[at] === "\t" || this.text[at] === "\u00a0") at--;
    return this.text[at] === "\n";
  }

  /** godebug prints a map's keys without quotes. */
  private spacedKey(start: number, depth: number): Value | undefined {
    this.at = start;
    return this.skip(SPACED_KEY) ? this.valueAfterKey(this.text.slice(start, this.at - 2), true, depth) : undefined;
  }

  /** A value that cannot be parsed but has a line to itself is kept as text, and the rest is still parsed. */
  private valueAfterKey(key: string, hasOwnLine: boolean, depth: number): Value | undefined {
    this.skipSpace();
    const start = this.at;
    let value = this.value(depth);
    const isUnclear = value ? value.kind !== "elided" && !this.sees(ENDS_VALUE) : this.at < this.text.length;
    if (isUnclear && hasOwnLine) {
      this.at = start;
      value = this.restOfLine();
    }
    if (value) value.key = key;
    return value;
  }
}

function withType(value: Value | undefined, type: string | undefined): Value | undefined {
  if (value) value.type = type;
  return value;
}
