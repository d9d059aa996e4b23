// Messages that people write:
//   got 2, want 3        expected status 200 but got 404        Sum(1, 2) = 2; want 3
//   Expected: <1> Actual: <0>        want:⏎{…}⏎got:⏎{…}        2 != 3
// Prose has these words too, so both sides must read as values of one kind, or stand behind `label:`.
import { blockOf } from "../../values/lines";
import { container, isContainer, leaf, Trait, type Value } from "../../values/model";
import { parsePair, parseValue } from "../../values/parse";
import { undoEscapes } from "../../values/quotes";
import { align } from "../align/align";
import type { Comparison } from "../comparison";
import { isOutranked, type Label, labelsIn } from "../prose/labels";
import { type Sides, sidesOfPair, sidesOfWantAlone } from "../prose/sides";
import { type Range, Skeleton } from "../prose/skeleton";
import { TYPE_AFTER } from "../prose/terms";
import { sidesWithoutLabels } from "../prose/unlabelled";

// A hexadecimal value that stands alone may be a checksum, so it is not ignored as a pointer.
const ALIGNED_ADDRESS = /^0x[\da-f]{8,11}[08]$/;
const TYPE_AT_END = new RegExp(`${TYPE_AFTER.source}$`);

export function readHandWritten(message: string): Comparison[] | undefined {
  if (!/want|exp|got|should|must|not|!=| vs|instead of|match|diff|equal/i.test(message)) return undefined;
  const skeleton = new Skeleton(message);
  const labels = labelsIn(skeleton.text);
  const found: Comparison[] = [];
  let from = 0;
  for (let index = 0; index < labels.length; index++) {
    const [label, next, further] = [labels[index] as Label, labels[index + 1], labels[index + 2]];
    if (label.start < from || isOutranked(labels, index)) continue;
    const paired = next && next.role !== label.role ? next : undefined;
    const sides =
      (paired && sidesOfPair(skeleton.text, label, paired, labels.slice(index + 2))) ??
      (label.role === "want" && !paired?.strong
        ? sidesOfWantAlone(skeleton.text, from, label, (paired ? further : next)?.start ?? skeleton.text.length)
        : undefined);
    if (!sides) continue;
    found.push(compare(skeleton, sides));
    from = Math.max(sides.a.at(-1)?.end ?? 0, sides.b.at(-1)?.end ?? 0);
  }
  if (found.length > 0) return found;

  const sides = sidesWithoutLabels(skeleton.text);
  return sides && [compare(skeleton, sides)];
}

function compare(skeleton: Skeleton, sides: Sides): Comparison {
  const textsOf = (ranges: Range[]): string[] =>
    ranges.map(({ start, end }) => blockOf(skeleton.slice(start, end).split("\n")).trimEnd());
  const [textsA, textsB] = [textsOf(sides.a), textsOf(sides.b)];
  const pairs = textsA.map((text, index) => valuesOf(text, textsB[index] ?? ""));
  const [only] = pairs;
  // A function with several results.
  const tuple = (side: "a" | "b"): Value =>
    container(
      "list",
      pairs.map((pair) => pair[side]),
    );
  const root = only && pairs.length === 1 ? align("", only.a, only.b) : align("", tuple("a"), tuple("b"));
  return {
    format: only?.syntax ?? "%v",
    labels: sides.labels,
    root,
    raw: { a: textsA.join(", "), b: textsB.join(", ") },
  };
}

function valuesOf(printedA: string, printedB: string): { a: Value; b: Value; syntax: string } {
  const [a, b] = [unwrap(printedA), unwrap(printedB)];
  const pair = parsePair(a.text, b.text);
  const areAddresses = [a, b].every(({ text }) => ALIGNED_ADDRESS.test(text) || /^<?nil>?$/.test(text));
  const typedValue = (parsed: Value, { text, type, quoted }: Unwrapped): Value => {
    let value = parsed;
    if (quoted && !isContainer(parsed)) value = leaf("string", undoEscapes(text), Trait.loose);
    else if (areAddresses && text[0] === "0") value = leaf("scalar", text, Trait.address);
    else if (parsed.kind === "text" && !parseValue(text) && text.length < 200)
      value = leaf("string", text, Trait.loose);
    return type ? { ...value, type } : value;
  };
  return { a: typedValue(pair.a, a), b: typedValue(pair.b, b), syntax: pair.syntax };
}

interface Unwrapped {
  text: string;
  type: string | undefined;
  quoted: boolean;
}

/** `'text'`, `<1>`, and a type after the value: `3 (int64)`. */
function unwrap(printed: string): Unwrapped {
  const suffix = TYPE_AT_END.exec(printed.slice(-100));
  const text = suffix ? printed.slice(0, -suffix[0].length) : printed;
  const quoted = text.length > 1 && text[0] === "'" && text.endsWith("'");
  const angled =
    text[0] === "<" &&
    text.endsWith(">") &&
    text !== "<nil>" &&
    !/[<>]/.test(text.slice(1, -1).replaceAll("<nil>", ""));
  return { text: quoted || angled ? text.slice(1, -1) : text, type: suffix?.[1], quoted };
}
