// Credentials that a name gives away in running text: `DB_PASS=x`, `Password:x`, `"token": "x"`, `--token x`.
import { endOfQuoted } from "../values/quotes";
import { isAboutCredential, isPasswordName, isSecretName, isValue, looksGenerated, NAME_HINT } from "./names";
import { lineByLine, type Span, spansOf } from "./span";

const HINTS = new RegExp(NAME_HINT, "gi");
const NAME_CHARACTER = /[\w.-]/;
const LONGEST_NAME = 100;
const LONGEST_LIST = 50_000;

/** From the end of a name to its value. Each may follow a closing quote, and the `()` of a getter. */
const ASSIGNS = /(?:\\{0,7}["'])?\]?(?:\([^()\n]{0,60}\))?[ \t]*(?::=|=>|==?|:|>(?=[^<\n]{1,500}<\/))[ \t]*/y;
/** `{Name:DB_PASS Value:x}`, in any printer. */
const HAS_VALUE =
  /(?:\\{0,7}["'])?,?\s{1,80}(?:[-+]\s{1,80})?(?:\\{0,7}["'])?[Vv]alue(?:\\{0,7}["'])?:[ \t]*|\\{0,7}"?,\\{0,7}"?[Vv]alue\\{0,7}"?:|" value=/y;
const FOLLOWS_FLAG = /\\{0,7}", ?|[ \t]+/y;
const QUOTED_IN_PROSE = /(?: is| was| of)? (?=\\{0,7}["'`])/y;
/** What spew, `%#v`, go-cmp and Gomega put before a value: its type, its length and its address. */
const TYPE =
  /(?:&?[\w.]{1,60}\{(?:String|[Vv]alue):|\((?:\*?(?:\[\d*\])?(?:string|byte|u?int\d*|interface \{\}|\w+\.\w+)|len=\d+(?: cap=\d+)?|0x[\da-f]+)\) ?(?=[^\s,})])|\((?=\(len|")|<[^<>\n]{1,80}>: |&(?=")|(?:\[\d*\])?[A-Za-z][\w.]{0,60}\((?=["`])|[se](?="))*/y;
const LIST =
  /(?:\[\d*\](?:string|byte|uint8|any|interface ?\{\})|(?:strings|bytes)\.Join\(|\()?\{(?=\s*(?:[-+]\s+)?(?:["`]|0x|[\da-f]{8} |\.\.\.))|\(\n|\[(?!\]|\d+\]\w)/y;
const STRUCTURE = /[&*]?(?:\[\d*\])?[\w.]*\{(?:\s|\}|\\{0,7}"|\w+:|[\w.]*\{)|map\[|\[\]|\(\*?[\w.]+\)\(/y;
/** The other side of a comparison: `token = "a", want "b"`. */
const OTHER_SIDE = /\\{0,7}["'`]?[,;]? (?:\(?(?:but )?(?:want(?:ed)?|expected|got|actual|have)[:=]? ?|!= |→ )/y;
/** `%+v` puts no quotes around a value with spaces: it ends at the next field. */
const UP_TO_NEXT_FIELD = /[^\s{}][^\n{}]{0,100}?(?= [A-Za-z_]\w*:|\}+(?:[\s,\]]|$))/y;
/** How Kubernetes names a Secret. */
const NAMESPACED_NAME = /^(?:[a-z]+|[a-z][a-z\d]*(?:-[a-z\d]+)+)\/[a-z][a-z\d]*(?:-[a-z\d]+)+$/;
const SCHEME = /(?:Bearer|Basic|Negotiate|NTLM|[Tt]oken|ApiKey|SharedKey) /y;
/** These are followed by a list of parameters, and not by one word. */
const SCHEME_WITH_LIST = /(?:Digest|OAuth|Signature|AWS4-HMAC-SHA256) /y;

export function namedSecretsIn(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const hint of text.matchAll(HINTS)) {
    if (hint.index < end) continue;
    let start = hint.index;
    while (start > end && hint.index - start < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    for (end = hint.index; NAME_CHARACTER.test(text.charAt(end)); ) end++;
    const name = text.slice(start, end);
    // `token.go:12` is a place, and `auth.(*Store)` a function.
    if (name.endsWith(".") || !isSecretName(name)) continue;
    // `unexpected token: IDENT` is a parser's error, and no credential.
    if (
      name === "token" &&
      /[Uu]nexpected $/.test(text.slice(Math.max(0, start - 11), start)) &&
      after(/:? [A-Z_]+\b/y, text, end)
    )
      continue;
    const found = valuesAfter({ text, name, start, end });
    spans.push(...found.filter((span) => mayBeValueOf(name, text.slice(span.start, span.end))));
    end = Math.max(end, found[0]?.end ?? 0);
  }
  return [...spans, ...manifestDataIn(text)];
}

/** `tokens = 3` and `pass: 3` are counts, and `auth=enabled` is a setting. */
function mayBeValueOf(name: string, value: string): boolean {
  if (/^\d{1,5}(?:$| )/.test(value) && (!isPasswordName(name) || /^pass$/i.test(name))) return false;
  if (/^\d+$/.test(value) && /tokens$|fenc\w*token$/i.test(name)) return false;
  return isValue(value) && (!/auth$/i.test(name) || looksGenerated(value));
}

/** The values under `data:` in the YAML of a Kubernetes Secret, whose keys are the user's own. */
function manifestDataIn(text: string): Span[] {
  if (!text.includes("kind: Secret")) return [];
  return [...text.matchAll(/\b(?:data|stringData):(?=\n)/g)].flatMap(({ index, 0: key }) =>
    indentedLines(text, index, index + key.length).map(({ start, end }) => ({
      start: after(/[\w.-]+: /y, text, start) ?? start,
      end,
    })),
  );
}

interface Field extends Span {
  text: string;
  name: string;
}

/** The offset after `pattern`, where it matches at `at`. */
function after(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function valuesAfter(field: Field): Span[] {
  const { text, name, start, end } = field;
  // The end of an import path, a URL or a subtest's name: `example.com/auth: …`.
  const endsPath = text[start - 1] === "/" && text[end] !== "=";
  const assigned = after(HAS_VALUE, text, end) ?? (endsPath ? undefined : after(ASSIGNS, text, end));
  const flagged = name.startsWith("-") ? after(FOLLOWS_FLAG, text, end) : undefined;
  const at = assigned ?? (flagged !== undefined && text[flagged] !== "-" ? flagged : undefined);
  const spans = at === undefined ? mentionedValue(field) : valueAt(field, after(TYPE, text, at) ?? at);
  const last = spans.at(-1);
  const other = last && after(OTHER_SIDE, text, last.end);
  return other === undefined ? spans : [...spans, ...(quotedAt(text, other) ?? [wordAt(field, other)])];
}

/** `bad password "x"`, or `using token x9f3…`. A Kubernetes `secret "name"` is only named. */
function mentionedValue(field: Field): Span[] {
  const { text, name, end } = field;
  if (!/(?:password|passphrase|token|api[-_]?key)$/i.test(name)) return [];
  const quote = after(QUOTED_IN_PROSE, text, end);
  const word = after(/(?: is| was)? /y, text, end);
  const spans = quote !== undefined ? quotedAt(text, quote) : word !== undefined ? [wordAt(field, word)] : [];
  return (spans ?? []).filter((span) => {
    const value = text.slice(span.start, span.end);
    if (quote !== undefined) return isPasswordName(name) || looksGenerated(value);
    return /^(?=.*\d)(?=.*[A-Za-z])[\w+=.~-]{8,}$/.test(value);
  });
}

function valueAt(field: Field, at: number): Span[] {
  const { text, name } = field;
  const written = quotedValueAt(field, at) ?? listAt(field, at) ?? blockAt(field, at);
  if (written) return written.flatMap((span) => withoutScheme(text, span));
  // A structure is left to trees.ts, which finds the secrets among its fields.
  if (after(STRUCTURE, text, at) !== undefined) return [];
  const credential = after(SCHEME, text, at);
  if (credential !== undefined) return [wordAt(field, credential)];
  const parameters = after(SCHEME_WITH_LIST, text, at);
  if (parameters !== undefined) return [{ start: parameters, end: after(/[^\n\]]{0,2000}/y, text, parameters) ?? at }];
  if (/cookie$/i.test(name) && after(/[^\s=]{1,100}=/y, text, at))
    return [{ start: at, end: endOfValueLine(field, at) }];
  const separator = text.slice(field.end, at);
  if (/^: +$/.test(separator)) return afterColon(field, at);
  const isStructField = separator.endsWith(":") && (/^[A-Z]/.test(name) || text[field.start - 1] === "{");
  const end = isStructField ? after(UP_TO_NEXT_FIELD, text, at) : undefined;
  const word = wordAt(field, at);
  return [end !== undefined && /\s/.test(text.charAt(word.end)) ? { start: at, end: Math.max(end, word.end) } : word];
}

/**
 * The value after `name: `, if it is one. In a wrapped error, such as `get token: timed out`, prose follows instead.
 */
function afterColon(field: Field, at: number): Span[] {
  const { text, name, start } = field;
  const word = wordAt(field, at);
  const value = text.slice(word.start, word.end);
  const isYaml = /(?:^|\n|\\n)[-+\s]*$/.test(text.slice(Math.max(0, start - 80), start));
  if (text[word.end] === ":" || /^Test[A-Z_]/.test(name) || /^(?:got|want|expected)$|^[A-Z][A-Za-z]*:/.test(value))
    return [];
  if (
    (!isPasswordName(name) && isAboutCredential(value)) ||
    (/^secret$/i.test(name) && !isYaml && NAMESPACED_NAME.test(value))
  )
    return [];
  const rest = { start: at, end: endOfValueLine(field, at) };
  if (isPasswordName(name) && isYaml) return [rest];
  const standsAlone = word.end === rest.end && (isYaml || (isPasswordName(name) && !/^[A-Z]{1,4}$/.test(value)));
  return standsAlone || looksGenerated(value) ? [word] : [];
}

/** `%v` adds no quotes, so in `Password:"a"b` they are part of the value, which goes on after them. */
function quotedValueAt(field: Field, at: number): Span[] | undefined {
  const spans = quotedAt(field.text, at);
  const last = spans?.at(-1);
  const rest = last && after(/\\{0,7}["'`](?=[\p{L}\p{N}!#$%*+=?@^_~-])/uy, field.text, last.end);
  return rest === undefined ? spans : lineByLine(field.text, { start: at, end: wordAt(field, rest).end });
}

/** The content of a string, which may itself lie inside a string, or be cut short. */
function quotedAt(text: string, at: number): Span[] | undefined {
  const start = after(/\\{0,7}["'`]/y, text, at);
  if (start === undefined) return undefined;
  const quote = text.slice(at, start);
  const lineEnd = (): number => after(/[^\n]*/y, text, start) ?? start;
  if (quote === "`") return lineByLine(text, { start, end: Math.max(text.indexOf("`", start), 0) || lineEnd() });
  const end = quote.length === 1 ? endOfQuoted(text, at) - 1 : endOfEscaped(text, quote, start);
  return [{ start, end: end < 0 || text.slice(start, end).includes("\n") ? lineEnd() : end }];
}

function endOfEscaped(text: string, quote: string, from: number): number {
  let end = text.indexOf(quote, from);
  while (end > from && text[end - 1] === "\\") end = text.indexOf(quote, end + quote.length);
  return end;
}

/** The strings or bytes of a list, such as a header's values. */
function listAt({ text, name }: Field, at: number): Span[] | undefined {
  const start = after(LIST, text, at);
  if (start === undefined) return undefined;
  const body = text.slice(start, start + LONGEST_LIST);
  const closer =
    body.startsWith("\n") || text[start - 1] === "\n" ? /\n[-+\s]*[)}\]]/ : /[}\]](?=[\s,)}\]]|\\{0,7}"|$)|\n/;
  const inside = body.slice(0, closer.exec(body)?.index);
  if (/^\s*&?[\w.]*\{/.test(inside)) return [];
  const isBytes = /^\s*(?:[-+]\s+)?(?:0x|[\da-f]{8} |\d+ \d)/.test(inside);
  const strings =
    isBytes || inside.includes('"""')
      ? []
      : spansOf(/"((?:[^"\\\n]|\\[^"\n]|\\"(?![,\]}]|$))+?)\\{0,7}"(?=[,\]}\s]|$)/dg, inside, start);
  const spans = strings.length > 0 ? strings : lineByLine(text, { start, end: start + inside.length });
  // A lexer's `tokens` are no credentials.
  const isSecret = (value: string): boolean =>
    !/^""",?$/.test(value) && (!/tokens$/i.test(name) || looksGenerated(value));
  return spans.filter((span) => isSecret(text.slice(span.start, span.end)));
}

/** A YAML block scalar. */
function blockAt({ text, start }: Field, at: number): Span[] | undefined {
  const first = after(/[|>][-+]?(?=\n)/y, text, at);
  return first === undefined ? undefined : indentedLines(text, start, first);
}

/** The lines after `lineEnd` that are indented more than the key at `keyStart`. */
function indentedLines(text: string, keyStart: number, lineEnd: number): Span[] {
  const column = keyStart - text.lastIndexOf("\n", keyStart) - 1;
  const end = after(new RegExp(String.raw`(?:\n[-+\s][^\S\n]{${column},}\S[^\n]*)*`, "y"), text, lineEnd);
  return lineByLine(text, { start: lineEnd, end: end ?? lineEnd });
}

/** A value without quotes. It may hold any punctuation, so it ends only where its string, URL or list does. */
function wordAt({ text, start: nameStart }: Field, start: number): Span {
  const opener = text.charAt(nameStart - 1);
  const isInString = /["']/.test(opener) && text[start - 1] === "=";
  const run = text.slice(start, after(isInString ? /[^\n]{0,5000}/y : /\S{0,5000}/y, text, start));
  const ends = [
    isInString ? new RegExp(String.raw`\\{0,7}${opener}| \w+=`) : /\\{1,7}["nrt]|["'`](?=[,:;)}\]]|$)/,
    /[?&]/.test(opener) ? /[&#"]/ : /&\w+=/,
    /[,;]\\{0,7}"?[A-Za-z_][\w -]*\\{0,7}"?[:=]/,
    /<\//,
    /[,;:)}\]]+$/,
  ];
  const value = ends.reduce((rest, pattern) => rest.slice(0, pattern.exec(rest)?.index), run);
  return { start, end: start + value.length };
}

function endOfValueLine({ text }: Field, at: number): number {
  const line = text.slice(at, after(/(?:[^\n"\\]|\\[^rn"]){0,5000}/y, text, at));
  return at + line.trimEnd().length;
}

/** `Bearer` stays, so that the token alone is known as the secret. */
function withoutScheme(text: string, span: Span): Span {
  return { start: Math.min(after(SCHEME, text, span.start) ?? span.start, span.end), end: span.end };
}
