// Joins the results of loops on many machines.
import { sameSignature } from "../../core/identity/same";
import type { Signature } from "../../core/identity/signature";
import { count as counted } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { type Rate, rateOf } from "../rates";
import type { Replay } from "../replay/file";
import { totalMicros } from "../schedules";
import { intervalOf } from "../statistics";
import type { ShardResult } from "./document";

export interface Merged extends Rate {
  outcome: "failed" | "passed";
  package?: string;
  shards: number;
  /** False where a shard is missing, or ended in an error. */
  complete: boolean;
  /** Of searching, on all machines together. */
  seconds: number;
  /** Most frequent first. */
  rates: (Rate & { signature: Signature; message: string })[];
  replay?: Replay;
  notes: string[];
}

const NAMED_SHARDS = 10;

export function merge(results: ShardResult[]): Merged {
  const errors = results.filter(({ outcome }) => outcome === "error");
  const ended = results.filter(({ outcome }) => outcome !== "error");
  if (ended.length === 0) throw new UserError(`No shard ran to its end. ${errors[0]?.error ?? ""}`.trim());
  const targets = new Set(ended.map((result) => [result.package, result.run].filter(Boolean).join(" ")));
  if (targets.size > 1) {
    throw new UserError(`These results are of different tests: ${[...targets].slice(0, 3).join("; ")}.`, {
      hint: "Merge the shards of one loop at a time.",
    });
  }

  // A retried pod repeats its shard's schedules, which would count twice.
  const shards = [...new Map(ended.map((result) => [JSON.stringify([result.seed, result.shard]), result])).values()];
  const missing = missingShards(shards);
  const total = (part: (result: ShardResult) => number): number => shards.reduce((sum, each) => sum + part(each), 0);
  const [runs, plainRuns] = [total(({ runs }) => runs), total(({ plain }) => plain.runs)];
  const rate = (failed: number, plainFailed: number): Rate =>
    rateOf({ hits: failed, tries: runs }, { hits: plainFailed, tries: plainRuns });
  const failed = total(({ failed }) => failed);
  const repeats = ended.length - shards.length;
  return {
    outcome: shards.some(({ outcome }) => outcome === "failed") ? "failed" : "passed",
    package: shards[0]?.package,
    shards: shards.length,
    complete: missing.length === 0,
    seconds: total(({ seconds }) => seconds),
    ...rate(
      failed,
      total(({ plain }) => plain.failed),
    ),
    rates: byFailure(shards).map(({ signature, message, failed, plain }) => ({
      signature,
      message,
      ...rate(failed, plain.failed),
    })),
    replay: shards.flatMap(({ replay }) => replay?.recipe ?? []).sort(bestFirst)[0],
    notes: [
      ...new Set(errors.map(({ error }) => `A shard could not run: ${error}`)),
      ...missing,
      ...(repeats > 0
        ? [`${counted(repeats, "result")} repeated the seed and shard of another, and counted once.`]
        : []),
    ],
  };
}

function byFailure(shards: ShardResult[]): ShardResult["rates"] {
  const groups: ShardResult["rates"] = [];
  for (const rate of shards.flatMap(({ rates }) => rates)) {
    const group = groups.find(({ signature }) => sameSignature(signature, rate.signature));
    if (group) {
      group.failed += rate.failed;
      group.plain.failed += rate.plain.failed;
    } else groups.push(structuredClone(rate));
  }
  return groups.sort((a, b) => b.failed - a.failed);
}

/** The surest, then the simplest. */
function bestFirst(a: Replay, b: Replay): number {
  return (
    intervalOf(b).low - intervalOf(a).low ||
    a.delays.length - b.delays.length ||
    a.neighbours.length - b.neighbours.length ||
    totalMicros(a.delays) - totalMicros(b.delays)
  );
}

function missingShards(shards: ShardResult[]): string[] {
  const counts = new Set(shards.flatMap(({ shard }) => shard?.count ?? []));
  return [...counts].flatMap((count) => {
    const seen = new Set(shards.flatMap(({ shard }) => (shard?.count === count ? shard.index : [])));
    const missing = Array.from({ length: count }, (_, at) => at + 1).filter((index) => !seen.has(index));
    const more = missing.length > NAMED_SHARDS ? ", …" : "";
    return missing.length > 0
      ? `Missing from ${count} shards: ${missing.slice(0, NAMED_SHARDS).join(", ")}${more}.`
      : [];
  });
}
