// Everything in a tracker that bears on one failure: each paste, mention, quotation and rule, with its evidence.
import type { Failure } from "../../model";
import { issueLabel } from "../model";
import type { Profile, Sighting } from "../reading/profile";
import { resolveReference } from "../reading/references";
import type { Mention } from "../reading/subject";
import type { Place } from "../reading/thread";
import { showsFailure, type Traits, traitsOf } from "../traits/traits";
import { isDecisive, type RuleResult, ruleResults } from "../watchflakes/apply";
import { Evidence } from "./evidence";
import type { IssueIndex } from "./issueIndex";
import { isOnlyChatter, mentionOf, weighMention } from "./mentions";
import { comparePaste } from "./pastes";
import { weighQuotation } from "./quotations";

export interface IssueEvidence extends Place {
  evidence: Evidence;
  /** The issue that it counts for. */
  profile: Profile;
  /** The issue that it was found in: the same, or one that leads there. */
  source: Profile;
  /** An open issue's `post` rule decides without any weighing. */
  isRuled?: boolean;
}

type Found = Place & Pick<IssueEvidence, "evidence" | "isRuled"> & Pick<Sighting, "disowned">;

/** The top of a body, where a watchflakes script stands. */
const SCRIPT: Place = { line: 2, inComment: false };

export function findingsFor(failure: Failure, index: IssueIndex): IssueEvidence[] {
  const ours = traitsOf(failure);
  const ruled = ruleResults(failure, index);
  const findings = [...new Set([...index.candidates(ours), ...ruled.keys()])].flatMap((source) =>
    foundIn(source, ours, ruled.get(source), index).map((found) => placed(found, source, index)),
  );
  markRivals(findings);
  return findings;
}

function foundIn(profile: Profile, ours: Traits, rule: RuleResult | undefined, { weigh }: IssueIndex): Found[] {
  const named = mentionOf(ours, profile);
  const subjects = [...(named ? [named] : []), ...profile.mentions].filter(({ isSubject }) => isSubject);
  const sightings = profile.sightings
    .map((sighting) => ({ ...sighting, traits: completed(sighting.traits, subjects) }))
    .filter(({ traits }) => !isOnlyChatter(traits, ours));
  const pasted = sightings.flatMap(({ traits, ...place }) => {
    const evidence = comparePaste(ours, traits, isShared(profile, traits), weigh);
    return evidence ? { evidence, ...place } : [];
  });
  // Whoever wrote a post rule has said which failures of other tests belong here.
  const isExcluded = !rule && profile.rules.some(({ action }) => action === "post");
  for (const { evidence } of pasted) {
    evidence.add(
      "otherFailure",
      isExcluded && !evidence.has("sameTest"),
      "but its watchflakes rule does not cover this",
    );
  }

  const found: Found[] = [...pasted];
  const mention = named?.isSubject ? named : (impliedSubject(ours, profile, rule) ?? named);
  const showsTest = pasted.some(({ evidence }) => evidence.has("sameTest"));
  if (mention && !showsTest)
    found.push({ evidence: weighMention(ours, profile, mention), line: mention.line, inComment: false });
  const quotation = weighQuotation(ours, profile, mention?.isSubject ?? false, weigh);
  // If the issue has a log of this test, or a stack of this kind, its body describes that log and is no separate
  // evidence.
  const speaksOfLog = showsTest || sightings.some(({ traits }) => traits.kind === ours.kind && traits.sites.length > 0);
  if (quotation && (quotation.passage.inComment || !speaksOfLog)) {
    found.push({ evidence: quotation.evidence, line: quotation.passage.line, inComment: quotation.passage.inComment });
  }
  if (rule && (isDecisive(rule) || rule.action === "post")) {
    const reason = `its watchflakes ${rule.action} rule matches${rule.certain ? "" : ", as far as this log shows"}`;
    const isRuled = rule.action === "post" && rule.certain && profile.issue.state === "open";
    found.push({ evidence: new Evidence().note(reason).add("rule", isDecisive(rule)), isRuled, ...SCRIPT });
  }
  return found;
}

/** A paste that was cut above or below lacks the test or the package that the title gives. */
function completed(traits: Traits, subjects: Mention[]): Traits {
  const { kind, test, package: where } = traits;
  const subject = subjects.find((mention) => !test || mention.test.key === test.key);
  if (!subject || kind === "log-error") return traits;
  const isSuite = test?.key === "";
  return { ...traits, test: test && !isSuite ? test : subject.test, package: where ?? subject.package };
}

/** Whether the issue says that its failure strikes other tests, or shows this message under several. */
function isShared({ isAboutAnyTest, isUmbrella, sightings }: Profile, { complaints: [shown] }: Traits): boolean {
  const isAlike = ({
    traits: {
      complaints: [other],
    },
  }: Sighting): boolean =>
    other?.file === shown?.file && other?.wording.sequence.join() === shown?.wording.sequence.join();
  const tests = new Set(sightings.filter(isAlike).flatMap(({ traits }) => traits.test?.key ?? []));
  return !isUmbrella && (isAboutAnyTest || tests.size > 1);
}

/** A bare `--- FAIL` line, or a watchflakes rule, names the issue's test as well as a title does. */
function impliedSubject({ test }: Traits, { isUmbrella, sightings }: Profile, rule?: RuleResult): Mention | undefined {
  if (!test?.key || isUmbrella) return undefined;
  if (rule?.fitsTest && rule.action !== "skip") return { test, line: SCRIPT.line, isSubject: true };
  const bare = sightings.find(({ inComment, traits }) => !inComment && !showsFailure(traits));
  const isOnlyTest = sightings.every(({ traits }) => traits.test?.key === test.key);
  return bare?.traits.test && isOnlyTest ? { test: bare.traits.test, line: bare.line, isSubject: true } : undefined;
}

/** What is found in a duplicate, or was moved to another issue, counts for the issue that it leads to. */
function placed({ disowned, ...found }: Found, source: Profile, index: IssueIndex): IssueEvidence {
  const follow = ({ issue }: Profile, reference?: string): Profile | undefined =>
    reference ? index.get(resolveReference(reference, issue)) : undefined;
  const { evidence } = found;
  const home = follow(source, disowned?.movedTo);
  evidence.add("otherFailure", disowned && !home, "but the discussion there calls it another failure");
  const chain: Profile[] = [];
  for (let at: Profile | undefined = home ?? source; at && !chain.includes(at); at = follow(at, at.duplicateOf)) {
    chain.push(at);
  }
  // Two issues that were each called the other's duplicate, or a reopened one, end at whichever is open.
  const profile = chain.findLast(({ issue }) => issue.state === "open") ?? chain.at(-1) ?? source;
  if (profile !== source)
    evidence.note(`${home ? "moved here from" : "by way of its duplicate"} ${issueLabel(source.issue)}`);
  if (profile.issue.state === "open") delete evidence.amounts.closedUnseen;
  evidence.add("inComment", found.inComment && !home);
  evidence.add("noReport", source.isUmbrella || (!source.isReport && evidence.has("quoted")));
  return { ...found, ...(profile !== source && { line: 1 }), profile, source };
}

/**
 * Marks evidence that singles out no issue: a test that several issues report, or a message that several show for other
 * tests.
 */
function markRivals(findings: IssueEvidence[]): void {
  const mark = (among: IssueEvidence[], isWeak: (evidence: Evidence) => boolean, reason: string): void => {
    const strengths = new Map<Profile, number>();
    for (const { evidence, profile } of among.filter((finding) => !finding.profile.isUmbrella)) {
      // A closed issue that does not show this failure was likely about something that is gone, so it counts for half.
      const isLive = profile.issue.state === "open" || (evidence.has("sameTest") && !evidence.has("otherFailure"));
      strengths.set(profile, Math.max(strengths.get(profile) ?? 0, isLive ? 1 : 0.5));
    }
    const total = [...strengths.values()].reduce((sum, strength) => sum + strength, 0);
    for (const { evidence, profile } of among.filter((finding) => isWeak(finding.evidence))) {
      evidence.add("rivals", total - (strengths.get(profile) ?? 0), reason);
    }
  };
  mark(
    findings.filter(({ evidence }) => evidence.has("namesTest") || evidence.has("sameTest")),
    (evidence) =>
      !(["sameTest", "quoted", "described", "sameStack", "otherFailure"] as const).some((kind) => evidence.has(kind)),
    "but it is not this test's only report",
  );
  mark(
    findings.filter(({ evidence, inComment }) => evidence.has("otherTest") && evidence.has("rareWords") && !inComment),
    (evidence) => !evidence.has("strikesAnyTest"),
    "but other issues show that too",
  );
}
