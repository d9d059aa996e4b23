// The parts of a Go literal that hold no other value: strings, words, times and what the log left out.
import { endOfLine } from "../brackets";
import { Cursor } from "../cursor";
import { leaf, Trait, type Value } from "../model";
import { endOfQuoted, undoEscapes, unquote } from "../quotes";
import { TIME, timeOfGoDate } from "../time";
import { endOfTypeBracket } from "../typeNames";
import { goWord } from "../words";
import { blockString, elisionOf } from "./goStrings";

export const TIME_HERE = new RegExp(TIME.source, "y");
const SPACE = /\s*/y;
const COMMENT = /\/\/.*/y;
const WORD = /[^\s:,{}[\]()"`]+/y;
// People shorten a paste with marks of their own.
const ELLIPSIS = /(?:\.\.\.|…|[[(<] ?(?:\.\.\.|…|snip|omitted) ?[\])>](?![\w*[]))(?:,? *\/\/ (.*))?/y;
const PLACEHOLDER = /<[\w ]{1,40}>/y;
const SHOWN_POINTER = /0x[\da-f]{1,16} \((?:cyclic reference|shown above)\)/y;
const TRIPLE_QUOTE = /[se]?"""[ \t]*\n/y;
const REST_OF_LINE = /.{1,2000}(?=,[ \t]*\n)/y;

export interface LiteralOptions {
  /** For a side of a go-cmp diff: whether an offset lies on a line that both sides have. */
  isShared?: (offset: number) => boolean;
}

/** Each method reads at the cursor, and gives undefined where something else stands there. */
export class LeafReader extends Cursor {
  constructor(
    text: string,
    protected readonly options: LiteralOptions,
  ) {
    super(text);
  }

  skipSpace(): void {
    let code = this.text.charCodeAt(this.at);
    while (code <= 32) code = this.text.charCodeAt(++this.at);
    if (code < 127 && this.text[this.at] !== "/") return;
    do this.skip(SPACE);
    while (this.skip(COMMENT));
  }

  protected word(): Value | undefined {
    const start = this.at;
    return this.skip(WORD) ? goWord(this.since(start)) : undefined;
  }

  protected number(): Value | undefined {
    const start = this.at;
    if (this.skip(TIME_HERE)) return leaf("scalar", this.since(start));
    return this.skip(SHOWN_POINTER) ? leaf("scalar", this.since(start), Trait.address) : this.word();
  }

  /** `<nil>`, `<suppressed context>` */
  protected placeholder(): Value | undefined {
    const start = this.at;
    return this.skip(PLACEHOLDER) ? goWord(this.since(start)) : undefined;
  }

  protected elision(): Value | undefined {
    const start = this.at;
    const mark = this.take(ELLIPSIS);
    return mark ? elisionOf(mark[1], this.options.isShared?.(start) ? Trait.shared : 0) : undefined;
  }

  /** go-cmp puts an `s` before what a String method returned, and an `e` before an error. */
  protected string(): Value | undefined {
    if (this.options.isShared && this.sees(TRIPLE_QUOTE)) return this.block();
    if (this.text[this.at] === "s" || this.text[this.at] === "e") this.at++;
    const start = this.at;
    const end = endOfQuoted(this.text, start);
    if (end < 0) {
      if (this.text.includes("\n", start)) return undefined;
      this.at = this.text.length;
      return leaf("string", undoEscapes(this.text.slice(start + 1).replace(/\\\w{0,8}$/, "")), Trait.cut);
    }
    const cut = this.text.startsWith("...", end);
    this.at = cut ? end + 3 : end;
    return leaf("string", unquote(this.text.slice(start, end)), cut ? Trait.cut : 0);
  }

  private block(): Value {
    const shared = this.options.isShared?.(this.at) ?? false;
    const opening = this.text.slice(this.text.lastIndexOf("\n", this.at) + 1, this.at + 1);
    this.skip(TRIPLE_QUOTE);
    const lines: string[] = [];
    while (this.at < this.text.length) {
      const end = endOfLine(this.text, this.at);
      const line = this.text.slice(this.at, end);
      this.at = Math.min(end + 1, this.text.length);
      if (/^[se]?""",?$/.test(line.trim())) break;
      lines.push(line);
    }
    return blockString(opening, lines, shared);
  }

  /** The parentheses after `time.Date`. */
  protected date(): Value | undefined {
    const end = endOfTypeBracket(this.text, this.at);
    const time = end < 0 ? undefined : timeOfGoDate(this.text.slice(this.at + 1, end - 1));
    if (time === undefined) return undefined;
    this.at = end;
    return { ...leaf("scalar", time), type: "time.Time" };
  }

  /** Whatever stands before the comma that ends the line: the result of a String method, say. */
  protected restOfLine(): Value | undefined {
    const start = this.at;
    return this.skip(REST_OF_LINE) ? leaf("string", this.since(start), Trait.loose) : undefined;
  }

  /** One value, however deep, as text. */
  protected restAsText(): Value {
    const start = this.at;
    for (let depth = 0; this.at < this.text.length; this.at++) {
      const character = this.text.charAt(this.at);
      if (character === '"') {
        const end = endOfQuoted(this.text, this.at);
        this.at = (end < 0 ? endOfLine(this.text, this.at) : end) - 1;
      } else if ("{[(".includes(character)) depth++;
      else if ("}])".includes(character) ? depth-- === 0 : character === "," && depth === 0) break;
    }
    return leaf("text", this.since(start));
  }
}
