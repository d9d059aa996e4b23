// A hunk of YAML is read in pieces: a new one begins wherever a line lies outside the one before.
import { dedent, indentOf, isBlank } from "../../values/lines";
import { container, elided, type Value } from "../../values/model";
import { parseYamlPart } from "../../values/syntaxes/yaml";
import type { Fragment } from "./fragments";
import { type Sign, type SignedLine, sideOf } from "./signedLines";

const KEY_LINE = /^\s*(?:- )?["']?[\w./-]{1,200}["']?:(?: |$)/;
const ITEM_LINE = /^\s*- /;

export function readYamlFragments(hunk: readonly SignedLine[], atStart: boolean): Fragment[] | undefined {
  const lines = hunk.filter(({ text }) => !isBlank(text));
  const keyed = lines.filter(({ text }) => KEY_LINE.test(text)).length;
  if (keyed === 0 || keyed + lines.filter(({ text }) => ITEM_LINE.test(text)).length < lines.length) return undefined;

  const fragments: Fragment[] = [];
  for (const [index, piece] of piecesOf(lines).entries()) {
    const first = piece[0]?.text ?? "";
    const isList = ITEM_LINE.test(first);
    const whole = atStart && index === 0;
    const [a, b] = [readSide(piece, "-", isList, whole), readSide(piece, "+", isList, whole)];
    if (!a || !b) return undefined;
    fragments.push({ a, b, depth: whole || (indentOf(first) === 0 && !isList) ? 0 : 1 });
  }
  return fragments;
}

function piecesOf(lines: readonly SignedLine[]): SignedLine[][] {
  // An item may be indented like the key above it, and still lies within it.
  const levelOf = ({ text }: SignedLine): number => indentOf(text) + (ITEM_LINE.test(text) ? 0.5 : 0);
  const pieces: SignedLine[][] = [];
  for (const line of lines) {
    const piece = pieces.at(-1);
    if (piece?.[0] && levelOf(line) >= levelOf(piece[0])) piece.push(line);
    else pieces.push([line]);
  }
  return pieces;
}

function readSide(piece: readonly SignedLine[], sign: Sign, isList: boolean, whole: boolean): Value | undefined {
  const text = dedent(sideOf(piece, sign).map((line) => line.text)).join("\n");
  const value = text === "" ? container(isList ? "list" : "map", []) : parseYamlPart(text);
  if (value && !whole) value.children = [elided(""), ...value.children];
  return value;
}
