// The JSON of the loop's commands. Its field names are for ever.

import { fingerprinter } from "../../core/identity/flakeMap";
import { signatureOf } from "../../core/identity/signature";
import type { Failure } from "../../core/model";
import { maskSecrets } from "../../core/secrets/mask";
import { oneLine } from "../../core/text/plainText";
import type { LoopResult, ReplayResult, VerifyResult } from "../../loop/old/events";
import type { SearchOptions } from "../../loop/old/model";
import type { RepeatResult } from "../../loop/repeat";
import { failureJson } from "../explain/json";

export interface LoopIdentity {
  run?: string;
  shard?: SearchOptions["shard"];
}

export function loopJson(result: LoopResult, identity: LoopIdentity): object {
  const { outcome, runs, failed, plain, seconds, buildSeconds, seed, log, notes, neededDelays, cancelled } = result;
  return {
    ...{ outcome, package: result.package, ...identity, seed, runs, failed, plain, seconds, buildSeconds, log },
    failures: failuresJson(result),
    ...{ neededDelays, notes, cancelled, replay: result.replay },
    rates: result.rates.map(({ failure, ...rate }) => ({
      ...rate,
      signature: signatureOf(failure),
      message: maskSecrets(oneLine(failure.message, 500)),
    })),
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
  const { runs, failed, same, sites, log, notes } = result;
  return { runs, failed, same, sites, log, failures: failuresJson(result), notes };
}

export function verifyJson(result: VerifyResult): object {
  const { verdict, runs, failed, summary, steps, markdown, sites, log, notes } = result;
  return { verdict, runs, failed, summary, steps, markdown, sites, log, failures: failuresJson(result), notes };
}

export function repeatJson({ lastLines, ...result }: RepeatResult): object {
  return { ...result, failures: failuresJson(result) };
}

function failuresJson({ failures, log = "" }: { failures: Failure[]; log?: string }): object[] {
  return failures.map((failure) => failureJson(failure, log, fingerprinter()(failure), []));
}
