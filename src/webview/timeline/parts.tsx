// Small pieces that several sections draw. A test's text only ever becomes a text node.
import type { JSX } from "preact";
import type { SourceLocation } from "../../core/model";
import { placeOf } from "../../core/text/phrases";
import { goToSource } from "./store";

const HUES = 5;

/** A goroutine's colour. Its lane, its name and its events all have it. */
export const hueOf = (lane: number): string => `hue-${lane % HUES}`;

export function SourceLink({ place }: { place: SourceLocation }): JSX.Element {
  return (
    <button type="button" class="link" title={`${place.file}:${place.line}`} onClick={() => goToSource(place)}>
      {placeOf(place)}
    </button>
  );
}

/** The pair is numbered in the order that passes. */
export function PairNumber({ mark }: { mark: "first" | "second" }): JSX.Element {
  return <span class="number">{mark === "first" ? 1 : 2}</span>;
}
