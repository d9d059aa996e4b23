// Which tests a sweep is asked for: by package, file, name, change and shard.
import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../../core/userError";
import { sortFlags } from "../build/flags";
import { openToolchain, type Toolchain } from "../build/toolchain";
import type { Context } from "../context";
import type { TestId } from "../events";
import { type Base, Repository } from "./git";
import { listTests } from "./listing";
import { type Audience, describeNoMatch, whyNoMatch } from "./noMatch";
import { type Shard, shareOf } from "./partition";
import { type NameFilter, type SelectedPackage, selectTests } from "./selection";

export interface ScopeRequest extends NameFilter {
  /** Package patterns, and `_test.go` files. */
  patterns: string[];
  /** A commit to compare with, or true for the default branch. */
  changed?: string | true;
  shard?: Shard;
  audience: Audience;
}

export interface Scope {
  packages: SelectedPackage[];
  root: string;
  comparison?: { repository: Repository; base: Base };
  unseen: string[];
}

export async function scopeOf(request: ScopeRequest, toolchain: Toolchain, goTestFlags: string[]): Promise<Scope> {
  const { changed, shard } = request;
  const { cwd, signal, variables } = toolchain;
  const flags = sortFlags(goTestFlags, variables.GOFLAGS);
  const skipFlag = flags.binary.findLast((flag) => flag.startsWith("-test.skip="))?.replace("-test.skip=", "");
  const filter = { run: request.run ?? flags.run, skip: request.skip ?? skipFlag };
  const files = request.patterns.filter((pattern) => pattern.endsWith(".go")).map((file) => testFile(cwd, file));
  const patterns = [
    ...new Set([...request.patterns.filter((pattern) => !pattern.endsWith(".go")), ...files.map(dirname)]),
  ];

  const repository = await Repository.around(cwd, signal);
  if (changed && !repository) throw new UserError(`${cwd} is not in a git checkout, so nothing says what has changed.`);
  const base = changed ? await repository?.baseOf(changed === true ? undefined : changed) : undefined;
  const changes = base && (await repository?.changesSince(base));
  if (patterns.length === 0 && !changed) patterns.push("./...");
  const listing = await listTests(toolchain, flags, { patterns, changes });

  const selected = selectTests(listing.packages, { ...filter, files });
  if (selected.length === 0 && !changed) {
    const why = whyNoMatch((await listTests(toolchain, flags, { patterns, withExcluded: true })).packages, filter.run);
    const what = request.patterns.join(" ") || "./...";
    const message = filter.run ? `No test in ${what} matches ${filter.run}` : `There is no test to run in ${what}`;
    throw new UserError(`${message}, so nothing ran.`, { hint: why && describeNoMatch(why, request.audience) });
  }
  return {
    packages: shard ? shareOf(selected, shard) : selected,
    root: repository?.root ?? cwd,
    comparison: repository && base && { repository, base },
    unseen: listing.unseen,
  };
}

/** The loop's error, with a better hint where the cause is that its pattern names no test of this build. */
export async function withWhyNoMatch(
  error: unknown,
  test: TestId,
  { setup, signal }: Pick<Context, "setup" | "signal">,
  audience: Audience,
): Promise<unknown> {
  if (!(error instanceof UserError) || signal.aborted) return error;
  try {
    const toolchain = await openToolchain(setup, signal);
    const flags = sortFlags(setup.goTestFlags, toolchain.variables.GOFLAGS);
    const { packages } = await listTests(toolchain, flags, { patterns: [test.package] });
    const run = test.run ?? flags.run;
    const why = selectTests(packages, { run }).length === 0 && whyNoMatch(packages, run);
    if (!why) return error;
    const message = `No test in ${test.package}${run ? ` matches ${run}` : " is in this build"}, so nothing ran.`;
    return new UserError(message, { hint: describeNoMatch(why, audience), cause: error });
  } catch {
    return error;
  }
}

function testFile(cwd: string, name: string): string {
  const path = resolve(cwd, name);
  if (!name.endsWith("_test.go"))
    throw new UserError(`${name} is no test file.`, { hint: "Give its package, or use --changed." });
  if (!existsSync(path)) throw new UserError(`There is no file ${name}.`);
  return realpathSync.native(path);
}
