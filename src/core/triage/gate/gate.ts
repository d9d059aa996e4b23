// `--fail-on new`: may a red job count as green? Only where all that went wrong is seen, and is a known flake.
import { fingerprinter } from "../../identity/flakeMap";
import type { Decision } from "../../issues/decisions";
import type { IssueIndex } from "../../issues/matching/issueIndex";
import { issueLabel } from "../../issues/model";
import type { Analysis, Failure } from "../../model";
import { titleOf } from "../../text/phrases";
import { Coverage } from "./coverage";
import { trustedPartOf } from "./trust";

export interface GateOptions {
  index: IssueIndex;
  decisions: Decision[];
  /** The labels that only maintainers give. */
  trustedLabels?: string[];
  /** That of `go test`, where the caller kept it. */
  exitStatus?: number;
}

/** `go test` and gotestsum exit with this when tests failed. Any other status means that the run itself broke. */
const TESTS_FAILED = 1;

/** The packages that a log reports as failed, and in which no failure was found. */
export function unexplainedPackages({ failures, failedPackages }: Analysis): string[] {
  const explained = new Set(failures.map((failure) => failure.package));
  return failedPackages.filter((name) => !explained.has(name));
}

export class Gate {
  private readonly found = new Set<string>();
  /** Objections to logs that may not have ended. They are reported only if there is no other objection. */
  private readonly unended: string[] = [];
  private readonly stopped = new Set<string>();
  private readonly fingerprintOf = fingerprinter();
  private readonly trusted: Coverage;
  private readonly anyones: Coverage;
  private readonly exitStatus: number | undefined;
  /** Undefined until there is a log. */
  private sawResults: boolean | undefined;
  private sawFailure = false;

  constructor({ index, decisions, trustedLabels = [], exitStatus }: GateOptions) {
    const trustedIndex = index.map((issue) => trustedPartOf(issue, trustedLabels));
    this.trusted = new Coverage(trustedIndex, decisions);
    this.anyones = new Coverage(index, decisions);
    this.exitStatus = exitStatus;
  }

  add(log: string, analysis: Analysis): void {
    const { failures, dismissed = [], complete, sawTests, abridged, joined, unfinishedTests = [] } = analysis;
    this.sawResults ||= sawTests || failures.length > 0;
    this.sawFailure ||= failures.length > 0;
    for (const failure of failures) this.object(failure, this.objectionTo(failure));
    for (const parent of dismissed) {
      const family = failures.filter((failure) => isWithin(failure, parent));
      // A parent's own messages need checking only if all its subtests' failures pass.
      if (family.every((failure) => this.passes(failure))) this.object(parent, this.trusted.gapBeside(parent, family));
    }
    // Unexplained exits need checking only if all failures pass.
    if (failures.every((failure) => this.passes(failure))) this.checkOtherExits(analysis);
    for (const name of unexplainedPackages(analysis)) this.found.add(`${name} failed, and no failure was found in it.`);
    if (abridged) this.found.add(`A failed test in ${log} printed too much for every message to be checked.`);
    if (joined) this.found.add(`${log} has parts of failures, and does not show which belong together.`);

    if (!complete) this.found.add(`${log} could not be read to the end.`);
    else if (unfinishedTests[0]) this.found.add(`${log} ends while ${unfinishedTests[0]} is still running.`);
    // Beside a failure, a status of 0 is more likely that of `tee` than that of `go test`.
    else if (failures.length > 0 && !analysis.ended && !this.exitStatus) {
      this.unended.push(`${log} does not show that the run came to its end. Give go test's --exit-status.`);
    }
  }

  /** Whether every occurrence of a failure's flake was let through. */
  passes(failure: Failure): boolean {
    return !this.stopped.has(this.fingerprintOf(failure));
  }

  /** Empty where the job may pass. */
  objections(): string[] {
    const { exitStatus = 0, sawResults, sawFailure } = this;
    const found = [...this.found];
    if (exitStatus !== 0 && exitStatus !== TESTS_FAILED) {
      return [...found, `The tests exited with status ${exitStatus}, so the run was killed or broke.`];
    }
    if (found.length > 0) return found;
    if (this.unended.length > 0) return this.unended;
    // A job that died before its tests began has no new failure either.
    if (sawResults === false) return ["No test result was found, so the tests may not have run."];
    return exitStatus === TESTS_FAILED && !sawFailure
      ? ["The tests exited with status 1, and no failure was found."]
      : [];
  }

  private checkOtherExits({ otherExits = [], failures }: Analysis): void {
    const exit = otherExits.find(({ printed }) => !printed || !this.trusted.shows(printed, failures));
    if (!exit) return;
    const where = exit.package ?? "A package";
    this.found.add(
      exit.test
        ? `${where} ended while ${exit.test} was running.`
        : `${where} printed this after its last test, so its TestMain may have failed: ${exit.printed}`,
    );
  }

  private object(failure: Failure, objection: string | undefined): void {
    if (!objection) return;
    this.stopped.add(this.fingerprintOf(failure));
    this.found.add(`${titleOf(failure)}: ${objection}.`);
  }

  private objectionTo(failure: Failure): string | undefined {
    if (failure.kind === "build") return "a build error never passes";
    if (failure.kind === "race") return "a data race never passes";
    if (failure.endedRun) return "the run ended early, so other tests may not have run";
    const gap = this.trusted.gapIn(failure);
    const issue = gap && this.anyones.issueOf(failure)?.issue;
    if (!issue) return gap;
    const label = issueLabel(issue);
    if (issue.foreign) return `${label} is not known to be this repository's issue. Sync or export the issues again`;
    return (
      this.anyones.gapIn(failure) ??
      `${label} shows it, but in text that no maintainer is known to have written. See --trust-label`
    );
  }
}

function isWithin({ test, hostTest, package: where }: Failure, parent: Failure): boolean {
  const names = [test, hostTest].map((name) => `${name}/`);
  return (!where || !parent.package || where === parent.package) && names.some((n) => n.startsWith(`${parent.test}/`));
}
