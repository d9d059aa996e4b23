// What a sweep says on standard error while it runs.
import { maskSecrets } from "../../core/secrets/mask";
import { placeOf } from "../../core/text/phrases";
import { oneLine } from "../../core/text/plainText";
import { blamedLineOf, failingLineOf } from "../../loop/sweep/places";
import type { SweepEvent } from "../../loop/sweep/result";
import { describeProgress, describeSelection, shownCauseOf } from "../../loop/sweep/sentences";
import type { ProgressLines } from "../loop/progress";

/** A CI log is public, so these lines quote nothing that a test printed. */
export function sweepLines(event: SweepEvent): ProgressLines {
  switch (event.type) {
    case "selecting":
      return { live: "Choosing the tests" };
    case "selected":
      return event.tests.length > 0 ? { lasting: describeSelection(event) } : {};
    case "sweeping":
      return { live: maskSecrets(describeProgress(event)) };
    case "buildError":
      return { lasting: `${event.package} does not build.` };
    case "swept": {
      const { test, outcome, replay, alsoOnBase, failures } = event.test;
      if (failures.length === 0) return {};
      const at = blamedLineOf(event.test) ?? failingLineOf(event.test);
      const what = [
        outcome === "broken" ? "always fails" : "is flaky",
        at && `at ${placeOf(at)}`,
        replay && `(${shownCauseOf(event.test)})`,
      ];
      return {
        lasting: `${maskSecrets(oneLine(test, 120))} ${what.filter(Boolean).join(" ")}${alsoOnBase ? ", also on the base" : ""}`,
      };
    }
    default:
      return {};
  }
}
