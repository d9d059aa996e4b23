// Makes reports with their secrets masked. Only these may leave the machine.
import { diffsOf } from "../diff/diffsOf";
import type { KnownIssue } from "../issues/model";
import type { Failure } from "../model";
import type { Secrets } from "../secrets/mask";
import { type AnalysedFailure, findingOf } from "./analysedFailure";
import type { MaskedReport } from "./model";
import { reportOf } from "./report";

export type MaskedFinding = AnalysedFailure & { masked: true };

/** The values are compared before they are masked, since two masked values are equal. */
export function maskedFindingOf(failure: Failure, secrets: Secrets, knownIssues: KnownIssue[] = []): MaskedFinding {
  return { ...secrets.learn(failure).hide(findingOf(failure, diffsOf(failure), knownIssues)), masked: true };
}

export function maskedReportOf(finding: MaskedFinding, issuesChecked = false): MaskedReport {
  return { ...reportOf(finding, issuesChecked), masked: true };
}
