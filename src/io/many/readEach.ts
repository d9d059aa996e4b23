import type { Analysis } from "../../core/model";
import { describeError } from "../../core/userError";
import type { ReadOptions } from "../logs/read";
import type { FoundLog, LogInput } from "./model";

export interface LogResult {
  log: FoundLog;
  analysis: Analysis;
  /** Why it could not be read at all. */
  error?: string;
}

export interface EachOptions extends ReadOptions {
  onStart?(log: FoundLog, index: number): void;
}

/** Reads one log at a time. One that cannot be read yields its error, and an empty, incomplete analysis. */
export async function* readEach(inputs: LogInput[], options: EachOptions = {}): AsyncGenerator<LogResult> {
  for (const [index, { read, ...log }] of inputs.entries()) {
    options.signal?.throwIfAborted();
    options.onStart?.(log, index);
    yield await read(options).then(
      (analysis) => ({ log: { ...log, time: inUtc(analysis.startedAt) ?? inUtc(log.time) }, analysis }),
      (thrown: unknown) => {
        options.signal?.throwIfAborted();
        const said = describeError(thrown);
        const error = said.includes(log.name) ? said : `${log.name}: ${said}`;
        return { log, analysis: nothingRead(error), error };
      },
    );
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
