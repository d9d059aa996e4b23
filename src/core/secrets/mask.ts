// Whatever is meant to leave the machine is made from a copy that went through here.
import { diffsInMessage, diffsOf } from "../diff/diffsOf";
import type { Change, ObjectDiff } from "../diff/model";
import type { Failure } from "../model";
import { dumpIn } from "../values/dumpIn";
import { parseValue } from "../values/parse";
import { undoEscapes } from "../values/quotes";
import { namedSecretsIn } from "./fields";
import { KnownValues, SHORTEST } from "./knownValues";
import { isSecretName, isValue, looksGenerated, NAME_HINT } from "./names";
import { secretByteRows, secretsInPieces } from "./pieces";
import { shapedSecretsIn } from "./shapes";
import { HIDDEN, hideSpans, type Span, spansOf } from "./span";
import { type Found, secretsInDiff, secretsInValue, stringsInDiff } from "./trees";

/** Fields that hold Flakelens's own keywords. They are never masked, even if a password happens to be `failed`. */
const OWN_WORDS = /^(?:kind|role|op|level|state|confidence|outcome|verdict|framework|cause|type|subtlety|pass)$/;
const LONGEST_SKIMMED_LINE = 100_000;
const MAY_HOLD_SECRET = new RegExp(`${NAME_HINT.source}|Opaque`, "i");

/** The secrets of one document. First `learn` from everything that it is made of, then `hide` each part. */
export class Secrets {
  private readonly values = new KnownValues();
  /** Found by their place in a tree, and too short to hide everywhere. */
  private readonly shortValues = new Set<string>();
  private readonly changes = new Set<string>();
  /** The texts in whose trees a secret was found. */
  private readonly holders = new Set<string>();

  /** Looks for secrets in any plain data: text, failures, results, or an environment. */
  learn(data: unknown): this {
    if (typeof data === "string") this.learnText(data);
    else if (Array.isArray(data)) for (const item of data) this.learn(item);
    else if (typeof data === "object" && data !== null) {
      for (const [key, value] of Object.entries(data)) {
        if (typeof value === "string" && isSecretName(key) && isValue(value)) this.values.add(value);
        this.learn(value);
      }
      if (isFailure(data)) this.learnFailure(data);
    }
    return this;
  }

  /** A quick look at a piece of a whole log. Among so many lines, a plain word after `token:` is likely prose. */
  skim(text: string): void {
    for (const { secret } of secretsPrintedIn(text)) this.values.add(secret);
  }

  /** Skims a text that comes in pieces, line by line, so that no secret is cut in two. */
  skimmer(): (piece: string) => void {
    let unfinished = "";
    return (piece) => {
      const text = unfinished + piece;
      const end = text.lastIndexOf("\n") + 1;
      unfinished = text.slice(end).slice(-LONGEST_SKIMMED_LINE);
      this.skim(text.slice(0, end));
    };
  }

  /** A deep copy, with `***` for each secret that was learnt or that stands out by itself. */
  hide<Data>(data: Data): Data {
    if (typeof data === "string") return this.hideText(data) as Data;
    if (Array.isArray(data)) return data.map((item) => this.hide(item)) as Data;
    if (typeof data !== "object" || data === null) return data;
    const entries = Object.entries(data).map(([key, value]) => {
      if (typeof value !== "string") return [key, this.hide(value)];
      if (OWN_WORDS.test(key) && /^[a-z-]+$/.test(value)) return [key, value];
      const isSecret = isValue(value) && (isSecretName(key) || (/^[ab]$/.test(key) && this.isSecretChange(data)));
      return [key, isSecret ? HIDDEN : this.hideText(value)];
    });
    return Object.fromEntries(entries) as Data;
  }

  private hideText(text: string): string {
    const find = (searched: string): Span[] => [...spansIn(searched), ...this.values.spansIn(searched)];
    const short = this.shortValues.size > 0 && MAY_HOLD_SECRET.test(text) ? spansOf(SHORT_VALUE, text) : [];
    const spans = [
      ...find(text),
      ...secretsInPieces(text, find),
      ...short.filter(({ start, end }) => this.shortValues.has(text.slice(start, end))),
    ];
    return hideSpans(text, [...spans, ...secretByteRows(text, spans.length > 0 || this.holders.has(text), find)]);
  }

  private isSecretChange({ path, a = null, b = null }: Partial<Change>): boolean {
    return Array.isArray(path) && this.changes.has(keyOf({ path, a, b }));
  }

  private learnText(text: string): void {
    const values = valuesIn(text);
    for (const value of values) this.values.add(value);
    if (values.length === 0 && !MAY_HOLD_SECRET.test(text)) return;
    for (const diff of diffsInMessage(text, 0)) this.learnDiff(diff, text);
    for (const part of new Set([text, ...text.split("\n")])) {
      const dump = MAY_HOLD_SECRET.test(part) ? dumpIn(part) : undefined;
      const tree = dump === undefined ? undefined : parseValue(dump);
      if (tree) this.addFound(secretsInValue(tree), text);
    }
  }

  /** A comparison may be spread over several messages, or over two dumps. */
  private learnFailure(failure: Failure): void {
    if (failure.messages.length < 2 && !failure.dumps) return;
    for (const diff of diffsOf(failure)) {
      this.learnDiff(diff, failure.messages.find(({ logLine }) => logLine === diff.logLine)?.text ?? "");
    }
  }

  /** `message` is the text that the diff was read from, whose words may name its values. */
  learnDiff(diff: ObjectDiff, message = ""): this {
    this.addFound(secretsInDiff(diff, wordsAbout(message, diff)), message);
    for (const text of stringsInDiff(diff.root)) for (const value of valuesIn(text)) this.values.add(value);
    // What is compared with a secret is one too.
    for (const { a, b } of diff.changes) {
      if (a === null || b === null || !(this.values.has(a) || this.values.has(b))) continue;
      for (const side of [a, b]) if (isValue(side)) this.values.add(side);
    }
    return this;
  }

  private addFound(found: Found[], text: string): void {
    if (found.length > 0) this.holders.add(text);
    for (const { value, changes } of found) {
      for (const change of changes) this.changes.add(keyOf(change));
      if (value.length < SHORTEST) this.shortValues.add(value);
      else this.values.add(value);
    }
  }
}

/** Up to five characters that stand as a value: in quotes, or after a colon or a side's name. */
const SHORT_VALUE = /(?<=["'`]|: ?|\b(?:got|want|expected) )([^\s"'`\\,:)}\]]{1,5})(?=[\s"'`\\,)}\]]|$)/dg;

/** A deep copy without secrets. Those of `alsoSeen`, such as the failures behind a result, are hidden in it too. */
export function masked<Data>(data: Data, ...alsoSeen: unknown[]): Data {
  return new Secrets().learn([alsoSeen, data]).hide(data);
}

/** What a skim of a log finds, in a form that can be `alsoSeen`. */
export function secretsPrintedIn(log: string): { secret: string }[] {
  const values = valuesIn(log).filter((value) => looksGenerated(value) && !/\s/.test(value));
  return values.map((secret) => ({ secret }));
}

export function maskSecrets(text: string): string {
  return masked(text);
}

/** A text is searched once to learn its secrets, and at once again to hide them. */
let lastSearch: { text: string; spans: Span[] } | undefined;

function spansIn(text: string): Span[] {
  if (text.length < 5) return [];
  if (lastSearch?.text === text) return lastSearch.spans;
  const spans = [...shapedSecretsIn(text), ...namedSecretsIn(text)].filter(({ start, end }) =>
    isValue(text.slice(start, end)),
  );
  lastSearch = { text, spans };
  return spans;
}

/** Each secret as it is printed, and as it was before it was escaped. */
function valuesIn(text: string): string[] {
  return spansIn(text).flatMap(({ start, end }) => {
    const value = text.slice(start, end);
    const unescaped = undoEscapes(value).replace(/%[2-7][\dA-F]/g, decodeURIComponent);
    return unescaped === value ? [value] : [value, unescaped];
  });
}

/** What a message says beside its two values: its first and last line, where testify and Gomega put a description. */
function wordsAbout(message: string, { raw }: ObjectDiff): string {
  const lines = message.trim().split("\n");
  const ends = `${lines[0]?.slice(0, 500)} ${lines.at(-1)?.slice(0, 500)}`;
  return ends.replace(raw.a, " ").replace(raw.b, " ");
}

function keyOf({ path, a, b }: Pick<Change, "path" | "a" | "b">): string {
  return JSON.stringify([path, a, b]);
}

function isFailure(data: object): data is Failure {
  return "span" in data && "kind" in data && "messages" in data && Array.isArray(data.messages);
}
