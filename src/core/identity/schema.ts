// A signature as stored files hold it: decisions, replays and shard results.
import * as z from "zod/mini";
import type { Signature } from "./signature";

export const signatureSchema: z.ZodMiniType<Signature> = z.object({
  kind: z.enum(["assertion", "race", "panic", "timeout", "leak", "build", "log-error", "task"]),
  test: z.optional(z.string()),
  package: z.optional(z.string()),
  files: z.array(z.string()),
  functions: z.array(z.string()),
  message: z.string(),
  error: z.optional(z.string()),
  paths: z.optional(z.array(z.string())),
  wanted: z.optional(z.string()),
  line: z.optional(z.int()),
});
