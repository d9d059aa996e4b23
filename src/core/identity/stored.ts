// Signatures in files that people commit and upload.
import type { Failure } from "../model";
import { masked, maskSecrets } from "../secrets/mask";
import { HIDDEN } from "../secrets/span";
import { isFromVersion1, sameSignature } from "./same";
import { type Signature, signatureOf } from "./signature";
import { matchesVersion1 } from "./version1";

const stored = new WeakMap<Failure, Signature>();

/**
 * The signature, masked further: some secrets are recognised only from the test's other messages, or from `alsoSeen`.
 */
export function signatureToStore(failure: Failure, ...alsoSeen: unknown[]): Signature {
  const signature = signatureOf(failure);
  const hidden = masked(failure, ...alsoSeen).message;
  if (hidden === maskSecrets(failure.message)) return signature;
  // The paths are those of the real values, since two masked values are equal.
  const { message, error, wanted } = signatureOf({ ...failure, message: hidden, messages: [] });
  return { ...signature, message, error, wanted };
}

/** Whether a stored signature, of any version, is this failure's. */
export function isSignatureOf(signature: Signature, failure: Failure): boolean {
  if (sameSignature(signature, signatureOf(failure))) return true;
  if (isFromVersion1(signature)) return matchesVersion1(signature, failure);
  if (signature.kind !== failure.kind || !signature.message.includes(HIDDEN)) return false;
  const ours = stored.get(failure) ?? signatureToStore(failure);
  stored.set(failure, ours);
  return sameSignature(signature, ours);
}
