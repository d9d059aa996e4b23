import { UserError } from "../../core/userError";
import { readLogStream } from "../../sources/logs/read";
import { LogFinder } from "../../sources/many/findLogs";
import type { Inputs } from "../../sources/many/model";
import type { ExplainOptions } from "./model";

/** The logs that the command line names, in its order. */
export async function inputsOf(names: string[], options: ExplainOptions): Promise<Inputs> {
  if (names.length === 0 && !options.failedChecks) {
    throw new UserError("Name a log to explain.", {
      hint: "It may be a file, a folder, a glob, a zip, a URL, or - for standard input.",
    });
  }
  const finder = new LogFinder();
  for (const name of new Set(names)) {
    if (name === "-") finder.include({ logs: [{ name, read: (how) => readLogStream(process.stdin, how) }], notes: [] });
    else await finder.add(name);
  }
  return finder.found();
}
