// The JSON document, written as the logs are read, so that their failures need not be kept.
import { fingerprinter } from "../../core/identity/flakeMap";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { seenIn } from "../../core/report/history";
import { type DescribedRow, describeRow } from "../../core/report/ranking";
import type { NamedLog } from "../../core/triage/model";
import { failureJson, knownIssueJson } from "./json";
import type { Explained } from "./model";

export class JsonWriter {
  private readonly fingerprintOf = fingerprinter();
  private written = 0;

  constructor() {
    process.stdout.write('{\n  "schema": 1,\n  "failures": [');
  }

  async add(log: string, failures: Failure[], matches: KnownIssue[][]): Promise<void> {
    const texts = failures.map((failure, index) => {
      const text = serialised(failureJson(failure, log, this.fingerprintOf(failure), matches[index] ?? []));
      return `${this.written++ > 0 ? "," : ""}${`\n${text}`.replaceAll("\n", "\n    ")}`;
    });
    // Waits for a slow reader, which would otherwise leave the whole document in memory.
    if (texts.length > 0) await new Promise((resolve) => process.stdout.write(texts.join(""), resolve));
  }

  finish(report: Explained, ranked: boolean): void {
    const { logs, issuesChecked, notes, objections, ranking, findingOf } = report;
    const rest = {
      logs: logs.map(({ name, complete, notes, url, commit }) => ({ log: name, complete, notes, url, commit })),
      issuesChecked,
      notes: [...notes, ...report.issueNotes],
      failOn: objections && { passed: objections.length === 0, objections },
      runs: ranked ? ranking.runs.map(runJson) : undefined,
      flakes: ranked ? ranking.rows.map((row) => flakeJson(describeRow(row, findingOf), ranking.runs)) : undefined,
    };
    process.stdout.write(`${this.written > 0 ? "\n  " : ""}],${serialised(rest).slice(1)}\n`);
  }
}

function runJson({ name, time }: NamedLog): { log: string; time?: string } {
  return { log: name, time };
}

function flakeJson(
  { id, parts, tests, summary, occurrences, verdict, strip, knownIssues }: DescribedRow,
  runs: NamedLog[],
): object {
  const { first, last } = seenIn(strip, runs);
  return {
    fingerprints: parts.length > 0 ? parts.map((part) => part.id) : [id],
    tests,
    summary,
    count: occurrences.length,
    verdict,
    firstSeen: first && runJson(first),
    lastSeen: last && runJson(last),
    strip,
    knownIssues: knownIssues.map(knownIssueJson),
  };
}

/**
 * Also escapes what JSON.stringify does not: controls that a terminal would obey, and `##[`, which a CI runner would.
 */
function serialised(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#\w{0,10}\[)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
