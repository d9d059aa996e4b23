// `.flakelens/matches.json`: the matches that people confirmed or rejected, for a team to commit.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { signatureSchema } from "../../core/identity/schema";
import { type Decision, withDecision } from "../../core/issues/decisions";
import { UserError } from "../../core/userError";
import { codeOf, decodeText, fileError, isRecord, parseJson, writeAtomically } from "../files";
import { findCheckout } from "../github/remotes";

const VERSION = 2;
const NAME = join(".flakelens", "matches.json");

/** Version 2 only added optional fields, which narrow an entry. Version 1's entries stay as broad as they were. */
const fileSchema = z.object({
  version: z.literal([1, VERSION]),
  matches: z.array(
    z.object({
      verdict: z.enum(["confirmed", "rejected"]),
      issue: z.string(),
      signature: signatureSchema,
      beside: z.optional(z.array(signatureSchema)),
    }),
  ),
});

/** The nearest one from `directory` up to its checkout's root, or else where a first one goes. */
export async function decisionsFileOf(directory: string): Promise<string> {
  const root = (await findCheckout(directory))?.root ?? resolve(directory);
  for (let folder = resolve(directory); ; folder = dirname(folder)) {
    if (existsSync(join(folder, NAME))) return join(folder, NAME);
    if (folder === root) return resolve(directory, NAME);
  }
}

export async function readDecisions(path: string): Promise<Decision[]> {
  const bytes = await readFile(path).catch((error) => {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return undefined;
    throw fileError("read", path, error);
  });
  if (!bytes) return [];
  const json = parseJson(decodeText(bytes));
  if (isRecord(json) && Number(json.version) > VERSION) {
    throw new UserError(`${path} was written by a newer Flakelens.`, { hint: "Update Flakelens to use it." });
  }
  const { data } = fileSchema.safeParse(json);
  if (!data) {
    throw new UserError(`${path} is damaged, perhaps by a merge conflict.`, { hint: "Mend it or delete it." });
  }
  return data.matches;
}

/** A file that cannot be read is left as it is. The entries are sorted, so that two branches seldom touch one line. */
export async function recordDecision(path: string, decision: Decision): Promise<void> {
  const matches = withDecision(await readDecisions(path), decision);
  matches.sort((a, b) => a.issue.localeCompare(b.issue, "en", { numeric: true }));
  await writeAtomically(path, `${JSON.stringify({ version: VERSION, matches }, undefined, 2)}\n`);
}
