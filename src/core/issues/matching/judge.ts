// One issue's verdict on a failure: the strongest of what it shows, what it says and what its rules decide.
import { type Evidence, showsFailure } from "../reading/evidence";
import type { Profile, Sighting } from "../reading/profile";
import type { Mention } from "../reading/subject";
import { compareFailures } from "./compare";
import { demoted, type Finding, strongest, type Weigh } from "./finding";
import { relationOf } from "./messages";
import { byName, byQuotation, mentionOf } from "./prose";
import { byRule, type RuleResult } from "./rules";

export interface Match extends Finding, Pick<Sighting, "disowned"> {
  profile: Profile;
  /** The issue reports this test as failing, in whichever way. */
  reportsTest: boolean;
  /** The evidence is in another issue, which leads to this one. */
  indirect?: boolean;
}

export function judge(
  evidence: Evidence,
  profile: Profile,
  rule: RuleResult | undefined,
  weigh: Weigh,
): Match | undefined {
  const ofTest = profile.sightings.filter(
    (sighting) => evidence.test && relationOf(evidence, sighting.evidence) !== "other",
  );
  const mention = subjectMention(evidence, profile, ofTest, rule);
  const isSubject = mention?.isSubject ?? false;
  const shown = profile.sightings.flatMap(({ evidence: pasted, ...place }) => {
    const verdict = compareFailures(evidence, pasted, weigh);
    return verdict ? { ...verdict, ...place, test: pasted.test?.key } : [];
  });
  const quotation = byQuotation(evidence, profile, isSubject, weigh);
  const said = [
    mention && byName(evidence, profile, mention, weigh),
    // Beside a log of this test, the body's words are about that log.
    quotation && (quotation.inComment || !ofTest.some((sighting) => showsFailure(sighting.evidence)))
      ? quotation
      : undefined,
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

/** An issue that is about one helper failing under many tests covers the next test too. */
function byHelper(
  shown: (Finding & Pick<Sighting, "disowned"> & { test?: string })[],
  profile: Profile,
): Finding | undefined {
  const alike = shown.filter(({ inOneHelper, disowned }) => inOneHelper && !disowned);
  const [first] = alike;
  const isGeneral = profile.isAboutAnyTest || new Set(alike.map(({ test }) => test)).size > 1;
  if (!first || !isGeneral || profile.isUmbrella) return undefined;
  return { ...first, basis: "message", reasons: [...first.reasons.slice(0, 1), "which fails several tests there"] };
}

/** A bare `--- FAIL` line, or a watchflakes rule, names the issue's test as well as a title does. */
function subjectMention(
  evidence: Evidence,
  profile: Profile,
  ofTest: Sighting[],
  rule?: RuleResult,
): Mention | undefined {
  const mention = mentionOf(evidence, profile);
  if (mention?.isSubject || !evidence.test?.key || profile.isUmbrella) return mention;
  if (rule?.fitsTest && rule.action !== "skip") return { test: evidence.test, line: 2, isSubject: true };
  const tests = new Set(profile.sightings.map((sighting) => sighting.evidence.test?.key));
  const bare = ofTest.find((sighting) => !sighting.inComment && !showsFailure(sighting.evidence));
  return bare?.evidence.test && tests.size === 1
    ? { test: bare.evidence.test, line: bare.line, isSubject: true }
    : mention;
}
