import { byFirstCharacter, copyOf, isBlank, skipBlanks } from "./text";
import { BUILDKIT, GITLAB, LANDMARK, QUOTE, WRAPPERS, type Wrapper } from "./wrappers";

const MAX_DEPTH = 8;
const MAX_MARGIN = 8;
const MAY_FOLLOW_MARGIN = new Set("0123456789[>I");
const MAX_NAMES = 1000;
/** Lines without a learnt prefix after which it is forgotten. */
const PATIENCE = 20;

const wrappersFor = byFirstCharacter(WRAPPERS, ({ starts }, character) => starts.test(character));

/** The length of the wrapper at the start of `text`; 0 where there is none. */
function lengthOf({ pattern, needs }: Wrapper, text: string): number {
  if (needs !== undefined && !text.includes(needs)) return 0;
  pattern.lastIndex = 0;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

export function leadsToLandmark(text: string, depth = 0): boolean {
  if (LANDMARK.test(text)) return true;
  if (text === "" || depth === MAX_DEPTH) return false;
  const length = wrappersFor(text).reduce((found, wrapper) => found || lengthOf(wrapper, text), 0);
  return length > 0 && leadsToLandmark(text.slice(length), depth + 1);
}

const HAS_NAME = new Set(WRAPPERS.filter(({ pattern }) => /\((?!\?)/.test(pattern.source)));

/** Takes the wrappers off each line in turn, outermost first. */
export class Prefixes {
  /** The job, container or step that printed the last line; empty where no wrapper names one. */
  stream = "";
  /** Whether the last line is the rest of the one before. */
  continues = false;
  /** Whether lines may be continued. */
  sawGitLab = false;
  sawBuildKit = false;
  startedAt: string | undefined;

  private readonly confirmed = new Set<Wrapper | string>();
  private quotes = 0;
  private afterBlank = true;
  /** The last prefix that named a stream. Most lines repeat it, and `gh` does so even where it has no time stamp. */
  private named = { prefix: "", name: "" };
  private learnt: { pattern: RegExp; misses: number } | undefined;
  /** The Markdown indentation that stood before the last line's wrappers. */
  private margin = 0;
  /** The last line's wrappers, outermost first; undefined stands for `named`. */
  private readonly layers: (Wrapper | undefined)[] = [];
  private depth = 0;

  peel(line: string): string {
    const quotesBefore = this.quotes;
    let text = line;
    let stream = "";
    this.quotes = this.depth = 0;
    this.continues = false;
    if (text.startsWith(" ")) text = this.withoutMargin(text);
    else if (text !== "") this.margin = 0;

    for (let depth = 0; depth < MAX_DEPTH && text !== ""; depth++) {
      let length = 0;
      this.layers[depth] = undefined;
      if (this.named.prefix !== "" && text.startsWith(this.named.prefix)) {
        length = this.named.prefix.length;
        stream += this.named.name;
      } else {
        for (const wrapper of wrappersFor(text)) {
          length = lengthOf(wrapper, text);
          if (length === 0) continue;
          const name = HAS_NAME.has(wrapper) ? nameIn(wrapper, text) : "";
          if (wrapper.ambiguous && !this.believes(wrapper, name, text.slice(length), quotesBefore)) {
            length = 0;
            continue;
          }
          this.notice(wrapper, text, length, name);
          this.layers[depth] = wrapper;
          stream += name;
          break;
        }
      }
      if (length === 0) break;
      text = text.slice(length);
      this.depth++;
      if (this.continues) break;
    }
    if (this.learnt) text = this.withoutLearnt(text, this.learnt);
    // A line without a name, such as the one after a CR, stays with the stream before it.
    if (stream !== "") this.stream = stream;
    // grep puts `--` between its matches.
    this.afterBlank = text.length < 4 && (isBlank(text) || text === "```" || text === "--");
    return text;
  }

  /** The source of a pattern for the wrappers of lines like the last, where that is simple. */
  pattern(): string | undefined {
    const layers = this.layers.slice(0, this.depth);
    if (this.learnt || this.margin > 0 || this.sawGitLab || layers.some((layer) => layer && HAS_NAME.has(layer))) {
      return undefined;
    }
    return layers.map((layer) => layer?.pattern.source ?? escaped(this.named.prefix)).join("");
  }

  /** `prefix` stood before a test's header, so it may be a wrapper that no list knows. Its numbers may vary. */
  learn(prefix: string): void {
    if (prefix.length > 200 || !/[ \t]$/.test(prefix)) return;
    const shape = escaped(prefix.trimEnd()).replace(/ *\d+/g, " {0,8}\\d{1,20}(?!\\d)");
    this.learnt = { pattern: new RegExp(`${shape}(?:[ \\t]|$)`, "y"), misses: 0 };
  }

  private withoutLearnt(text: string, learnt: { pattern: RegExp; misses: number }): string {
    learnt.pattern.lastIndex = 0;
    if (learnt.pattern.test(text)) {
      learnt.misses = 0;
      return text.slice(learnt.pattern.lastIndex);
    }
    if (++learnt.misses > PATIENCE) this.learnt = undefined;
    return text;
  }

  /** Readers cope with indentation. It is only in the way where a wrapper stands behind it. */
  private withoutMargin(text: string): string {
    const margin = skipBlanks(text);
    const first = text.charAt(margin);
    // A time stamp may also open a message's further line, so it must start a block or repeat the last margin.
    const mayWrap = first === ":" || (MAY_FOLLOW_MARGIN.has(first) && (margin === this.margin || this.afterBlank));
    if (mayWrap && margin <= MAX_MARGIN) {
      const rest = text.slice(margin);
      const isQuote = first === ">" && (margin === this.margin || leadsToLandmark(rest));
      if (isQuote || wrappersFor(rest).some((wrapper) => !wrapper.ambiguous && lengthOf(wrapper, rest) > 0)) {
        this.margin = margin;
        return rest;
      }
    }
    if (margin < text.length) this.margin = 0;
    return text;
  }

  private believes(wrapper: Wrapper, name: string, rest: string, quotesBefore: number): boolean {
    if (wrapper === QUOTE) {
      return this.quotes < quotesBefore || (this.afterBlank && quotesBefore === 0) || leadsToLandmark(rest);
    }
    if (this.confirmed.has(name || wrapper)) return true;
    if (this.confirmed.size > MAX_NAMES || !leadsToLandmark(rest)) return false;
    this.confirmed.add(name ? copyOf(name) : wrapper);
    return true;
  }

  private notice(wrapper: Wrapper, text: string, length: number, name: string): void {
    if (wrapper === QUOTE) this.quotes++;
    else if (wrapper === BUILDKIT) this.sawBuildKit = true;
    else if (name !== "" && /[ \t]/.test(text.charAt(length - 1))) this.named = { prefix: text.slice(0, length), name };
    else if (wrapper === GITLAB) {
      this.sawGitLab = true;
      this.continues = text.charAt(length - 1) === "+";
    }
    if (wrapper.dated && this.startedAt === undefined) this.startedAt = dateIn(text);
  }
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

function nameIn({ pattern }: Wrapper, text: string): string {
  pattern.lastIndex = 0;
  return pattern.exec(text)?.[1] ?? "";
}

function dateIn(prefix: string): string | undefined {
  const [, day, time, zone] = /^\[?([\d/-]{10})[T ]([\d:]{8}(?:\.\d+)?)(Z|[+-]\d\d:?\d\d)?/.exec(prefix) ?? [];
  const date = new Date(`${day?.replaceAll("/", "-")}T${time}${zone ?? "Z"}`);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
