// The JSON of the loop's commands. Its field names are for ever.

import { fingerprinter } from "../../core/identity/flakeMap";
import { signatureOf } from "../../core/identity/signature";
import type { Failure } from "../../core/model";
import { masked } from "../../core/secrets/mask";
import { oneLine } from "../../core/text/plainText";
import type { LoopOptions } from "../../loop/loop";
import type { RepeatResult } from "../../loop/repeat";
import type { AboutTest, FailingRun, LoopResult, ReplayResult, VerifyResult } from "../../loop/results";
import { failureJson } from "../explain/json";

export interface LoopIdentity {
  run?: string;
  shard?: LoopOptions["shard"];
}

export function loopJson(result: LoopResult, identity: LoopIdentity): object {
  const { outcome, runs, failed, plain, seconds, buildSeconds, seed, neededDelays, cancelled, replay } = result;
  const { suspicions, untried, dependencies } = result;
  return {
    ...{ outcome, package: result.package, ...identity, seed, runs, failed, plain, seconds, buildSeconds },
    ...{ ...commonJson(result), neededDelays, cancelled, replay, suspicions, untried, dependencies },
    order: result.why?.order,
    noOrder: result.why?.noOrder,
    findings: result.findings.map(withFailureInBrief),
    rates: result.rates.map(withFailureInBrief),
    interference: result.interference.map(withFailureInBrief),
  };
}

export function loopErrorJson(error: string, identity: LoopIdentity = {}): object {
  const nothing = { runs: 0, failed: 0 };
  return {
    outcome: "error",
    error,
    ...identity,
    ...nothing,
    plain: nothing,
    seconds: 0,
    buildSeconds: 0,
    failures: [],
    notes: [],
  };
}

export function replayJson(result: ReplayResult): object {
  const { runs, failed, same, sites } = result;
  return { runs, failed, same, sites, ...commonJson(result) };
}

export function verifyJson(result: VerifyResult): object {
  const { verdict, undecided, runs, failed, summary, steps, markdown, sites, untried } = result;
  const beside = result.beside.map(withFailureInBrief);
  return { verdict, undecided, runs, failed, summary, steps, markdown, sites, beside, untried, ...commonJson(result) };
}

function commonJson(result: AboutTest & FailingRun): object {
  const { log, deadlock, leaks, doubts, notes, code } = result;
  return { log, failures: failuresJson(result), deadlock, leaks, doubts, notes, codeDigest: code.digest };
}

function withFailureInBrief({ failure, ...rest }: { failure: Failure }): object {
  return { ...rest, signature: signatureOf(failure), message: oneLine(masked(failure).message, 500) };
}

export function repeatJson({ lastLines, ...result }: RepeatResult): object {
  return { ...result, failures: failuresJson(result) };
}

function failuresJson({ failures, log = "" }: { failures: Failure[]; log?: string }): object[] {
  return failures.map((failure) => failureJson(failure, log, fingerprinter()(failure), []));
}
