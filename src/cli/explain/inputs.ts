import { UserError } from "../../core/userError";
import { isAddress } from "../../io/ci/address";
import { readLogStream } from "../../io/logs/read";
import { LogFinder } from "../../io/many/findLogs";
import type { Inputs } from "../../io/many/model";
import type { InputOptions } from "./model";

/** The logs that the command line names, in its order. */
export async function inputsOf(names: string[], options: InputOptions): Promise<Inputs> {
  if (names.length === 0 && !options.failedChecks) {
    throw new UserError("Name a log to explain.", {
      hint: "It may be a file, a folder, a glob, a zip, a URL, or - for standard input.",
    });
  }
  const finder = new LogFinder({ signal: options.signal });
  for (const name of new Set(names)) {
    if (name === "-") finder.include({ logs: [{ name, read: (how) => readLogStream(process.stdin, how) }], notes: [] });
    else if (isAddress(name)) await (await import("./remote")).addAddress(finder, name, options);
    else await finder.add(name);
  }
  if (options.failedChecks) await (await import("./remote")).addFailedChecks(finder, options);
  return finder.found();
}
