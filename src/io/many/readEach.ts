import type { Analysis } from "../../core/model";
import { describeError } from "../../core/userError";
import type { ReadOptions } from "../logs/read";
import { SourceFacts } from "../workspace/sourceFacts";
import { byJob, JobLog } from "./jobs";
import type { FoundLog, LogInput } from "./model";

export interface LogResult {
  log: FoundLog;
  analysis: Analysis;
  /** Why it could not be read at all. */
  error?: string;
}

export interface EachOptions extends ReadOptions {
  /** The folders whose source is asked about the logs' messages. */
  roots?: string[];
  onStart?(log: FoundLog, index: number): void;
}

/**
 * Reads one log at a time, each followed by its job's JUnit reports, less what they repeat. One that cannot be read
 * yields its error, and an empty, incomplete analysis.
 */
export async function* readEach(inputs: LogInput[], options: EachOptions = {}): AsyncGenerator<LogResult> {
  const source = new SourceFacts(options.roots ?? []);
  let index = 0;
  for (const job of byJob(inputs)) {
    let jobLog: JobLog | undefined;
    for (const input of job) {
      const result = await readOne(input, index++, source, options);
      const news = jobLog?.newsIn(result.log, result.analysis);
      if (job.length > 1) jobLog ??= new JobLog(result.log, result.analysis);
      yield news ? { ...result, log: { ...result.log, isSameRun: true }, analysis: news } : result;
    }
  }
}

async function readOne(
  { read, ...log }: LogInput,
  index: number,
  source: SourceFacts,
  options: EachOptions,
): Promise<LogResult> {
  options.signal?.throwIfAborted();
  options.onStart?.(log, index);
  try {
    const analysis = await source.addTo(await read(options), options.signal);
    return { log: { ...log, time: inUtc(analysis.startedAt) ?? inUtc(log.time) }, analysis };
  } catch (thrown) {
    options.signal?.throwIfAborted();
    const said = describeError(thrown);
    const error = said.includes(log.name) ? said : `${log.name}: ${said}`;
    return { log, analysis: nothingRead(error), error };
  }
}

function nothingRead(note: string): Analysis {
  const nothing = { failures: [], failedPackages: [], lineCount: 0, sawTests: false };
  return { ...nothing, complete: false, notes: [note] };
}

function inUtc(time: string | undefined): string | undefined {
  const date = new Date(time ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
