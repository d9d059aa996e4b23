// `--hunt`: the failure of a log that the loop is to make happen.
import { existsSync, readdirSync, statSync } from "node:fs";
import { RE2JS } from "re2js";
import { sameFlake } from "../../core/identity/same";
import type { Failure } from "../../core/model";
import { flagNameOf, loopArgumentsOf, topLevelTestOf } from "../../core/reproduce";
import { titleOf } from "../../core/text/phrases";
import { oneLine, printable } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { readLogFile, readLogStream } from "../../io/logs/read";

const MOST_LISTED = 10;
const SHUFFLE_SEED = /^--?(?:test\.)?shuffle=-?\d{1,19}$/;

/** `place` is `LOG` or `LOG:LINE`. Where the log has several failures, the line or `run` must single one out. */
export async function huntedIn(place: string, run: string | undefined, signal: AbortSignal): Promise<Failure> {
  const [, log = place, line] = (existsSync(place) ? undefined : /^(.+):(\d+)$/.exec(place)) ?? [];
  const { failures } = await (log === "-" ? readLogStream(process.stdin, { signal }) : readLogFile(log, { signal }));
  const loopable = failures.filter(({ kind }) => kind !== "build" && kind !== "task");
  const atLine = loopable.filter(({ logLine }) => logLine === Number(line));
  const around = loopable.filter(({ span }) => span.start <= Number(line) && Number(line) <= span.end);
  const chosen = line ? (atLine.length > 0 ? atLine : around.slice(-1)) : ofTheTest(loopable, run);

  const distinct: Failure[] = [];
  for (const failure of chosen) {
    if (distinct.length <= MOST_LISTED && !distinct.some((other) => sameFlake(other, failure))) distinct.push(failure);
  }
  const [first] = distinct;
  if (first && (distinct.length === 1 || line)) return first;
  if (!first) {
    const where = line ? ` at line ${line}` : run ? ` of a test that matches ${run}` : "";
    throw new UserError(`${log} has no failure${where} that a loop could repeat.`, {
      hint: "`flakelens explain` lists its failures.",
    });
  }
  const choices = distinct
    .slice(0, MOST_LISTED)
    .map((failure) =>
      printable(`  --hunt ${log}:${failure.logLine}  ${titleOf(failure)}: ${oneLine(failure.message, 60)}`),
    );
  throw new UserError([`${log} has several failures. Choose one:`, ...choices].join("\n"));
}

/** What the user left open, the failure fills in. */
export function argumentsFor(
  hunted: Failure | undefined,
  given: { package?: string; run?: string; goTestFlags: string[] },
): { package: string; run?: string; goTestFlags: string[]; shuffleSeed?: string } {
  const implied = hunted && loopArgumentsOf(hunted);
  const names = new Set(given.goTestFlags.map(flagNameOf));
  const flags = [...(implied?.goTestFlags ?? []).filter((flag) => !names.has(flagNameOf(flag))), ...given.goTestFlags];
  const run = given.run ?? implied?.options[0]?.replace("--run=", "");
  // Shuffling one test does nothing: the seed is for running it among its neighbours, as CI did.
  const shuffle = run ? flags.findLast((flag) => SHUFFLE_SEED.test(flag)) : undefined;
  return {
    package: asPattern(given.package ?? implied?.package ?? "."),
    run,
    goTestFlags: flags.filter((flag) => flag !== shuffle),
    shuffleSeed: shuffle?.split("=")[1],
  };
}

/** gotestsum prints `pkg/store` for `./pkg/store`, which `go` would look for in the standard library. */
function asPattern(name: string): string {
  const hasNoHost = /^[\w-]+(?:\/|$)/.test(name);
  const isDirectory = hasNoHost && existsSync(name) && statSync(name).isDirectory();
  return isDirectory && readdirSync(name).some((file) => file.endsWith("_test.go")) ? `./${name}` : name;
}

function ofTheTest(failures: Failure[], run: string | undefined): Failure[] {
  try {
    const pattern = RE2JS.compile(run?.split("/")[0] ?? "");
    return failures.filter((failure) => pattern.matcher(topLevelTestOf(failure)).find());
  } catch {
    // The slash was inside brackets. Go judges the whole pattern later.
    return failures;
  }
}
