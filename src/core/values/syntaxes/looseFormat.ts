// The printers that leave strings bare. Brackets give the structure; within them, a value runs to the next key.
//   %v          &{blue 3 map[app:web] [a b] <nil>}
//   %+v         {Name:no route to host Tags:[a b]}
//   spew's %#v  (*pool.Pool){Name:(string)blue Tags:([]string)[a b]}
//   String()    &Pool{Name:blue,Labels:map[string]string{app: web,},}
import { matchBrackets, UNCLOSED } from "../brackets";
import { CUT_SHORT, container, elided, isContainer, kindOfType, leaf, MAX_DEPTH, Trait, type Value } from "../model";
import { unquote } from "../quotes";
import { TIME } from "../time";
import { endOfTypeBracket, endOfTypeName } from "../typeNames";
import { looseWord } from "../words";
import { parseJson } from "./json";

const FIELD = /[\p{L}_][\p{L}\d_]{0,200}:(?!\/\/)/uy;
const TYPED_FIELD = /[\p{L}_][\p{L}\d_]{0,200}:(?=[(<])/uy;
const MAP_KEY = /(?:"[^"\n]{0,300}"|\{[^{}\n]{0,300}\}|[^\s:{[]{0,300}):(?!\/\/)/y;
const GENERATED_KEY = /[^\s:{[,]{1,300}: /y;
const TIME_HERE = new RegExp(TIME.source, "y");
const POINTER = /(?:<\*+>)?(?:\(0x[\da-f]+(?:->0x[\da-f]+)*\))?&?/y;
const SPEW_START = /^\([*\w[][^\n]{0,300}?\)(?:[{[(<]|map\[)/;

/** A range of the text. */
interface Span {
  start: number;
  end: number;
}

/** Undefined unless the whole text is one container. */
export function parseLooseFormat(text: string): Value | undefined {
  // None of these printers breaks a line after a bracket.
  if (/^[^\n]*[{[(] ?\n/.test(text)) return undefined;
  const value = new LooseReader(text, SPEW_START.test(text)).value({ start: 0, end: text.length }, 0);
  return isContainer(value) || (value.type !== undefined && value.text === "nil") ? value : undefined;
}

/** What a generated String method returned, where another printer shows it as one leaf. */
export function parseGenerated(text: string): Value | undefined {
  return /^&\w+\{\w+:/.test(text) && text.endsWith(",}") ? parseLooseFormat(text) : undefined;
}

class LooseReader {
  private readonly ends: Int32Array;

  /** With `typed`, a field's value has its type before it in parentheses. */
  constructor(
    private readonly text: string,
    private readonly typed: boolean,
  ) {
    this.ends = matchBrackets(text);
  }

  value(span: Span, depth: number): Value {
    let start = span.start;
    let type: string | undefined;
    while (this.typed && this.text[start] === "(" && (type === undefined || type === "interface {}")) {
      const end = endOfTypeBracket(this.text, start);
      if (end < 0 || end > span.end) break;
      type = this.text.slice(start + 1, end - 1);
      start = end;
    }
    const content = type === "string" ? undefined : this.structure(start, span.end, type, depth);
    const value = content ?? this.leaf(start, span.end, type);
    value.type ??= type;
    return value;
  }

  private leaf(start: number, end: number, type: string | undefined): Value {
    if (this.text[start] === '"' && this.ends[start] === end && !this.typed) {
      return leaf("string", unquote(this.text.slice(start, end)));
    }
    if (type === "string") return leaf("string", this.text.slice(start, end), Trait.loose);
    const isPointer = type?.startsWith("*") || this.text.startsWith("<*", start);
    return looseWord(this.text.slice(isPointer ? this.afterPointer(start) : start, end));
  }

  private structure(from: number, end: number, type: string | undefined, depth: number): Value | undefined {
    const start = this.afterPointer(from);
    const nameEnd = start < end && this.text[start] !== "{" ? endOfTypeName(this.text, start) : start;
    const generated = nameEnd > start && this.text[nameEnd] === "{";
    const isMap = !generated && this.text.startsWith("map[", start);
    const open = generated ? nameEnd : isMap ? start + 3 : start;
    const cut = this.ends[open] === UNCLOSED && end === this.text.length;
    if (open >= end || !"{[".includes(this.text.charAt(open)) || (this.ends[open] !== end && !cut)) return undefined;
    if (depth > MAX_DEPTH) return leaf("text", this.text.slice(from, end));

    const json = !this.typed && this.text.startsWith('{"', open) ? parseJson(this.text.slice(open, end)) : undefined;
    if (json) return json;

    const inside = { start: open + 1, end: cut ? this.beforeCutWord(end) : end - 1 };
    let value: Value | undefined;
    if (generated) value = this.generated(inside, this.text.slice(start, nameEnd), depth);
    else if (isMap) value = this.keyed("map", this.split(inside, " "), MAP_KEY, depth);
    else if (this.text[open] === "[") value = container("list", this.positions(inside, depth), Trait.loose);
    else value = this.struct(inside, type, depth);
    if (value && cut) {
      const last = value.children.at(-1);
      const whole = last && isContainer(last) ? value.children : value.children.slice(0, -1);
      value.children = [...whole, elided(CUT_SHORT)];
    }
    return value;
  }

  /** In `{Spec:{Size:3} Sta`, the last word would seem to belong to the value before it. */
  private beforeCutWord(end: number): number {
    return end - (/(?<=[}\]]) \w*$/.exec(this.text.slice(Math.max(0, end - 100), end))?.[0].length ?? 0);
  }

  private struct(inside: Span, type: string | undefined, depth: number): Value | undefined {
    const field = this.typed ? TYPED_FIELD : FIELD;
    if (this.after(field, inside.start) < 0) {
      // spew gives the fields of a struct their names, so this is a string in braces.
      if (this.typed && inside.end > inside.start && type !== undefined) return undefined;
      return container("struct", this.positions(inside, depth), Trait.positional | Trait.loose);
    }
    const words = this.split(inside, " ");
    const byCommas = this.text[inside.end - 1] === "," || this.text[(words[1]?.start ?? 0) - 2] === ":";
    const commas = byCommas && !this.typed ? this.split(inside, ",") : [];
    const listed = commas.length > 1 && commas.every((part) => this.isFieldOrEmpty(part));
    return this.keyed("struct", listed ? commas : words, field, depth, listed);
  }

  private isFieldOrEmpty({ start, end }: Span): boolean {
    return start === end || this.after(FIELD, this.text[start] === " " ? start + 1 : start) > 0;
  }

  private generated(inside: Span, type: string, depth: number): Value | undefined {
    const kind = kindOfType(type);
    const parts = this.split(inside, ",");
    const endsWithComma = parts.at(-1)?.start === inside.end;
    if (endsWithComma) parts.pop();
    let value: Value | undefined;
    if (kind !== "list") {
      const key = kind === "map" || this.after(FIELD, inside.start) < 0 ? GENERATED_KEY : FIELD;
      value = this.keyed(
        key === FIELD ? "struct" : "map",
        endsWithComma ? this.joinedAtSpaces(parts) : parts,
        key,
        depth,
        true,
      );
    }
    value ??= container(
      "list",
      parts.map((part) => this.value(this.trimmed(part), depth + 1)),
    );
    value.type = type;
    return value;
  }

  /** A generated String method puts no space after its commas, so one with a space is part of a string. */
  private joinedAtSpaces(parts: readonly Span[]): Span[] {
    const joined: Span[] = [];
    for (const part of parts) {
      const last = joined.at(-1);
      if (last && this.text[part.start] === " ") last.end = part.end;
      else joined.push({ ...part });
    }
    return joined;
  }

  private positions(inside: Span, depth: number): Value[] {
    return this.split(inside, " ").map((word) => this.value(word, depth + 1));
  }

  /** A part that begins with no key continues the value before it. */
  private keyed(kind: "struct" | "map", parts: Span[], key: RegExp, depth: number, commas = false): Value | undefined {
    const entries: (Span & { key: string })[] = [];
    const keyEndOf = (part: Span | undefined): number => {
      if (!part) return -1;
      const { start } = commas ? this.trimmed(part) : part;
      const time = kind === "map" ? this.after(TIME_HERE, start) : -1;
      const own = key === TYPED_FIELD && this.followsNilElement(start) ? FIELD : key;
      const end = time < 0 ? this.after(own, start) : this.text[time] === ":" ? time + 1 : -1;
      return end <= part.end ? end : -1;
    };
    parts.forEach((part, index) => {
      const keyEnd = keyEndOf(part);
      const last = entries.at(-1);
      // In `Reason:dial tcp: timeout`, `tcp:` would be a key whose value began with a space.
      const prose = !commas && keyEnd === part.end && index + 1 < parts.length && keyEndOf(parts[index + 1]) < 0;
      if (keyEnd > 0 && !(prose && last)) {
        const name = this.text.slice(part.start, keyEnd).trim().slice(0, -1);
        entries.push({ key: name[0] === '"' ? unquote(name) : name, start: keyEnd, end: part.end });
      } else if (last && (!commas || part.start < part.end)) last.end = part.end;
      else if (!last) entries.push({ key: "", start: -1, end: -1 });
    });
    if (entries[0]?.start === -1) return undefined;
    const children = entries.map((entry) => {
      const span = commas ? this.trimmed(entry) : entry;
      // A generated String method marks a pointer to a scalar with a star.
      const starred = commas && this.text[span.start] === "*" && span.end > span.start + 1;
      const child = this.value(starred ? { start: span.start + 1, end: span.end } : span, depth + 1);
      child.key = entry.key;
      return child;
    });
    return container(kind, children, this.typed || commas ? 0 : Trait.loose);
  }

  /** After a nil pointer that ends a list or a map, spew leaves out the next field's type, and again if that is nil. */
  private followsNilElement(at: number): boolean {
    return /(?:<nil>\]|:<nil>)[\]}]* $/.test(this.text.slice(Math.max(0, at - 40), at));
  }

  /** The parts between separators that lie outside brackets, quotes, types and times. */
  private split({ start, end }: Span, separator: string): Span[] {
    const parts: Span[] = [];
    if (start === end) return parts;
    let from = start;
    for (let at = start; at < end; ) {
      const character = this.text.charAt(at);
      let next = this.ends[at] ?? 0;
      if (next === UNCLOSED) next = end;
      else if (character === separator) {
        parts.push({ start: from, end: at });
        from = at + 1;
      } else if (character === "(" && this.typed && (at === from || ":)".includes(this.text.charAt(at - 1)))) {
        next = endOfTypeBracket(this.text, at);
      } else if (this.text[at + 4] === "-" && character >= "0" && character <= "9") next = this.after(TIME_HERE, at);
      at = next > at && next <= end ? next : at + 1;
    }
    parts.push({ start: from, end });
    return parts;
  }

  private trimmed({ start, end }: Span): Span {
    return { start: start < end && this.text[start] === " " ? start + 1 : start, end };
  }

  private afterPointer(at: number): number {
    return Math.max(at, this.after(POINTER, at));
  }

  private after(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}
