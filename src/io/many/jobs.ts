// A job often leaves both its log and JUnit reports of the same tests. They are one run, and its failures count once.
import { appendTo } from "../../core/failures/scan/lists";
import { FlakeMap } from "../../core/identity/flakeMap";
import { signatureOf } from "../../core/identity/signature";
import type { Analysis, Failure } from "../../core/model";
import type { FoundLog } from "./model";

const REPORT = /\.xml(?:\.gz)?$/i;
const COMPARED_LENGTH = 200;

/** Each log, followed by the reports that lie nearest to it. A report that is as near to several logs stands alone. */
export function byJob<Log extends FoundLog>(all: Log[]): Log[][] {
  const logs = all.filter(({ name }) => !REPORT.test(name));
  if (logs.length === all.length) return all.map((log) => [log]);
  const below = new Map<string, Log[]>();
  for (const log of logs) {
    for (const folder of new Set(foldersOf(log))) appendTo(below, folder, log);
  }
  const jobs = new Map(all.map((log) => [log, [log]]));
  for (const report of all.filter(({ name }) => REPORT.test(name))) {
    const near =
      foldersOf(report)
        .map((folder) => below.get(folder))
        .find(Boolean) ?? [];
    const namesakes = (part: (log: Log) => string): Log[] => near.filter((log) => part(log) === part(report));
    const [log] = [near, namesakes(stemOf), namesakes(numbersOf)].find(({ length }) => length === 1) ?? [];
    if (!log) continue;
    jobs.get(log)?.push(report);
    jobs.delete(report);
  }
  return [...jobs.values()];
}

/** The failures of a job's log, against which its reports are read. */
export class JobLog {
  private readonly unrepeated = new FlakeMap<string[]>();

  constructor(
    private readonly log: FoundLog,
    private readonly analysis: Analysis,
  ) {
    for (const failure of [...analysis.failures, ...(analysis.dismissed ?? [])]) {
      this.unrepeated.getOrAdd(signatureOf(failure), () => []).push(occurrenceOf(failure));
    }
  }

  /** What a report adds to the log; undefined where it seems to be of another run. */
  newsIn(report: FoundLog, analysis: Analysis): Analysis | undefined {
    const failures = analysis.failures.filter((failure) => !this.takeRepeat(failure));
    const isArtifact =
      foldersOf(report).indexOf(foldersOf(this.log)[0] ?? "") > 0 || stemOf(report) === stemOf(this.log);
    if (failures.length === analysis.failures.length && (failures.length > 0 || !isArtifact)) return undefined;
    const repeated = new Set(analysis.failures.map((failure) => failure.package));
    for (const failure of failures) repeated.delete(failure.package);
    return {
      ...analysis,
      failures,
      dismissed: analysis.dismissed?.filter((failure) => !this.takeRepeat(failure)),
      failedPackages: analysis.failedPackages.filter((name) => !repeated.has(name)),
      ended: this.analysis.ended,
    };
  }

  private takeRepeat(failure: Failure): boolean {
    const occurrences = this.unrepeated.get(signatureOf(failure)) ?? [];
    const at = occurrences.indexOf(occurrenceOf(failure));
    if (at >= 0) occurrences.splice(at, 1);
    return at >= 0;
  }
}

/** The numbers in a message. They tell occurrences apart, since another run prints other ports, times and counts. */
function occurrenceOf({ message }: Failure): string {
  return message.replace(/\s+/g, "").slice(0, COMPARED_LENGTH).replace(/\D+/g, " ").trim();
}

/** Its own folder first, then each one above. */
function foldersOf({ name, place }: FoundLog): string[] {
  const steps = (place ? [place.path, place.entry ?? []].flat().join("/") : name).split(/[\\/]/);
  return steps.map((_, up) => steps.slice(0, -1 - up).join("/"));
}

function stemOf({ name }: FoundLog): string {
  return name.replace(/^.*[\\/]|(?:\.[a-z]+)+$/gi, "");
}

function numbersOf(log: FoundLog): string {
  return stemOf(log).match(/\d+/g)?.join() ?? log.name;
}
