// What `merge` reads of the JSON that `flakelens loop --json` printed on another machine.
import * as z from "zod";
import { signatureSchema } from "../../core/identity/schema";
import { UserError } from "../../core/userError";
import { complaintOf, replaySchema } from "../replay/file";

export const MOST_SHARDS = 100_000;

const count = z.int().min(0);
const shardNumber = z.int().min(1).max(MOST_SHARDS);
const shardSchema = z
  .object({
    schema: z.literal(1),
    outcome: z.enum(["failed", "passed", "error"]),
    /** Why the outcome is `error`. */
    error: z.string().optional(),
    /** Set where the loop was stopped before its search was over. */
    cancelled: z.boolean().optional(),
    package: z.string().optional(),
    run: z.string().optional(),
    seed: count.optional(),
    shard: z.object({ index: shardNumber, count: shardNumber }).optional(),
    runs: count,
    failed: count,
    plain: z.object({ failed: count, runs: count }),
    seconds: z.number().min(0),
    rates: z
      .array(
        z.object({
          signature: signatureSchema,
          message: z.string(),
          failed: count,
          plain: z.object({ failed: count }),
        }),
      )
      .max(10_000)
      .default([]),
    replay: z.object({ recipe: replaySchema }).optional(),
  })
  .refine(({ failed, runs }) => failed <= runs, { path: ["failed"], message: "must be runs at most" });

export type ShardResult = Omit<z.output<typeof shardSchema>, "schema">;

/** A pod's log mixes progress with the result, and may hold several pods', so results are looked for line by line. */
export function documentsIn(content: string): object[] {
  const whole = parsed(content);
  const values = whole
    ? [whole]
    : content.split("\n").flatMap((line) => parsed(line.slice(line.indexOf('{"schema":'))) ?? []);
  return values.filter((value) => "outcome" in value);
}

export function shardResultOf(value: object, name: string): ShardResult {
  const { data, error } = shardSchema.safeParse(value);
  if (data) return data;
  throw new UserError(`The result in ${name} was refused: ${complaintOf(error)}.`, { cause: error });
}

function parsed(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
