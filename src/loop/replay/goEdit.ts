// Inserts sleeps into the text of one Go file.
import type { Site } from "../old/model";

export interface Sleep extends Pick<Site, "offset" | "position"> {
  micros: number;
  /** Where only one of several passes is late: that pass, and a name that is free in the package. */
  counter?: { name: string; pass: number };
}

interface Insertion {
  at: number;
  /** How many characters it replaces. */
  length?: number;
  text: string;
}

const ALIAS = "flakelenstime";
const COMMENT_OR_LITERAL = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/g;

/** `timeIsTaken`: another file of the package declares `time`, so no file may import that name. */
export function insertSleeps(source: Buffer, sleeps: Sleep[], timeIsTaken: boolean): string {
  const text = source.toString();
  const code = text.replace(COMMENT_OR_LITERAL, (found) => found.replace(/[^\n]/g, " "));
  const { name, insertion } = importOfTime(text, code, timeIsTaken);
  const insertions: Insertion[] = [
    ...(insertion ? [insertion] : []),
    ...sleeps.map((sleep) =>
      onLinesOfItsOwn(text, code, source.subarray(0, sleep.offset).toString().length, linesOf(sleep, name)),
    ),
    ...sleeps.flatMap(({ counter }) => (counter ? [{ at: text.length, text: counterDeclaration(counter.name) }] : [])),
  ];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return insertions
    .sort((a, b) => a.at - b.at)
    .reduceRight(
      (edited, { at, length = 0, text }) =>
        edited.slice(0, at) + text.replaceAll("\n", newline) + edited.slice(at + length),
      text,
    );
}

function linesOf({ micros, position, counter }: Sleep, time: string): string[] {
  const length = micros % 1000 === 0 ? `${micros / 1000} * ${time}.Millisecond` : `${micros} * ${time}.Microsecond`;
  const sleep = `${time}.Sleep(${length}) // Makes the flake happen.`;
  const lines = counter ? [`if ${counter.name}() == ${counter.pass} {`, `\t${sleep}`, "}"] : [sleep];
  return position === "deferred" ? ["defer func() {", ...lines.map((line) => `\t${line}`), "}()"] : lines;
}

function counterDeclaration(name: string): string {
  return `
var ${name}Count int

// ${name} counts unseen by the race detector. A lock or an atomic
// would order the goroutines that pass here, and could hide the race.
//
//go:norace
func ${name}() int {
\t${name}Count++
\treturn ${name}Count
}
`;
}

/** `code` is `text` with comments and literals blanked. */
function onLinesOfItsOwn(text: string, code: string, at: number, lines: string[]): Insertion {
  const start = text.lastIndexOf("\n", at - 1) + 1;
  const end = at + text.slice(at).search(/\r?\n|$/);
  const head = text.slice(start, at);
  const indent = /^[\t ]*/.exec(head)?.[0] ?? "";
  if (head === indent) return { at: start, text: lines.map((line) => `${indent}${line}\n`).join("") };

  const inner = /[{:]\s*$/.test(code.slice(start, at)) ? `${indent}\t` : indent;
  const added = lines.map((line) => `\n${inner}${line}`).join("");
  if (/^\s*(?:\/\/.*)?$/.test(text.slice(at, end))) return { at: end, text: added };
  const [before = "", after = ""] = [/[\t ]*$/.exec(head)?.[0], /^[\t ;]*/.exec(text.slice(at, end))?.[0]];
  return { at: at - before.length, length: before.length + after.length, text: `${added}\n${inner}` };
}

function importOfTime(text: string, code: string, timeIsTaken: boolean): { name: string; insertion?: Insertion } {
  const bodyStart = code.search(/^(?:func|type|var|const)\b|$(?![\s\S])/m);
  const imports = [
    ...text.slice(0, bodyStart).matchAll(/^\s*(?:import\b\s*\(?\s*)?([\p{L}\p{N}_.]+\s+)?"([^"\n]+)"/gmu),
  ];
  const namedTime = imports.filter(([, alias, path]) => (alias?.trim() ?? path?.split("/").at(-1)) === "time");
  const imported = namedTime.some(([, , path]) => path === "time");
  const shadowed = /(?<![\p{L}\p{N}_.])time(?![\p{L}\p{N}_.])/u.test(code.slice(bodyStart));
  if (imported && !shadowed) return { name: "time" };

  const free = namedTime.length === 0 && !shadowed && !timeIsTaken;
  const spec = free ? '"time"' : `${ALIAS} "time"`;
  return { name: free ? "time" : ALIAS, insertion: importInsertion(text, code, spec) };
}

function importInsertion(text: string, code: string, spec: string): Insertion {
  const group = /^import \(\s*?\n/m.exec(code);
  if (group) {
    let at = group.index + group[0].length;
    // Keeps the first block in gofmt's order.
    for (const [line, path = ""] of text.slice(at).matchAll(/\t(?:\S+ )?"([^"\n]+)"[^\n]*\n/gy)) {
      if (path > "time") break;
      at += line.length;
    }
    return { at, text: `\t${spec}\n` };
  }
  // Never just above another import: a comment above `import "C"` is code.
  const last = [...code.matchAll(/^import\b(?![\t ]*\()/gm)].at(-1);
  const start = (last ?? /^\uFEFF?[\t ]*package\b/m.exec(code))?.index ?? 0;
  return { at: start + text.slice(start).search(/\r?\n|$/), text: `${last ? "\n" : "\n\n"}import ${spec}` };
}
