// What a shard prints is uploaded from the machine that ran it, so it may hold no secret.
import type { Secrets } from "../../core/secrets/mask";
import { isRecord } from "../../io/files";

/** These name code. A password may be spelt like a package, such as `postgres`, and hiding that would break the replay. */
const NAMES = new Set(["package", "run", "neighbours", "instrument", "file", "files", "func", "functions"]);

/** A copy of a JSON document in which the secrets that `secrets` knows, or finds in it, are hidden. */
export function maskedDocument(document: object, secrets: Secrets): object {
  return withNames(secrets.learn(document).hide(document), document) as object;
}

function withNames(hidden: unknown, original: unknown, key = ""): unknown {
  if (Array.isArray(hidden) && Array.isArray(original))
    return hidden.map((item, at) => withNames(item, original[at], key));
  if (!isRecord(hidden) || !isRecord(original)) return NAMES.has(key) ? original : hidden;
  return Object.fromEntries(
    Object.entries(hidden).map(([name, value]) => [name, withNames(value, original[name], name)]),
  );
}
