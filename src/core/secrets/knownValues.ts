// Values that were secret in one place, to be found in every other.
import { copyOf } from "../log/text";
import type { Span } from "./span";

/** A shorter value would hide too much that only happens to be spelt the same. */
export const SHORTEST = 6;
const LONGEST_RESPELT = 500;
const CUT = /^(?:…|\.\.\.|<\.\.\. truncated>)/;

export class KnownValues {
  private readonly byStart = new Map<string, Set<string>>();

  add(value: string): void {
    if (this.has(value)) return;
    const lines = value.includes("\n") ? value.split("\n").filter((line) => !line.startsWith("-----")) : [];
    for (const secret of [value, ...lines].map((each) => each.trim())) {
      if (secret.length < SHORTEST) continue;
      for (const spelling of spellingsOf(secret)) {
        const start = spelling.slice(0, SHORTEST);
        const values = this.byStart.get(start) ?? new Set();
        this.byStart.set(copyOf(start), values.add(copyOf(spelling)));
      }
    }
  }

  has(value: string): boolean {
    return this.byStart.get(value.slice(0, SHORTEST))?.has(value) ?? false;
  }

  /** Each whole value, and each start of one that a printer cut short. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.byStart.size === 0) return spans;
    for (let start = 0; start + SHORTEST <= text.length; start++) {
      const values = this.byStart.get(text.slice(start, start + SHORTEST));
      if (!values) continue;
      let longest = start;
      for (const value of values) {
        let same = SHORTEST;
        while (same < value.length && value[same] === text[start + same]) same++;
        const end = start + same;
        if (same === value.length || CUT.test(text.slice(end, end + 15))) longest = Math.max(longest, end);
      }
      if (longest === start) continue;
      spans.push({ start, end: longest });
      start = Math.max(start, longest - SHORTEST);
    }
    return spans;
  }
}

/** A value as Go's printers, a URL, a subtest's name and a Kubernetes Secret spell it. */
function spellingsOf(value: string): string[] {
  if (value.length > LONGEST_RESPELT) return [value, JSON.stringify(value).slice(1, -1)];
  const bytes = [...new TextEncoder().encode(value)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0"));
  const escaped = value.replace(/[^\w.~-]/gu, (character) =>
    Array.from(new TextEncoder().encode(character), (byte) => `%${byte.toString(16).toUpperCase()}`).join(""),
  );
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    value.replaceAll(" ", "_"),
    escaped,
    btoa(String.fromCharCode(...bytes)).replace(/=+$/, ""),
    bytes.join(" "),
    hex.join(""),
    hex.map((digits) => `0x${digits}`).join(", "),
  ];
}
