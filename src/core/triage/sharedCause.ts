// Several flakes, each of its own test, that the ranking shows in one row.
import { partsOfGist } from "../identity/gist";
import { changedPathsOf } from "../identity/same";
import { signatureOf } from "../identity/signature";
import { isStock, splitWords } from "../identity/words";
import type { Failure } from "../model";

/** Fewer uncommon words than this turn up in unrelated tests by chance. */
const DISTINCTIVE_WORDS = 3;
/** Causes that lie in the machine, so that one occurrence can fail many tests. */
const MACHINE_CAUSE = /^(?:port-in-use|out-of-resources)$/;

/** Equal for failures that one cause produces under many tests; undefined where the failure is its test's own. */
export function causeKeyOf(failure: Failure): string | undefined {
  const signature = signatureOf(failure);
  const { kind, test, files, functions, error } = signature;
  const { prose } = partsOfGist(signature.message);
  if (kind === "timeout") return undefined;
  if (functions.length > 0) return JSON.stringify([kind, files, functions, prose]);
  const uncommon = new Set(splitWords(`${prose} ${error ?? ""}`).filter((word) => !isStock(word)));
  if (uncommon.size < DISTINCTIVE_WORDS && !MACHINE_CAUSE.test(failure.cause?.id ?? "")) return undefined;
  return JSON.stringify([kind, test ? prose.replaceAll(test, "") : prose, error, changedPathsOf(signature)]);
}
