// Joins the results of loops on many machines.
import { FlakeMap } from "../../core/identity/flakeMap";
import type { Signature } from "../../core/identity/signature";
import { count as counted } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { type Rate, rateOf } from "../rates";
import type { Replay } from "../replay/file";
import { totalMicros } from "../scenario";
import { intervalOf } from "../statistics";
import type { ShardResult } from "./document";

export interface Merged extends Rate {
  outcome: "failed" | "passed";
  package?: string;
  shards: number;
  /** False where a shard is missing, was stopped, or ended in an error. */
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

  const attempts = attemptsByShard(ended);
  // A retried pod repeats its shard's schedules, which would count twice.
  const shards = attempts.flatMap(([best]) => best ?? []);
  const stopped = attempts.flatMap((each) => (each.every(({ cancelled }) => cancelled) ? (each[0] ?? []) : []));
  const missing = missingShards(results, shards);
  const unplaced = errors.some(({ shard }) => !shard);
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
    complete: missing.length === 0 && stopped.length === 0 && !unplaced,
    seconds: total(({ seconds }) => seconds),
    ...rate(
      failed,
      total(({ plain }) => plain.failed),
    ),
    rates: byFailure(attempts).map(({ signature, message, failed, plain }) => ({
      signature,
      message,
      ...rate(failed, plain.failed),
    })),
    replay: ended.flatMap(({ replay }) => replay?.recipe ?? []).sort(bestFirst)[0],
    notes: [
      ...new Set(errors.map(({ error }) => `A shard could not run: ${error}`)),
      ...missing,
      ...stopped.map(
        ({ shard }) => `${shard ? `Shard ${shard.index}` : "A loop"} was stopped before its search was over.`,
      ),
      ...(repeats > 0
        ? [`${counted(repeats, "result")} repeated the seed and shard of another, and counted once.`]
        : []),
    ],
  };
}

/** The results of each shard, the one that counts first: one that failed, then one that was not stopped. */
function attemptsByShard(results: ShardResult[]): ShardResult[][] {
  const attempts = new Map<string, ShardResult[]>();
  for (const result of results) {
    const key = JSON.stringify([result.seed, result.shard]);
    attempts.set(key, [...(attempts.get(key) ?? []), result]);
  }
  const worth = ({ outcome, cancelled }: ShardResult): number => (outcome === "failed" ? 2 : 0) + (cancelled ? 0 : 1);
  return [...attempts.values()].map((each) => each.sort((a, b) => worth(b) - worth(a) || b.runs - a.runs));
}

function byFailure(attempts: ShardResult[][]): ShardResult["rates"] {
  const groups = new FlakeMap<ShardResult["rates"][number]>();
  for (const ofShard of attempts) {
    // A failure that only a repeat saw is kept too.
    const seen = new FlakeMap<ShardResult>();
    for (const attempt of ofShard) {
      for (const { signature, message, failed, plain } of attempt.rates) {
        if (seen.getOrAdd(signature, () => attempt) !== attempt) continue;
        const group = groups.getOrAdd(signature, () => ({ signature, message, failed: 0, plain: { failed: 0 } }));
        group.failed += failed;
        group.plain.failed += plain.failed;
      }
    }
  }
  return groups.values().sort((a, b) => b.failed - a.failed);
}

/** The surest, then the simplest. */
function bestFirst(a: Replay, b: Replay): number {
  return (
    Number(a.unproven ?? false) - Number(b.unproven ?? false) ||
    intervalOf(b).low - intervalOf(a).low ||
    a.choices.length - b.choices.length ||
    a.neighbours.length - b.neighbours.length ||
    totalMicros(a.choices) - totalMicros(b.choices)
  );
}

function missingShards(results: ShardResult[], shards: ShardResult[]): string[] {
  const counts = new Set(results.flatMap(({ shard }) => shard?.count ?? []));
  return [...counts].flatMap((count) => {
    const seen = new Set(shards.flatMap(({ shard }) => (shard?.count === count ? shard.index : [])));
    const missing = Array.from({ length: count }, (_, at) => at + 1).filter((index) => !seen.has(index));
    const more = missing.length > NAMED_SHARDS ? ", …" : "";
    return missing.length > 0
      ? `Missing from ${count} shards: ${missing.slice(0, NAMED_SHARDS).join(", ")}${more}.`
      : [];
  });
}
