// Which actions apply to a failure. The lens, the hover and the Failures view offer these and no others.
import { topUserFrame } from "../failures/stacks/frames";
import type { Failure, SourceLocation } from "../model";
import { loopArgumentsOf } from "../reproduce";
import type { AnalysedFailure } from "./analysedFailure";

export type Action = "source" | "diff" | "issue" | "loop";

export function actionsOf({ failure, hasDiff, knownIssues }: AnalysedFailure): Action[] {
  const applies: Record<Action, unknown> = {
    source: sourceOf(failure),
    diff: hasDiff,
    issue: knownIssues.length > 0,
    loop: loopArgumentsOf(failure),
  };
  return (Object.keys(applies) as Action[]).filter((action) => applies[action]);
}

/** The one line of source that stands for a failure. */
export function sourceOf({ location, accesses, stack, goroutines }: Failure): SourceLocation | undefined {
  return location ?? accesses?.find(({ frame }) => frame)?.frame ?? topUserFrame(stack ?? goroutines?.[0]?.stack ?? []);
}
