import { readLogFile, readLogStream } from "../../sources/logs/read";
import { failureJson } from "./json";

export async function explain(names: string[], options: { issues?: string }): Promise<number> {
  const { openTracker } = await import("../../sources/issues/tracker");
  const tracker = options.issues ? await openTracker({ path: options.issues, directory: process.cwd() }) : undefined;
  const failures = [];
  const logs = [];
  for (const log of names) {
    const analysis = await (log === "-" ? readLogStream(process.stdin) : readLogFile(log));
    for (const failure of analysis.failures) failures.push(failureJson(failure, log, tracker?.match(failure) ?? []));
    logs.push({ log, complete: analysis.complete, notes: analysis.notes });
  }
  console.log(JSON.stringify({ schema: 1, failures, logs, issuesChecked: tracker?.checked ?? false }, null, 2));
  return failures.length > 0 ? 1 : 0;
}
