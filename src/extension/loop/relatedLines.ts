// The lines to mark beside a flake's forced ones, each with its few words.
import { count } from "../../core/text/count";
import { placeOf } from "../../core/text/phrases";
import type { BlockedGoroutine, Deadlock, Leak, Place } from "../../loop/detectors/model";
import type { FailingRun, ForcedSite } from "../../loop/results";
import type { RelatedLine } from "./state";

const MOST_LINES = 24;

export function relatedLines(sites: ForcedSite[], { deadlock, leaks = [] }: Partial<FailingRun>): RelatedLine[] {
  const partners = sites.flatMap((site) =>
    site.others.flatMap((other) => lineAt(other, "partner", `the other line of the flake at ${placeOf(site)}`)),
  );
  const leaked = leaks.flatMap((leak) => [
    ...lineAt(leak.at, "blocked", `leak: ${goroutinesOf(leak)} for ever in ${leak.waitsFor}`),
    ...lineAt(leak.createdAt, "origin", "the leaked goroutine began here"),
  ]);
  return distinct([...(deadlock ? deadlockLines(deadlock) : []), ...leaked, ...partners]);
}

export function suspectedLines(suspicions: Leak[]): RelatedLine[] {
  const text = (leak: Leak): string => `perhaps a leak: ${goroutinesOf(leak)} in ${leak.waitsFor} after the test`;
  return distinct(suspicions.flatMap((leak) => lineAt(leak.at, "suspicion", text(leak))));
}

function deadlockLines({ cycle, goroutines, certain }: Deadlock): RelatedLine[] {
  const word = certain ? "deadlock" : "hang";
  const waits = ({ at, waitsFor, lockHolder }: BlockedGoroutine): RelatedLine[] => {
    const what = lockHolder ? `for the lock taken at ${placeOf(lockHolder.tookAt)}` : `in ${waitsFor}`;
    return lineAt(at, "blocked", `${word}: waits ${what}`);
  };
  if (cycle.length === 0) return goroutines.flatMap(waits);
  return cycle.flatMap(({ goroutine, holds }) => [
    ...waits(goroutine),
    ...lineAt(holds, "partner", `holds this lock while it waits${goroutine.at ? ` at ${placeOf(goroutine.at)}` : ""}`),
  ]);
}

function goroutinesOf({ count: goroutines }: Leak): string {
  return `${count(goroutines, "goroutine")} ${goroutines === 1 ? "waits" : "wait"}`;
}

function lineAt(
  place: Pick<Place, "file" | "line"> | undefined,
  role: RelatedLine["role"],
  text: string,
): RelatedLine[] {
  return place ? [{ file: place.file, line: place.line, role, text }] : [];
}

/** The first for each line. */
function distinct(lines: RelatedLine[]): RelatedLine[] {
  const isFirst = (one: RelatedLine, at: number): boolean =>
    lines.findIndex(({ file, line }) => file === one.file && line === one.line) === at;
  return lines.filter(isFirst).slice(0, MOST_LINES);
}
