// The user's failure, `a`, against one that was pasted into an issue, `b`.
import { mayBeOnePackage, relateTests } from "../traits/testName";
import { showsFailure, type Traits } from "../traits/traits";
import { Evidence } from "./evidence";
import { weighMessages } from "./messages";
import { weighStacks } from "./stacks";
import type { Weigh } from "./words";

/** Causes that have one usual fix, so that another issue with the cause is worth showing. Deadlines, say, have none. */
const ONE_REMEDY = /^(?:conflict|port-in-use|temp-dir-busy|file-in-use|out-of-resources)$/;

/** Undefined where they have nothing in common. `isShared`: the issue is about more than one test. */
export function comparePaste(a: Traits, b: Traits, isShared: boolean, weigh: Weigh): Evidence | undefined {
  const evidence = weighTests(a, b);
  const inTest = evidence.has("sameTest");
  if (inTest && !(showsFailure(a) && showsFailure(b))) {
    return new Evidence().note(evidence.agreements[0] ?? "").note("with no message to compare");
  }
  const byStack = a.kind === "race" || a.kind === "leak" || a.kind === "timeout" || (a.sites[0] && b.sites[0]);
  if (a.kind === b.kind && (byStack ? weighStacks : weighMessages)(a, b, evidence, weigh)) {
    const sharesCode = evidence.has("commonSymptom") || evidence.has("sameFile");
    const isOneHelper = !inTest && !byStack && sharesCode && !evidence.has("farApart");
    return evidence.add("strikesAnyTest", isShared && isOneHelper, "which strikes other tests too");
  }
  if (inTest && a.test) return evidence.add("otherFailure", 1, "but it fails in another way");

  const [top] = a.sites;
  if (top?.own && a.kind !== b.kind && b.sites.slice(0, 2).some(({ name }) => name === top.name)) {
    return new Evidence().note(`a ${b.kind} in the same function, ${top.name}`).add("otherFailure", 1);
  }
  if (a.cause !== b.cause || !ONE_REMEDY.test(a.cause ?? "")) return undefined;
  const cause = `same cause, ${a.cause?.replaceAll("-", " ")}`;
  return new Evidence().note(cause).add("otherFailure", 1, "but in another place").add("otherTest", 1);
}

/** Two failures outside any test are in the same "test" where their package is one, or the file that logged them. */
function weighTests(a: Traits, b: Traits): Evidence {
  const evidence = new Evidence();
  const inPackage = mayBeOnePackage(a.package, b.package);
  evidence.add("otherPackage", inPackage === false, `but there in the package ${b.package}`);
  if (a.test && b.test) {
    const relation = inPackage === false ? "other" : relateTests(a.test, b.test);
    if (relation === "other") return evidence.add("otherTest", 1, `but there in ${b.test.printed}`);
    if (relation === "table") return evidence.add("sameTest", 1, `another case of ${a.test.key}`).add("otherRow", 1);
    return evidence.add("sameTest", 1, `same ${a.test.isPhrase ? "name" : "test"}, ${a.test.printed}`);
  }
  if (a.kind === "log-error" && b.kind === "log-error") {
    const [ours, theirs] = [a, b].map(({ complaints }) => complaints[0]?.file);
    return evidence.add("otherFailure", ours !== theirs, "but logged elsewhere");
  }
  return evidence.add("sameTest", !a.test && !b.test && a.kind !== "panic" && inPackage, `same package, ${a.package}`);
}
