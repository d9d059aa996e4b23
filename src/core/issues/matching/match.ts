// From every issue's own verdict to one answer: at most one issue is the same, and only if it stands out.
import type { Failure } from "../../model";
import { type Decision, decisionsAbout } from "../decisions";
import { type Issue, issueLabel, type KnownIssue } from "../model";
import { type Evidence, evidenceOf } from "../reading/evidence";
import type { Profile } from "../reading/profile";
import { resolveReference } from "../reading/references";
import { byStrength, demoted, type Finding, same } from "./finding";
import type { IssueIndex } from "./issueIndex";
import { judge, type Match } from "./judge";
import { ruleResults } from "./rules";

const MAX_RELATED = 3;

/** The issues that a failure resembles, best first. */
export function matchFailure(failure: Failure, index: IssueIndex, decisions: Decision[] = []): KnownIssue[] {
  return rankedMatches(failure, index, decisions).map(knownIssueOf);
}

export interface SameIssue {
  issue: Issue;
  /** The issue that holds the evidence: itself, or a duplicate that leads to it. */
  source: Profile;
}

export function sameIssueAs(failure: Failure, index: IssueIndex, decisions: Decision[]): SameIssue | undefined {
  const [best] = rankedMatches(failure, index, decisions);
  return best?.basis ? { issue: best.profile.issue, source: best.source ?? best.profile } : undefined;
}

function rankedMatches(failure: Failure, index: IssueIndex, decisions: Decision[]): Match[] {
  const evidence = evidenceOf(failure);
  const ruled = ruleResults(failure, index);
  const judged = [...new Set([...index.candidates(evidence), ...ruled.keys()])].flatMap(
    (profile) => judge(evidence, profile, ruled.get(profile), index.weigh) ?? [],
  );
  const found = bestOfEach(judged.flatMap((match) => ledOn(match, index)));
  const matches = withDecisions(singledOut(found, evidence), decisionsAbout(failure, decisions), index).sort(byRank);
  const best = matches[0]?.basis ? matches.shift() : undefined;
  const others = matches
    .slice(0, MAX_RELATED)
    .map((match) =>
      best && match.basis ? demoted(match, `but ${issueLabel(best.profile.issue)} comes first`) : match,
    );
  return [...(best ? [best] : []), ...others];
}

/** A duplicate, or a failure that was moved to another issue, counts for the issue that it leads to. */
function ledOn(match: Match, index: IssueIndex): Match[] {
  const follow = ({ issue }: Profile, reference?: string): Profile | undefined =>
    reference ? index.get(resolveReference(reference, issue)) : undefined;
  const from = issueLabel(match.profile.issue);
  if (match.disowned) {
    const home = follow(match.profile, match.disowned.movedTo);
    const left = demoted(match, "but the discussion there calls it another failure");
    return home ? [left, ...ledOn(movedTo(home, match, `moved here from ${from}`), index)] : [left];
  }
  const chain = [match.profile];
  for (let at: Profile | undefined = match.profile; at; ) {
    at = follow(at, at.duplicateOf);
    if (at && chain.includes(at)) break;
    if (at) chain.push(at);
  }
  // Two issues that were each called the other's duplicate, or a reopened one, end at whichever is open.
  const original = chain.findLast(({ issue }) => issue.state === "open") ?? chain.at(-1) ?? match.profile;
  return [original === match.profile ? match : movedTo(original, match, `by way of its duplicate ${from}`)];
}

function movedTo(profile: Profile, match: Match, reason: string): Match {
  const reasons = [...match.reasons, reason];
  return { ...match, profile, reasons, line: 1, score: match.score - 0.01, disowned: undefined, source: match.source ?? match.profile };
}

function bestOfEach(matches: Match[]): Match[] {
  const best = new Map<Profile, Match>();
  for (const match of matches.toSorted(
    (a, b) => byStrength(a, b) || Number(!b.source) - Number(!a.source),
  )) {
    const known = best.get(match.profile);
    if (!known) best.set(match.profile, match);
    else known.reportsTest ||= match.reportsTest;
  }
  return [...best.values()];
}

/** Evidence that fits several issues singles out none of them. */
function singledOut(matches: Match[], { kind }: Evidence): Match[] {
  const reports = matches.filter(({ reportsTest }) => reportsTest).length;
  const byMessage = matches.filter(
    ({ basis, inComment, profile }) => basis === "message" && !inComment && !profile.isUmbrella,
  );
  const isCrowd = byMessage.length > 2 || byMessage.filter(({ profile }) => profile.issue.state === "open").length > 1;
  const general = byMessage.filter(({ profile }) => kind !== "log-error" && !isAboutOneTest(profile));
  return matches.map((match) => {
    if (match.basis === "name") {
      if (reports > 1) return demoted({ ...match, score: 2 }, "and it is not this test's only report");
      return { ...match, reasons: [...match.reasons, "this test's only report"] };
    }
    const standsOut = general.length === 1 && general.includes(match);
    return match.basis === "message" && isCrowd && !standsOut
      ? demoted(match, "but other issues show that too")
      : match;
  });
}

function isAboutOneTest({ sightings, mentions, isAboutAnyTest }: Profile): boolean {
  const tests = [...sightings.flatMap(({ evidence }) => evidence.test ?? []), ...mentions.map(({ test }) => test)];
  return !isAboutAnyTest && new Set(tests.map(({ key }) => key)).size === 1;
}

function withDecisions(matches: Match[], decisions: Decision[], index: IssueIndex): Match[] {
  const decided = new Set(decisions.map(({ issue }) => index.get(issue)));
  const confirmed = decisions.flatMap(({ verdict, issue }): Match[] => {
    const profile = index.get(issue);
    if (verdict !== "confirmed" || !profile) return [];
    const line = matches.find((match) => match.profile === profile)?.line ?? 1;
    const finding: Finding = { ...same("person", 0, "confirmed in this workspace"), line, inComment: false };
    return [{ ...finding, profile, reportsTest: true }];
  });
  return [...confirmed, ...matches.filter(({ profile }) => !decided.has(profile))];
}

function byRank(a: Match, b: Match): number {
  const listed = ({ profile }: Match): number => Number(profile.isUmbrella);
  const closed = ({ profile }: Match): number => Number(profile.issue.state === "closed");
  const byScore = b.score - a.score;
  if (!a.basis || !b.basis) return byStrength(a, b) || byScore || closed(a) - closed(b);
  if (a.basis === "person" || b.basis === "person") return byStrength(a, b);
  return listed(a) - listed(b) || byStrength(a, b) || closed(a) - closed(b) || byScore || lastClosed(a, b);
}

function lastClosed(a: Match, b: Match): number {
  return (b.profile.issue.closedAt ?? "").localeCompare(a.profile.issue.closedAt ?? "");
}

function knownIssueOf({ profile: { issue }, basis, reasons, line, inComment }: Match): KnownIssue {
  const { id, title, url, state, closedAt, file } = issue;
  return {
    id,
    title,
    ...(url && { url }),
    confidence: basis ? "same" : "related",
    reasons: [...reasons, ...(inComment ? ["in a comment"] : []), ...closedNote(issue, basis !== undefined)],
    state,
    ...(closedAt && { closedAt }),
    ...(file && { local: { ...file, line } }),
    ...(basis === "person" && { confirmed: true }),
  };
}

function closedNote({ state, closedAt = "" }: Issue, isSame: boolean): string[] {
  if (state === "open") return [];
  const date = new Date(closedAt);
  const closed = Number.isNaN(date.getTime())
    ? "closed"
    : `closed on ${date.toUTCString().slice(5, 16).replace(/^0/, "")}`;
  return [isSame ? `${closed}: a regression, or a branch without the fix` : closed];
}
