import type { Failure } from "../../core/model";
import { type MaskedFinding, maskedFindingOf } from "../../core/report/masked";
import type { Secrets } from "../../core/secrets/mask";
import type { Flake, Row } from "../../core/triage/model";
import type { Explained } from "./model";

/** A copy of a report without secrets, from which all that leaves the machine is made. */
export interface MaskedRun extends Explained {
  findingOf(failure: Failure): MaskedFinding;
  /** The unmasked failure, which is used only to find its file in the checkout. */
  originalOf(failure: Failure): Failure;
}

/** `secrets` has seen every log by now, so that what one of them gives away is hidden in all. */
export function maskRun({ match, passes, findingOf, ranking, ...rest }: Explained, secrets: Secrets): MaskedRun {
  const copies = new Map<Failure, { original: Failure; finding: MaskedFinding }>();
  const copyOf = (failure: Failure): { original: Failure; finding: MaskedFinding } => {
    const copy = copies.get(failure);
    if (!copy) throw new Error("This failure is not one of the masked report's.");
    return copy;
  };
  const maskFlake = ({ example, ...flake }: Flake): Flake => {
    const finding = maskedFindingOf(example, secrets, match(example));
    copies.set(finding.failure, { original: example, finding });
    return { ...secrets.hide(flake), example: finding.failure };
  };
  const maskRow = ({ flakes: [first, ...others], ...row }: Row): Row => ({
    ...secrets.hide(row),
    flakes: [maskFlake(first), ...others.map(maskFlake)],
  });
  return {
    ...secrets.hide(rest),
    ranking: { ...secrets.hide({ ...ranking, rows: [] }), rows: ranking.rows.map(maskRow) },
    findingOf: (failure) => copyOf(failure).finding,
    match: (failure) => copyOf(failure).finding.knownIssues,
    passes: (failure) => passes(copyOf(failure).original),
    originalOf: (failure) => copyOf(failure).original,
  };
}
