import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describeError, UserError } from "../../core/userError";
import { sortFlags, type TestFlags } from "../build/flags";
import { listPackages, type PackageGraph } from "../build/packages";
import { openToolchain, type Toolchain } from "../build/toolchain";
import type { HarnessOptions, Target } from "../old/model";
import { type Overlay, writeOverlay } from "./overlay";

export interface TestBinary {
  path: string;
  graph: PackageGraph;
  flags: TestFlags;
  env: NodeJS.ProcessEnv;
  race: boolean;
  ginkgo: boolean;
  /** Absent where instrumenting failed: the binary then has no hook. */
  overlay?: Overlay;
  notes: string[];
}

const NO_RACE =
  /-race (?:is not supported|is only supported|requires cgo)|C compiler .* not found|^# runtime\/(?:cgo|race)/m;

/** Builds the test into `directory`: instrumented and with the race detector, as far as that works. */
export async function buildTest(target: Target, directory: string, options: HarnessOptions): Promise<TestBinary> {
  const toolchain = await openToolchain(target, options.signal);
  const flags = sortFlags(target.goTestFlags, toolchain.variables.GOFLAGS);
  const { GOOS, GOHOSTOS } = toolchain.variables;
  if (GOOS !== GOHOSTOS) throw new UserError(`GOOS is ${GOOS}, so the test could not run here.`, { hint: "Unset it." });

  const build = (race: boolean): Promise<TestBinary> => buildWith(toolchain, target, flags, race, directory, options);
  const otherSanitizer = flags.build.some((flag) => /^-[am]san$/.test(flag));
  if (flags.race === false || otherSanitizer) return build(false);
  try {
    return await build(true);
  } catch (error) {
    const reason = error instanceof UserError && NO_RACE.test(error.message) && error.message.split("\n").slice(1, 3);
    if (!reason || flags.race) throw error;
    const binary = await build(false);
    binary.notes.push(`Built without the race detector, so data races go unseen: ${reason.join(" ")}`);
    return binary;
  }
}

/** The first half of a build. */
export async function instrumentTest(
  target: Target,
  directory: string,
  options: HarnessOptions,
): Promise<{ graph: PackageGraph; overlay: Overlay }> {
  const toolchain = await openToolchain(target, options.signal);
  const flags = sortFlags(target.goTestFlags, toolchain.variables.GOFLAGS);
  const race = flags.race ?? toolchain.variables.CGO_ENABLED === "1";
  const graph = await listPackages(toolchain, target.packagePattern, [...flags.build, ...(race ? ["-race"] : [])]);
  return { graph, overlay: await writeOverlay({ toolchain, target, flags, graph, directory, options }) };
}

async function buildWith(
  toolchain: Toolchain,
  target: Target,
  flags: TestFlags,
  race: boolean,
  directory: string,
  options: HarnessOptions,
): Promise<TestBinary> {
  const buildFlags = [...flags.build, ...(race ? ["-race"] : [])];
  const theirOverlay = flags.overlay ? [`-overlay=${flags.overlay}`] : [];
  const graph = await listPackages(toolchain, target.packagePattern, [...buildFlags, ...theirOverlay]);
  const path = join(directory, process.platform === "win32" ? "loop.test.exe" : "loop.test");
  const binary: TestBinary = {
    path,
    graph,
    flags,
    race,
    env: toolchain.testEnv,
    ginkgo: graph.imports.some(({ ImportPath }) => /^github\.com\/onsi\/ginkgo(\/v\d+)?$/.test(ImportPath)),
    notes: flags.dropped.length > 0 ? [`The loop leaves out ${[...new Set(flags.dropped)].join(", ")}.`] : [],
  };

  /** Gives the compiler's complaint, if it has one. */
  const compile = async (more: string[], env?: NodeJS.ProcessEnv): Promise<string | undefined> => {
    // Vet cannot enter a package that exists only in the overlay. Linking is faster without DWARF.
    const args = ["test", "-c", "-vet=off", "-ldflags=-w", "-o", path, ...buildFlags, ...more, graph.tested.ImportPath];
    const { code, stdout, stderr } = await toolchain.go(args, { env: { GOTMPDIR: directory, ...env } });
    return code === 0 ? undefined : (stderr + stdout).trim();
  };

  let obstacle: string | undefined;
  try {
    const sources = join(directory, race ? "race" : "plain");
    mkdirSync(sources, { recursive: true });
    const overlay = await writeOverlay({ toolchain, target, flags, graph, directory: sources, options });
    obstacle = await compile([`-overlay=${overlay.path}`], overlay.env);
    if (obstacle === undefined) return { ...binary, overlay, notes: [...binary.notes, ...overlay.notes] };
  } catch (error) {
    options.signal?.throwIfAborted();
    obstacle = describeError(error);
  }

  const complaint = await compile(theirOverlay);
  if (complaint !== undefined) throw new UserError(`${graph.tested.ImportPath} does not build:\n${complaint}`);
  const why = obstacle.split("\n").slice(0, 4).join("\n");
  binary.notes.push(`Instrumenting failed, so the loop injects no delays and starts a process for each run: ${why}`);
  return binary;
}
