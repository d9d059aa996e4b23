// What `merge` reads of the JSON that `flakelens loop --json` printed on another machine.
import type { Signature } from "../../core/identity/signature";
import { UserError } from "../../core/userError";
import { type Replay, replayShape, signatureShape } from "../old/replay/file";
import { anyText, integer, list, number, oneOf, optional, record, ShapeError } from "../shape";

export interface ShardResult {
  outcome: "failed" | "passed" | "error";
  /** Why the outcome is `error`. */
  error?: string;
  /** Set where the loop was stopped before its search was over. */
  cancelled?: boolean;
  package?: string;
  run?: string;
  seed?: number;
  shard?: { index: number; count: number };
  runs: number;
  failed: number;
  plain: { failed: number; runs: number };
  seconds: number;
  rates: { signature: Signature; message: string; failed: number; plain: { failed: number } }[];
  replay?: { recipe: Replay };
}

export const MOST_SHARDS = 100_000;

const count = integer(0);
const shardShape = record<ShardResult>({
  outcome: oneOf("failed", "passed", "error"),
  error: optional(anyText),
  cancelled: optional(oneOf(true, false)),
  package: optional(anyText),
  run: optional(anyText),
  seed: optional(count),
  shard: optional(record({ index: integer(1, MOST_SHARDS), count: integer(1, MOST_SHARDS) })),
  runs: count,
  failed: count,
  plain: record({ failed: count, runs: count }),
  seconds: number(0),
  rates: list(
    record({ signature: signatureShape, message: anyText, failed: count, plain: record({ failed: count }) }),
    10_000,
  ),
  replay: optional(record({ recipe: replayShape })),
});

/** A pod's log mixes progress with the result, and may hold several pods', so results are looked for line by line. */
export function shardResultsIn(content: string, name: string): ShardResult[] {
  const whole = parsed(content);
  const values = whole
    ? [whole]
    : content.split("\n").flatMap((line) => parsed(line.slice(line.indexOf('{"schema":'))) ?? []);
  return values
    .filter((value) => "outcome" in value)
    .map((value) => {
      try {
        oneOf(1)((value as { schema?: unknown }).schema, "schema");
        const result = shardShape(value, "");
        if (result.failed > result.runs) throw new ShapeError("failed must be runs at most");
        return result;
      } catch (cause) {
        if (!(cause instanceof ShapeError)) throw cause;
        throw new UserError(`The result in ${name} was refused: ${cause.message}.`, { cause });
      }
    });
}

function parsed(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
