import type { FailureKind } from "../../model";
import { type Evidence, showsFailure } from "../reading/evidence";
import { related, type Verdict, type Weigh } from "./finding";
import { compareMessages, describeRelation, relationOf } from "./messages";
import { compareLeaks, comparePanics, compareRaces, compareTimeouts } from "./stacks";

type Compare = (a: Evidence, b: Evidence, weigh: Weigh) => Verdict | undefined;

const BY_STACK: Partial<Record<FailureKind, Compare>> = {
  race: compareRaces,
  panic: comparePanics,
  timeout: compareTimeouts,
  leak: compareLeaks,
};

/** Where another issue's fix is likely to help. Two deadlines, or two closed channels, have nothing in common. */
const ONE_REMEDY = /^(?:conflict|port-in-use|temp-dir-busy|file-in-use|out-of-resources)$/;

/** How the user's failure `a` compares with the failure `b` that an issue shows. */
export function compareFailures(a: Evidence, b: Evidence, weigh: Weigh): Verdict | undefined {
  const compare = BY_STACK[a.kind] ?? compareMessages;
  return (a.kind === b.kind ? compare(a, b, weigh) : undefined) ?? whatTheyShare(a, b);
}

function whatTheyShare(a: Evidence, b: Evidence): Verdict | undefined {
  const relation = relationOf(a, b);
  if (a.test && relation !== "other") {
    const shown = showsFailure(a) && showsFailure(b);
    return related(
      2,
      describeRelation(a, relation),
      shown ? "but it fails in another way" : "with no message to compare",
    );
  }
  const [top] = a.sites;
  if (top?.own && a.kind !== b.kind && b.sites.slice(0, 2).some(({ name }) => name === top.name)) {
    return related(1.5, `a ${b.kind} in the same function, ${top.name}`);
  }
  const sharesRemedy = a.cause === b.cause && ONE_REMEDY.test(a.cause ?? "");
  return sharesRemedy ? related(0.1, `same cause, ${a.cause?.replaceAll("-", " ")}, in another place`) : undefined;
}
