// Whether open issues account for everything that a failed test said.
import { isBare, sameSignature } from "../../identity/same";
import { type Signature, signatureOf } from "../../identity/signature";
import { isSignatureOf } from "../../identity/stored";
import { suspectsIn } from "../../identity/suspects";
import { wordsOf } from "../../identity/words";
import { type Decision, decisionsAbout } from "../../issues/decisions";
import type { IssueIndex } from "../../issues/matching/issueIndex";
import { type SameIssue, sameIssueAs } from "../../issues/matching/match";
import { issueLabel } from "../../issues/model";
import type { Profile } from "../../issues/reading/profile";
import { ruleCovers } from "../../issues/watchflakes/apply";
import type { Failure } from "../../model";
import { placeOf } from "../../text/phrases";
import { Reported } from "./reports";

const DOUBT = "may be a t.Error, and no open issue shows it. Run this in the checkout, whose source tells";

export class Coverage {
  private readonly reported = new Map<Profile, Reported>();

  constructor(
    private readonly index: IssueIndex,
    private readonly decisions: Decision[],
  ) {}

  issueOf(failure: Failure): SameIssue | undefined {
    return sameIssueAs(failure, this.index, this.decisions);
  }

  /** Why a failure is not covered; undefined where it is. */
  gapIn(failure: Failure): string | undefined {
    const same = this.issueOf(failure);
    if (!same) return "it is new";
    const its = `its issue, ${issueLabel(same.issue)},`;
    if (same.issue.state === "closed") return `${its} is closed`;
    if (same.issue.stateUnknown) return `nothing says that ${its} is open. Export the issues with their state`;
    const suspects = suspectsIn(failure);
    const all = suspects.map((suspect) => suspect.failure);
    const own = suspects.find(({ isOwn }) => isOwn)?.failure;
    const isCovered =
      this.byConfirmation(failure, [], all) ||
      this.byIssue(failure.kind === "assertion" ? (own ?? failure) : failure, same.source, all);
    if (!isCovered) return `${its} does not show this very failure. Paste it there, or confirm the match`;
    return this.gapBeside(failure, [failure]);
  }

  /** As `gapIn`, for a test's other messages. `family` holds the test's own failure, or those of its subtests. */
  gapBeside(test: Failure, family: Failure[]): string | undefined {
    const suspects = suspectsIn(test);
    const all = suspects.map(({ failure }) => failure);
    const sources = family.flatMap((failure) => this.openSourceOf(failure));
    const lines = new Set<string>();
    const gap = suspects.find(({ failure, isOwn }) => {
      const key = JSON.stringify(signatureOf(failure));
      if (lines.has(key) || (isOwn && family.includes(test))) return false;
      lines.add(key);
      if (this.byConfirmation(failure, family, all)) return false;
      if (sources.some((source) => this.byIssue(failure, source, all))) return false;
      return !this.openSourceOf(failure).some((source) => this.byIssue(failure, source, all));
    });
    if (!gap) return undefined;
    const { location, logLine } = gap.failure;
    const message = `its message ${location ? `at ${placeOf(location)}` : `on line ${logLine}`}`;
    return `${message} ${gap.isDoubt ? DOUBT : "is new"}`;
  }

  /** Whether an open issue of one of these failures shows a line. */
  shows(line: string, failures: Failure[]): boolean {
    const words = (text: string): string => ` ${wordsOf(text).join(" ")} `;
    const isIn = (text: string): boolean => text.split("\n").some((each) => words(each).includes(words(line)));
    const sources = new Set(failures.flatMap((failure) => this.openSourceOf(failure)));
    return (
      !line.startsWith("exit status") && [...sources].some(({ issue }) => [issue.body, ...issue.comments].some(isIn))
    );
  }

  private openSourceOf(failure: Failure): Profile[] {
    const same = this.issueOf(failure);
    return same?.issue.state === "open" && !same.issue.stateUnknown ? [same.source] : [];
  }

  private byIssue(failure: Failure, source: Profile, siblings: Failure[]): boolean {
    const reported = this.reported.get(source) ?? new Reported(source);
    this.reported.set(source, reported);
    return (
      standsFor(reported.pastesOf(failure), failure, siblings) ||
      reported.quotes(failure) ||
      ruleCovers(failure, source, this.index)
    );
  }

  private byConfirmation(failure: Failure, family: Failure[], siblings: Failure[]): boolean {
    const confirmed = [failure, ...family]
      .flatMap((each) => decisionsAbout(each, this.decisions))
      .filter(({ verdict, issue }) => {
        const { state, stateUnknown } = this.index.get(issue)?.issue ?? {};
        return verdict === "confirmed" && state === "open" && !stateUnknown;
      })
      .flatMap(({ signature, beside = [] }) => [signature, ...beside]);
    return standsFor(
      confirmed.filter((theirs) => isSignatureOf(theirs, failure)),
      failure,
      siblings,
    );
  }
}

/**
 * Whether a known message is this very assertion, and not another with the same words. One on another line is taken to
 * have moved, unless it has only stock words, or the test prints it from more lines than are known.
 */
function standsFor(known: Signature[], failure: Failure, siblings: Failure[]): boolean {
  const ours = signatureOf(failure);
  if (known.some(({ line }) => line === undefined || line === ours.line)) return true;
  const linesOf = (signatures: Signature[]): number => new Set(signatures.map(({ line }) => line)).size;
  const twins = siblings.map(signatureOf).filter((other) => sameSignature(ours, other));
  return known.length > 0 && !isBare(ours) && linesOf(twins) <= linesOf(known);
}
