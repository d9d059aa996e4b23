import { has, isContainer, Trait, type Value } from "./model";

const NEEDS_ESCAPE = /["\\\0-\x1f]/;

/** One line of about `room` characters at most. The cost is bounded by `room`, not by the value. */
export function previewOf(value: Value, room: number): string {
  if (!isContainer(value)) return leafPreview(value, room);
  const separator = has(value, Trait.positional) ? " " : ", ";
  let inside = "";
  for (const child of value.children) {
    if (inside !== "") inside += separator;
    if (inside.length >= room) {
      inside += "…";
      break;
    }
    if (child.key !== undefined) inside += `${shorten(child.key, room)}: `;
    inside += previewOf(child, room - inside.length - 8);
  }
  return value.kind === "list" ? `[${inside}]` : `{${inside}}`;
}

function leafPreview(value: Value, room: number): string {
  if (value.kind === "elided") return "…";
  const text = shorten(value.text, Math.max(room, 24));
  const bare = value.kind === "scalar" || (has(value, Trait.loose) && text !== "" && !text.includes("\n"));
  return bare ? text : NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function shorten(text: string, room: number): string {
  return text.length > room ? `${text.slice(0, Math.max(room, 0))}…` : text;
}

/** A map's key as a step of a path. */
export function keyTextOf(key: Value): string {
  return isContainer(key) ? previewOf(key, 400) : key.text;
}
