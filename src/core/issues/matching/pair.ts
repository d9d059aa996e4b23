// The two messages of two failures that are most alike, and where they agree and differ.
import type { SourceLocation } from "../../model";
import type { Complaint, Evidence } from "../reading/evidence";
import type { Weigh } from "./finding";
import { type Likeness, likenessOf } from "./likeness";

export interface Pair extends Likeness {
  ours: Complaint;
  theirs: Complaint;
  sameFile: boolean;
  /** How many lines apart they, or the lines that called their helper, are in one file. */
  drift: number;
}

/** One format string gives the same words but for a name or two. */
export const ALIKE = 0.78;
export const EQUAL = 0.92;
/** How many lines apart two sightings of one assertion may be, by how much else they have to show for it. */
export const DRIFT = { inPlace: 2, otherValues: 20, otherRow: 40, most: 80 };

/** A test that fails on several lines may have been pasted from any of them. */
export function closestPair(a: Evidence, b: Evidence, anyLine: boolean, weigh: Weigh): Pair | undefined {
  const pairs = a.complaints.flatMap((ours, i) =>
    b.complaints
      .filter((_, j) => i === 0 || (anyLine && j === 0))
      .map((theirs) => {
        const sameFile = ours.file !== undefined && ours.file === theirs.file;
        const drift = Math.max(linesApart(ours, theirs), linesApart(ours.caller, theirs.caller));
        return { ours, theirs, sameFile, drift, ...likenessOf(ours.wording, theirs.wording, weigh) };
      }),
  );
  return pairs.sort((x, y) => y.share - x.share)[0];
}

function linesApart(a?: Partial<SourceLocation>, b?: Partial<SourceLocation>): number {
  return a?.file && a.file === b?.file ? Math.abs((a.line ?? 0) - (b.line ?? 0)) : 0;
}

/** What makes them two failures, whichever tests they are in. */
export function differenceOf(a: Evidence, b: Evidence, pair: Pair): string | undefined {
  const [ours, theirs] = [pair.ours.wording, pair.theirs.wording];
  if (pair.otherError || (a.cause && b.cause && a.cause !== b.cause && pair.share < EQUAL)) return "but another error";
  if (ours.matcher && theirs.matcher && ours.matcher !== theirs.matcher) return "but another assertion";
  if (pair.opposed) return "but it says something else";
  if (a.fields.length > 0 && b.fields.length > 0 && sharedFields(a, b).length <= a.fields.length / 2) {
    return `but there ${listed(b.fields)} changed, and here ${listed(a.fields)}`;
  }
  if (a.status && b.status && a.status !== b.status) return `but there the HTTP status is ${b.status}`;
  if (a.stage && b.stage && a.stage !== b.stage) return `but there the error came while ${b.stage}`;
  if (a.reordered === false && b.reordered) return "but there only the order differs";
  if (a.reordered && b.reordered === false) return "but here only the order differs";
  return undefined;
}

export function agreements(a: Evidence, b: Evidence, { share, sameFile, ours }: Pair): string[] {
  const fields = sharedFields(a, b);
  const message = share >= EQUAL ? "same message" : share >= ALIKE ? "nearly the same message" : "same error";
  return [
    sameFile ? `${message}, in ${ours.file}` : message,
    ...(fields.length > 0 ? [`same changed field${fields.length > 1 ? "s" : ""}, ${listed(fields)}`] : []),
  ];
}

/** A diff with little context shows only the end of a path. */
export function sharedFields(a: Evidence, b: Evidence): string[] {
  const fits = (ours: string, theirs: string): boolean =>
    `.${ours}`.endsWith(`.${theirs}`) || theirs.endsWith(`.${ours}`);
  return a.fields.filter((ours) => b.fields.some((theirs) => fits(ours.toLowerCase(), theirs.toLowerCase())));
}

function listed(fields: string[]): string {
  return fields.slice(0, 3).join(", ") + (fields.length > 3 ? " and more" : "");
}
