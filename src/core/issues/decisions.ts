import { isBare, isFromVersion1, sameSignature } from "../identity/same";
import { type Signature, signatureOf } from "../identity/signature";
import { isSignatureOf, signatureToStore } from "../identity/stored";
import { suspectsIn } from "../identity/suspects";
import { isFirstMessageOf } from "../identity/version1";
import type { Failure } from "../model";

/** What a person said about a flake and an issue. */
export interface Decision {
  verdict: "confirmed" | "rejected";
  /** Its `issueKey`. */
  issue: string;
  signature: Signature;
  /** The test's other messages that may have failed it. A confirmation covers them too, for `--fail-on new`. */
  beside?: Signature[];
}

const MAX_BESIDE = 20;

export function decisionOn(failure: Failure, issue: string, verdict: Decision["verdict"]): Decision {
  const others = verdict === "confirmed" ? suspectsIn(failure).filter(({ isOwn }) => !isOwn) : [];
  const distinct = new Map(others.map((other) => [JSON.stringify(signatureOf(other.failure)), other.failure]));
  const beside = [...distinct.values()].slice(0, MAX_BESIDE).map((other) => signatureToStore(other, failure));
  return { verdict, issue, signature: signatureToStore(failure), ...(beside.length > 0 && { beside }) };
}

export function decisionsAbout(failure: Failure, decisions: Decision[]): Decision[] {
  const about = decisions.filter(
    ({ signature }) =>
      isSignatureOf(signature, failure) || (isFromVersion1(signature) && isFirstMessageOf(signature, failure)),
  );
  return about.filter((old) => !isBroad(old) || !about.some((newer) => !isBroad(newer) && overrules(newer, old)));
}

/** Replaces what was said about that flake and that issue. */
export function withDecision(decisions: Decision[], added: Decision): Decision[] {
  // The gate tells two bare assertions apart by their lines, so one issue may be confirmed for each.
  const isFurtherLine = ({ verdict, issue, signature }: Decision): boolean =>
    verdict === added.verdict && issue === added.issue && isBare(signature) && signature.line !== added.signature.line;
  const isReplaced = (old: Decision): boolean =>
    !isBroad(old) && sameSignature(old.signature, added.signature) && overrules(added, old) && !isFurtherLine(old);
  return [...decisions.filter((old) => !isReplaced(old)), added];
}

/** A flake is confirmed as one issue at a time. */
function overrules(newer: Decision, old: Decision): boolean {
  return newer.issue === old.issue || (newer.verdict === "confirmed" && old.verdict === "confirmed");
}

/**
 * A version 1 decision names no package or paths, so it may cover several flakes. A newer decision does not delete it.
 */
function isBroad({ signature }: Decision): boolean {
  return isFromVersion1(signature);
}
