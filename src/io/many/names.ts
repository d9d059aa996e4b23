// Which of a folder's or a zip's files are logs, and in which order. Paths use `/`.
import { looksLikeTestLog } from "../../core/log/sniff";
import { decodeLog } from "../logs/decode";

export interface Candidate {
  path: string;
  bytes(): AsyncIterable<Uint8Array>;
}

const LOG_NAME = /\.(?:log(?:\.\d+)?|txt|out|gotest(?:log)?|zip)(?:\.gz)?$/i;
/** Source and hidden files are never logs, although a source file that quotes test output may look like one. */
const NEVER_A_LOG = /\.(?:go|[cm]?[jt]sx?|py|sh|ya?ml|html?)$|(?:^|\/)(?:\.[^/]*$|__MACOSX\/)/i;
const WHOLE_JOB = /^(.*\/)?-?\d+_([^/]+)\.txt$/;
const STEP = /^(.+)\/(?:\d+_[^/]*|system)\.txt$/;
const SNIFFED_CHARACTERS = 64 * 1024;

/** `run-9` before `run-10`. */
export function naturalOrder(): (a: string, b: string) => number {
  return new Intl.Collator("en", { numeric: true }).compare;
}

export function isZip(path: string): boolean {
  return /\.zip$/i.test(path);
}

/** Those with a log's name or a log's beginning, in natural order, and how many others there were. */
export async function logsAmong(
  files: Candidate[],
  signal?: AbortSignal,
): Promise<{ logs: Candidate[]; others: number }> {
  const distinct = withoutRepeatedSteps(files);
  const logs: Candidate[] = [];
  for (const file of distinct) {
    signal?.throwIfAborted();
    if (!NEVER_A_LOG.test(file.path) && (LOG_NAME.test(file.path) || (await beginsAsLog(file)))) logs.push(file);
  }
  const order = naturalOrder();
  return { logs: logs.sort((a, b) => order(a.path, b.path)), others: distinct.length - logs.length };
}

/** The logs of a GitHub Actions run can hold a job twice: whole as `N_job.txt`, and by step in `job/`. */
function withoutRepeatedSteps(files: Candidate[]): Candidate[] {
  const wholeJobs = new Set(
    files.flatMap(({ path }) => {
      const [, folder = "", job] = WHOLE_JOB.exec(path) ?? [];
      return job ? [`${folder}${job}`.trim()] : [];
    }),
  );
  return files.filter(({ path }) => !wholeJobs.has(STEP.exec(path)?.[1]?.trim() ?? ""));
}

async function beginsAsLog(file: Candidate): Promise<boolean> {
  let head = "";
  try {
    for await (const text of decodeLog(file.bytes())) {
      head += text;
      if (head.length >= SNIFFED_CHARACTERS) break;
    }
  } catch {
    // A binary file, or one that cannot be opened: neither its name nor its content says that it is a log.
  }
  return looksLikeTestLog(head.slice(0, SNIFFED_CHARACTERS));
}
