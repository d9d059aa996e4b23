// Prometheus' testutil: a diff of the exposition text, with no legend. It puts what was gathered first.
//    # HELP jobs_total Jobs that ran.
//    # TYPE jobs_total counter
//   -jobs_total 1
//   +jobs_total 2
import type { Comparison } from "../comparison";
import { alignHunks } from "../parts/hunks";
import { oriented, rawOf, signLines } from "../parts/signedLines";

const FIRST_METRIC = /[-+ ]?# HELP \S/;
const LEGEND = { swapped: true, labels: { a: "want", b: "got" } };

export function readPrometheus(message: string): Comparison[] | undefined {
  const start = message.search(FIRST_METRIC);
  if (start < 0) return undefined;
  const lines = oriented(signLines(message.slice(start).trimEnd().split("\n")), LEGEND);
  if (lines.every(({ sign }) => sign === " ")) return undefined;
  return [{ format: "line diff", labels: LEGEND.labels, root: alignHunks([{ lines }]), raw: rawOf(lines) }];
}
