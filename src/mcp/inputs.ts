// What an agent may say about a run of tests. It may be repeating a stranger's words, so these are allow-lists.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import * as z from "zod";
import { UserError } from "../core/userError";
import { isInside } from "../io/confinement";
import { isAllowedFlag, isAllowedVariable } from "../loop/replay/allowed";

export const PACKAGE = z
  .string()
  .regex(/^[\p{L}\p{N}_.][^\p{Cc}@]*$/u, "Give an import path, or a directory such as ./pkg/pool.");

export const REPLAY = z.string().min(1).describe("The replay file that loop or sweep returned.");

export const searchSeconds = (seconds: number): z.ZodDefault<z.ZodNumber> =>
  z.number().min(1).max(1800).default(seconds).describe("How long to search.");

export const RUN_INPUT = {
  directory: z
    .string()
    .optional()
    .describe("A folder in the Go module, where the module is not at the project's root."),
  goTestFlags: z
    .array(
      z
        .string()
        .refine(isAllowedFlag, "Not allowed. Give flags such as -tags=a, -short or -race=false, each as one word."),
    )
    .default([])
    .describe("Flags of go test, each as one word: -tags=a, -short, -race=false. None that names a program or a file."),
  env: z
    .record(z.string(), z.string())
    .refine(
      (env) => Object.entries(env).every(([name, value]) => isAllowedVariable(name, value)),
      "Only the runtime's own variables are allowed, such as GOMAXPROCS, GOGC and TZ.",
    )
    .default({})
    .describe("Variables of the Go runtime, such as GOMAXPROCS or TZ."),
};

export type RunInput = z.infer<z.ZodObject<typeof RUN_INPUT>>;

/** With its links resolved, since one of them may lead out of `root`. */
export async function directoryIn(root: string, directory = "."): Promise<string> {
  const real = await realpath(resolve(root, directory)).catch(() => undefined);
  if (!real) throw new UserError(`There is no folder ${directory} in ${root}.`);
  if (!isInside(root, real))
    throw new UserError(`${directory} is outside ${root}, the only folder whose tests may run.`);
  return real;
}
