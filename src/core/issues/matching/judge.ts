// One issue's verdict on a failure: the strongest of what it shows, what it says and what its rules decide.
import { type Evidence, showsFailure } from "../reading/evidence";
import type { Profile, Sighting } from "../reading/profile";
import type { Mention } from "../reading/subject";
import { compareFailures } from "./compare";
import { demoted, type Finding, strongest, type Weigh } from "./finding";
import { relationOf } from "./messages";
import { byName, mentionOf } from "./names";
import { byQuotation } from "./quotations";
import { byRule, type RuleResult } from "./rules";

export interface Match extends Finding, Pick<Sighting, "disowned"> {
  profile: Profile;
  /** The issue reports this test as failing, in whichever way. */
  reportsTest: boolean;
  /** The evidence is in another issue, which leads to this one. */
  source?: Profile;
}

export function judge(
  evidence: Evidence,
  profile: Profile,
  rule: RuleResult | undefined,
  weigh: Weigh,
): Match | undefined {
  const named = mentionOf(evidence, profile);
  const subjects = [...(named ? [named] : []), ...profile.mentions].filter(({ isSubject }) => isSubject);
  const sightings = profile.sightings.map((sighting) => completed(sighting, subjects));
  const ofTest = sightings.filter((sighting) => evidence.test && relationOf(evidence, sighting.evidence) !== "other");
  const mention = named?.isSubject ? named : (impliedSubject(evidence, profile, ofTest, rule) ?? named);
  const isSubject = mention?.isSubject ?? false;
  const shown = sightings.flatMap(({ evidence: pasted, ...place }) => {
    const verdict = compareFailures(evidence, pasted, weigh);
    return verdict ? { ...verdict, ...place, test: pasted.test?.key } : [];
  });
  const quotation = byQuotation(evidence, profile, isSubject, weigh);
  // Beside a log of this test, or a stack of this kind, the body's words are about that log.
  const speaksOfLog = sightings.some(
    (sighting) =>
      showsFailure(sighting.evidence) &&
      (ofTest.includes(sighting) || (sighting.evidence.kind === evidence.kind && sighting.evidence.sites.length > 0)),
  );
  const said = [
    mention && byName(evidence, profile, mention, weigh),
    quotation?.inComment || !speaksOfLog ? quotation : undefined,
    byHelper(shown, profile),
    rule && byRule(rule, profile.issue),
  ].filter((finding) => finding !== undefined);
  const best = strongest<Finding>([...shown, ...said]);
  if (!best) return undefined;

  const match = { ...best, profile, reportsTest: isSubject || (ofTest.length > 0 && !profile.isUmbrella) };
  // Whoever wrote a post rule has said which failures belong here.
  const excluded = !rule && best.basis === "message" && profile.rules.some(({ action }) => action === "post");
  if (excluded) return demoted(match, "but its watchflakes rule does not cover this failure");
  const alsoShown = best.basis === "post-rule" ? strongest(shown.filter(({ basis }) => basis)) : undefined;
  return alsoShown ? { ...match, reasons: [...best.reasons, ...alsoShown.reasons] } : match;
}

/** A paste that was cut above or below lacks the test or the package that the title gives. */
function completed(sighting: Sighting, subjects: Mention[]): Sighting {
  const { kind, test, package: where } = sighting.evidence;
  const subject = subjects.find((mention) => !test || mention.test.key === test.key);
  if (!subject || kind === "log-error") return sighting;
  return {
    ...sighting,
    evidence: { ...sighting.evidence, test: test ?? subject.test, package: where ?? subject.package },
  };
}

/** An issue that is about one helper failing under many tests covers the next test too. */
function byHelper(
  shown: (Finding & Pick<Sighting, "disowned"> & { test?: string })[],
  profile: Profile,
): Finding | undefined {
  const alike = shown.filter(({ inOneHelper, disowned }) => inOneHelper && !disowned);
  const [first] = alike;
  const isGeneral = profile.isAboutAnyTest || new Set(alike.map(({ test }) => test)).size > 1;
  if (!first || !isGeneral || profile.isUmbrella) return undefined;
  return { ...first, basis: "message", reasons: [...first.reasons.slice(0, 1), "a helper that fails under any test"] };
}

/** A bare `--- FAIL` line, or a watchflakes rule, names the issue's test as well as a title does. */
function impliedSubject(
  evidence: Evidence,
  profile: Profile,
  ofTest: Sighting[],
  rule?: RuleResult,
): Mention | undefined {
  if (!evidence.test?.key || profile.isUmbrella) return undefined;
  if (rule?.fitsTest && rule.action !== "skip") return { test: evidence.test, line: 2, isSubject: true };
  const tests = new Set(profile.sightings.map((sighting) => sighting.evidence.test?.key));
  const bare = ofTest.find((sighting) => !sighting.inComment && !showsFailure(sighting.evidence));
  return bare?.evidence.test && tests.size === 1
    ? { test: bare.evidence.test, line: bare.line, isSubject: true }
    : undefined;
}
