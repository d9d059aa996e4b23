import { type Signature, signatureKey, signatureOf } from "../identity/signature";
import type { Failure } from "../model";

/** What a person said about a flake and an issue. */
export interface Decision {
  verdict: "confirmed" | "rejected";
  /** Its `issueKey`. */
  issue: string;
  signature: Signature;
}

export function decisionsAbout(failure: Failure, decisions: Decision[]): Decision[] {
  if (decisions.length === 0) return [];
  const key = signatureKey(signatureOf(failure));
  return decisions.filter(({ signature }) => signatureKey(signature) === key);
}

/** Replaces what was said about that flake and that issue. A flake is confirmed as one issue at a time. */
export function withDecision(decisions: Decision[], added: Decision): Decision[] {
  const key = signatureKey(added.signature);
  const isReplaced = ({ signature, issue, verdict }: Decision): boolean =>
    signatureKey(signature) === key &&
    (issue === added.issue || (verdict === "confirmed" && verdict === added.verdict));
  return [...decisions.filter((decision) => !isReplaced(decision)), added];
}
