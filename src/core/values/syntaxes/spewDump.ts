// spew.Dump: each line opens a container, closes one or holds a leaf, so indentation is not needed.
//   (*pool.Pool)(0xc000010000)({
//    Tags: (map[string]int) (len=1) {
//     (string) (len=3) "app": (int) 3
//    },
//    Size: (*int)(0xc000010008)(3)
//   })
import { CUT_SHORT, container, elided, kindOfType, leaf, MAX_DEPTH, Trait, type Value } from "../model";
import { keyTextOf } from "../preview";
import { endOfQuoted, undoEscapes, unquote } from "../quotes";
import { endOfTypeBracket } from "../typeNames";
import { ADDRESS, goWord } from "../words";

const FIELD = /^([\p{L}_][\p{L}\d_]*): (?=\()/u;
const CLOSER = /^\}\)?(?:,?$|: )/;
const ADDRESSES = /^\(0x[\da-f]+(?:->0x[\da-f]+)*\)(?=\()/;
const SIZE = /^\((?:len=\d+ ?)?(?:cap=\d+)?\) /;
export const HEX_ROW = /^[\da-f]{8} +((?:[\da-f]{2} +){1,16})\|.{1,16}\|/;

/** Lines that stand for the parts of a dump that a hunk does not show. A count may follow the dots. */
export const UNKNOWN_OPENER = "(?) {";
export const UNKNOWN_ENTRIES = "...";

interface Open {
  value: Value;
  children: Value[];
}

export function parseSpewDump(text: string): Value | undefined {
  if (text[0] !== "(") return undefined;
  const roots: Value[] = [];
  const open: Open[] = [];
  let tooDeep = 0;
  const add = (value: Value, key: string | undefined): void => {
    const parent = open.at(-1);
    value.key = key;
    (parent?.children ?? roots).push(value);
    if (value.kind !== "struct") return;
    const children: Value[] = [];
    value.children = children;
    open.push({ value, children });
  };

  const lines = text.trimEnd().split("\n");
  for (const [index, untrimmed] of lines.entries()) {
    let line = untrimmed.trim();
    if (line === "") continue;
    const siblings = open.at(-1)?.children ?? roots;
    const previous = siblings.at(-1);
    if (tooDeep > 0 || (open.length > MAX_DEPTH && line.endsWith("{"))) {
      if (tooDeep === 0) siblings.push(leaf("text", line));
      else if (previous) previous.text += ` ${line}`;
      tooDeep += Number(line.endsWith("{")) - Number(CLOSER.test(line));
      continue;
    }

    let key: string | undefined;
    const closer = CLOSER.exec(line);
    if (closer) {
      const closed = open.pop();
      if (!closed) return undefined;
      settleKind(closed);
      if (!closer[0].endsWith(": ")) continue;
      key = keyTextOf(closed.value);
      open.at(-1)?.children.pop();
      line = line.slice(closer[0].length);
    } else if (open.length === 0 && previous) return undefined;

    const field = key === undefined ? FIELD.exec(line) : null;
    const read = readValue(field ? line.slice(field[0].length) : line, !field && key === undefined && open.length > 0);
    const next = read?.rest === undefined ? read : readValue(read.rest, false);
    if (read && next) {
      if (read !== next || key !== undefined) markAsMap(open.at(-1));
      add(next.value, field?.[1] ?? key ?? (read === next ? undefined : read.value.text));
    } else if (open.length > 0 && index === lines.length - 1 && isCutLine(line)) break;
    else if (open.length === 0 || !addOtherLine(line, siblings)) return undefined;
  }

  for (let unclosed = open.pop(); unclosed; unclosed = open.pop()) {
    unclosed.children.push(elided(CUT_SHORT));
    settleKind(unclosed);
  }
  return roots[0];
}

function isCutLine(line: string): boolean {
  return !HEX_ROW.test(line) && !line.startsWith(UNKNOWN_ENTRIES);
}

function markAsMap(parent: Open | undefined): void {
  if (parent) parent.value.kind = "map";
}

function settleKind({ value, children }: Open): void {
  if (value.kind === "map") return;
  const shown = children.filter((child) => child.kind !== "elided");
  const unnamed = shown.length > 0 && shown.every((child) => child.key === undefined);
  value.kind = kindOfType(value.type) ?? (unnamed ? "list" : "struct");
}

function addOtherLine(line: string, siblings: Value[]): boolean {
  const bytes = HEX_ROW.exec(line)?.[1];
  const previous = siblings.at(-1);
  if (bytes) {
    const offset = Number.parseInt(line.slice(0, 8), 16);
    if (siblings.length === 1 && previous?.kind === "elided") previous.count = offset;
    for (const hex of bytes.trim().split(/ +/)) siblings.push(goWord(`0x${hex}`));
  } else if (line.startsWith(UNKNOWN_ENTRIES)) {
    siblings.push(elided("not printed", 0, Number(line.slice(UNKNOWN_ENTRIES.length)) || undefined));
  } else if (line === "<max depth reached>") siblings.push(elided("too deep to be printed"));
  // A String method may return several lines.
  else if (previous?.kind === "scalar") previous.text += `\n${line.replace(/,$/, "")}`;
  else return false;
  return true;
}

/** `rest` is what follows a map's key. A container comes back as a struct that is still to be filled. */
function readValue(line: string, mayBeKey: boolean): { value: Value; rest?: string } | undefined {
  const typeEnd = line[0] === "(" ? endOfTypeBracket(line, 0) : -1;
  if (typeEnd < 0) return undefined;
  const type = line.slice(1, typeEnd - 1);
  const pointer = type[0] === "*";
  let body = pointer ? line.slice(typeEnd).replace(ADDRESSES, "") : line.slice(typeEnd);
  if (body[0] !== (pointer ? "(" : " ")) return undefined;
  body = body.slice(1).replace(SIZE, "");

  const stringEnd = body[0] === '"' ? endOfQuoted(body, 0) : -1;
  const keyEnd = mayBeKey ? body.indexOf(": (", Math.max(stringEnd, 0)) : -1;
  let value: Value;
  if (body === "{") value = container("struct", []);
  else if (stringEnd > 0) value = leaf("string", unquote(body.slice(0, stringEnd)));
  else if (body[0] === '"') value = leaf("string", undoEscapes(body.slice(1)), Trait.cut);
  else {
    const word = (keyEnd < 0 ? body.replace(/,$/, "") : body.slice(0, keyEnd)).slice(0, pointer ? -1 : undefined);
    // These are how %#v and spew's inline form print a pointer.
    if (pointer && (ADDRESS.test(word) || word === "nil" || /^0x[\da-f>x-]+\)/.test(word) || !body.includes(")")))
      return undefined;
    value = ADDRESS.test(word) ? leaf("scalar", word, Trait.address) : goWord(word);
  }
  if (line !== UNKNOWN_OPENER && type !== "interface {}") value.type = type;
  return keyEnd < 0 ? { value } : { value, rest: body.slice(keyEnd + 2) };
}
