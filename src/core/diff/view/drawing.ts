// What a row, the selected row's detail and a listed change show.
import { count } from "../../text/count";
import { describePath, describeSubtlety } from "../describe";
import type { Cell, DiffNode } from "../model";
import { type Folding, firstNodeOf, isFold } from "./folding";
import type { Detail, DrawnValue, ListedChange, Row, RowSide, Segment, Side } from "./model";
import type { Outline } from "./outline";
import { aroundFirstMark, contrast, makeVisible, markMatches } from "./segments";

interface Room {
  /** Characters before the first highlight, and in all. */
  lead: number;
  limit: number;
  keepLines: boolean;
}

const ONE_LINE: Room = { lead: 18, limit: 240, keepLines: false };
const IN_FULL: Room = { lead: 2_000, limit: 20_000, keepLines: true };
const MEMBERS: Partial<Record<Cell["kind"], string>> = { struct: "field", map: "key", list: "element" };
const STYLES: Record<Cell["kind"], DrawnValue["style"]> = {
  scalar: "scalar",
  string: "string",
  text: "text",
  elided: "omitted",
  struct: "preview",
  map: "preview",
  list: "preview",
};

export function drawRow(outline: Outline, folding: Folding, id: number, query: string): Row {
  const level = outline.levels[firstNodeOf(id)] ?? 1;
  const open = folding.isOpen(id);
  if (isFold(id)) return { id, level, open, status: "fold", remark: describeFold(outline, folding.membersOf(id)) };

  const node = outline.node(id);
  const values = drawValues(node, ONE_LINE, query);
  const side = (name: Side, key: string): RowSide | undefined => {
    const value = values[name];
    if (!value) return undefined;
    // The rows below an open composite say more than its preview would, but an element is known by its first fields.
    const type = open && !isElement(outline, id) ? (node[name]?.type ?? (key ? "" : bareShape(node[name]))) : undefined;
    return {
      key: makeVisible(markMatches([{ text: isElement(outline, id) && key ? `[${key}]` : key }], query), false),
      value: type === undefined ? value : { style: "preview", segments: makeVisible([{ text: type }], false) },
    };
  };
  const status = statusOf(outline, id);
  return {
    id,
    level,
    open,
    status,
    a: side("a", node.key),
    b: side("b", node.keyB ?? node.key),
    remark: remarkOn(node),
  };
}

export function drawDetail(outline: Outline, id: number, query: string): Detail {
  const node = outline.node(id);
  const { a, b } = drawValues(node, IN_FULL, query);
  const typed = (side: Side): string | undefined => node.change?.types?.[side] ?? node[side]?.type;
  return {
    path: shownPath(outline, id),
    remark: remarkOn(node),
    a: a && { ...a, type: typed("a") },
    b: b && { ...b, type: typed("b") },
  };
}

export function drawChange(outline: Outline, id: number): ListedChange {
  const node = outline.node(id);
  return { path: shownPath(outline, id), ...drawValues(node, { ...ONE_LINE, limit: 80 }, ""), remark: remarkOn(node) };
}

/** Stands in a row that has neither a name nor a type. */
function bareShape(cell: Cell | undefined): string {
  return cell?.kind === "list" ? "[…]" : cell?.kind === "struct" || cell?.kind === "map" ? "{…}" : "";
}

function shownPath(outline: Outline, id: number): string {
  const path = describePath(outline.pathOf(id));
  return outline.node(id).change?.partialPath ? `…${path}` : path;
}

function isElement(outline: Outline, id: number): boolean {
  const parent = outline.nodes[outline.parentOf(id)];
  return (parent?.a ?? parent?.b)?.kind === "list";
}

function statusOf(outline: Outline, id: number): Row["status"] {
  const { a, b, change } = outline.node(id);
  if (change && !outline.counts(change)) return "ignored";
  if (!a !== !b) return a ? "only-a" : "only-b";
  if (change) return "changed";
  return outline.holdsChange[id] ? "contains" : "equal";
}

function remarkOn({ change }: DiffNode): string | undefined {
  if (change?.noise) return "an address, which differs in every run";
  if (change?.types) return `${change.types.a} against ${change.types.b}`;
  return change?.subtlety && describeSubtlety(change.subtlety);
}

function describeFold(outline: Outline, members: number[]): string {
  const parent = outline.node(outline.parentOf(members[0] ?? 0));
  const noun = MEMBERS[(parent.a ?? parent.b)?.kind ?? "struct"] ?? "line";
  const names = members.slice(0, 12).map((id) => outline.node(id).key);
  const named = names.every((name) => /^\D/.test(name))
    ? `: ${names.join(", ")}${members.length > 12 ? ", …" : ""}`
    : "";
  const [drawn] = makeVisible([{ text: `${count(members.length, `equal ${noun}`)}${named}` }], false);
  return drawn?.text ?? "";
}

function drawValues({ a, b, change }: DiffNode, room: Room, query: string): Partial<Record<Side, DrawnValue>> {
  const isLeaf = (cell: Cell | undefined): cell is Cell => cell !== undefined && STYLES[cell.kind] !== "preview";
  const marked = change && !change.noise && isLeaf(a) && isLeaf(b) && a.text !== b.text && contrast(a.text, b.text);
  const draw = (cell: Cell | undefined, segments: Segment[] | undefined): DrawnValue | undefined => {
    if (!cell) return undefined;
    const found = markMatches(segments ?? [{ text: cell.text }], query);
    const style = STYLES[cell.kind];
    return { style, segments: makeVisible(aroundFirstMark(found, room.lead, room.limit), room.keepLines) };
  };
  return { a: draw(a, marked ? marked.a : undefined), b: draw(b, marked ? marked.b : undefined) };
}
