// From all findings to one answer: at most one issue is the same, and a few are related.
import type { Failure } from "../../model";
import { type Decision, decisionsAbout } from "../decisions";
import { type Issue, issueLabel, type KnownIssue } from "../model";
import type { Profile } from "../reading/profile";
import { Evidence } from "./evidence";
import { findingsFor, type IssueEvidence } from "./findings";
import type { IssueIndex } from "./issueIndex";

interface Match extends IssueEvidence {
  score: number;
  confirmed?: true;
}

export interface SameIssue {
  issue: Issue;
  /** The issue that holds the evidence: itself, or a duplicate that leads to it. */
  source: Profile;
}

const MAX_RELATED = 3;

/** The issues that a failure resembles, best first. */
export function matchFailure(failure: Failure, index: IssueIndex, decisions: Decision[] = []): KnownIssue[] {
  const matches = rankedMatches(failure, index, decisions);
  const best = matches.slice(0, 1).find(isSame);
  return matches.slice(0, MAX_RELATED + (best ? 1 : 0)).map((match) => knownIssueOf(match, best));
}

export function sameIssueAs(failure: Failure, index: IssueIndex, decisions: Decision[]): SameIssue | undefined {
  const best = rankedMatches(failure, index, decisions).slice(0, 1).find(isSame);
  return best && { issue: best.profile.issue, source: best.source };
}

function isSame({ confirmed, isRuled, score }: Match): boolean {
  return Boolean(confirmed || isRuled) || score > 0;
}

/** The best finding of each issue, after what people have decided. */
function rankedMatches(failure: Failure, index: IssueIndex, decisions: Decision[]): Match[] {
  const best = new Map<Profile, Match>();
  const scored = findingsFor(failure, index).map((finding) => ({ ...finding, score: finding.evidence.score() }));
  for (const match of scored.sort(byRank)) if (!best.has(match.profile)) best.set(match.profile, match);

  for (const { verdict, issue } of decisionsAbout(failure, decisions)) {
    const profile = index.get(issue);
    if (!profile) continue;
    const evidence = new Evidence().note("confirmed in this workspace");
    const place = { line: best.get(profile)?.line ?? 1, inComment: false };
    if (verdict === "rejected") best.delete(profile);
    else best.set(profile, { evidence, ...place, profile, source: profile, score: 0, confirmed: true });
  }
  return [...best.values()].sort(byRank);
}

function byRank(a: Match, b: Match): number {
  const authority = ({ confirmed, isRuled }: Match): number => (confirmed ? 2 : isRuled ? 1 : 0);
  const isDirect = ({ profile, source }: Match): number => Number(profile === source);
  const lastClosed = (b.profile.issue.closedAt ?? "").localeCompare(a.profile.issue.closedAt ?? "");
  // Of two issues that are both the same, the open one is where the work goes on.
  const isLive = (match: Match): number => Number(isSame(match) && match.profile.issue.state === "open");
  return (
    authority(b) - authority(a) || isLive(b) - isLive(a) || b.score - a.score || isDirect(b) - isDirect(a) || lastClosed
  );
}

function knownIssueOf(match: Match, best: Match | undefined): KnownIssue {
  const { profile, evidence, line, inComment, confirmed } = match;
  const { id, title, url, state, closedAt, file } = profile.issue;
  const outranked =
    best && isSame(match) ? [`but ${issueLabel(best.profile.issue)} comes first`] : evidence.objections.slice(0, 2);
  const reasons = [
    ...evidence.agreements,
    ...(match === best ? [] : outranked),
    ...(inComment ? ["in a comment"] : []),
  ];
  return {
    id,
    title,
    ...(url && { url }),
    confidence: match === best ? "same" : "related",
    reasons: [...reasons, ...closedNote(profile.issue, match === best)],
    state,
    ...(closedAt && { closedAt }),
    ...(file && { local: { ...file, line } }),
    ...(confirmed && { confirmed }),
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
