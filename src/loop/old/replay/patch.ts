// A replay as a patch of plain sleeps, for people who have only Go.
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { structuredPatch } from "diff";
import { shellCommand } from "../../../core/reproduce";
import { UserError } from "../../../core/userError";
import { capture } from "../../exec/process";
import { insertSleeps, type Sleep } from "../../replay/goEdit";
import type { Context } from "../context";
import { listSites } from "../harness";
import type { Target } from "../model";
import { patternWith, totalMicros } from "../schedules";
import { pathInside } from "./anchor";
import type { Replay } from "./file";
import { type Placed, place, prepare, requireEverySite } from "./open";
import { describeReplay } from "./sentences";

export async function exportPatch(recorded: Replay, context: Context): Promise<{ patch: string; moduleRoot: string }> {
  if (recorded.delays.length === 0) {
    throw new UserError("This replay has no delay, so there is nothing to patch.", {
      hint: `Go alone repeats it: ${goTestCommand(recorded)}`,
    });
  }
  const { signal } = context;
  const { target, extraSites } = await prepare(recorded, context);
  const { sites, moduleRoot } = await listSites(target, { signal, extraSites });
  const placed = place(recorded, sites);
  requireEverySite(placed);

  const tools = await toolsOf(target, signal);
  const sleeps = sleepsByFile(placed);
  const cached = [...sleeps.keys()].find((file) => tools.moduleCache && pathInside(tools.moduleCache, file));
  if (cached) {
    throw new UserError(`A site of the replay is in the module cache, which a patch cannot change: ${cached}.`, {
      hint: "Run `go mod vendor`, and export the patch again.",
    });
  }
  const root = commonRoot(moduleRoot, [...sleeps.keys()]);
  const diffs: string[] = [];
  for (const [file, inFile] of sleeps) {
    const source = await readFile(file);
    const edited = insertSleeps(source, inFile, await declaresTime(dirname(file)));
    // Formatting a file that gofmt would change anyway would bury the sleep in other changes.
    const clean = (await tools.format(source.toString())) === source.toString();
    const after = (clean && (await tools.format(edited))) || edited;
    diffs.push(unifiedDiff(pathInside(root, file) ?? file, source.toString(), after));
  }
  const where = root === moduleRoot ? "the module's root" : `the folder that holds ${pathInside(root, moduleRoot)}`;
  return { patch: header(placed, where) + diffs.join(""), moduleRoot: root };
}

/** What runs the replay's test with Go alone, for a POSIX shell. */
export function goTestCommand(replay: Replay): string {
  const { run, neighbours, gomaxprocs, shuffleSeed } = replay;
  const pattern = patternWith(run, neighbours);
  return shellCommand([
    ...replay.env,
    ...(gomaxprocs ? [`GOMAXPROCS=${gomaxprocs}`] : []),
    ...["go", "test", replay.package, `-count=${countFor(replay)}`],
    ...(replay.race && !replay.goTestFlags.includes("-race") ? ["-race"] : []),
    ...(pattern ? ["-run", pattern] : []),
    ...replay.goTestFlags,
    ...(shuffleSeed ? [`-shuffle=${shuffleSeed}`] : []),
  ]);
}

/** A goroutine that outlives its test does harm only while the process lives, and further rounds keep it alive. */
function countFor({ lingers, delays, plainMillis }: Replay): number {
  return lingers ? 2 + Math.ceil((2 * totalMicros(delays)) / 1000 / Math.max(plainMillis, 0.05)) : 1;
}

function sleepsByFile({ replay, schedule }: Placed): Map<string, Sleep[]> {
  const files = new Map<string, Sleep[]>();
  for (const [index, { site, pass, micros }] of schedule.delays.entries()) {
    const passes = replay.delays[index]?.passes ?? 0;
    const name = `flakelensPass${index === 0 ? "" : index + 1}`;
    const counter = pass === "every" || (pass === 1 && passes === 1) ? undefined : { name, pass };
    const sleep = { offset: site.offset, position: site.position, micros: Math.max(1, micros), counter };
    files.set(site.file, [...(files.get(site.file) ?? []), sleep]);
  }
  return files;
}

function header(placed: Placed, where: string): string {
  const counts = [...sleepsByFile(placed).values()].flat().some(({ counter }) => counter);
  const lines = [
    describeReplay(placed.replay),
    ...placed.notes,
    `Apply this with \`git apply\` in ${where}, then run:`,
    `  ${goTestCommand(placed.replay)}`,
    ...(counts && !placed.replay.lingers
      ? ["The counter starts anew only with the process, so repeat the command rather than raise -count."]
      : []),
  ];
  // git skips what precedes the first file, as long as none of it can pass for the start of one.
  return `${lines.map((line) => `# ${line.replace(/\p{Cc}/gu, " ")}\n`).join("")}\n`;
}

/** With no `diff --git` line, git takes paths from where it runs, even if that is below the repository's top. */
function unifiedDiff(path: string, before: string, after: string): string {
  const { hunks } = structuredPatch(path, path, before, after, "", "", { context: 3 });
  const end = path.includes(" ") ? "\t" : "";
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return `${[`--- a/${path}${end}`, `+++ b/${path}${end}`, ...body].join("\n")}\n`;
}

/** A site may lie in a module beside this one: a `go.work` member, or a local `replace`. */
function commonRoot(moduleRoot: string, files: string[]): string {
  let root = moduleRoot;
  while (files.some((file) => !pathInside(root, file)) && dirname(root) !== root) root = dirname(root);
  return root;
}

async function declaresTime(directory: string): Promise<boolean> {
  for (const name of (await readdir(directory)).filter((name) => name.endsWith(".go"))) {
    if (/^(?:func|type|var|const) time\b/m.test(await readFile(join(directory, name), "utf8"))) return true;
  }
  return false;
}

async function toolsOf(
  { go, cwd, env: own }: Target,
  signal: AbortSignal,
): Promise<{ moduleCache: string; format(source: string): Promise<string | undefined> }> {
  const options = { cwd, env: { ...process.env, ...own }, signal };
  const [root = "", moduleCache = ""] = (await capture(go, ["env", "GOROOT", "GOMODCACHE"], options)).stdout.split(
    /\r?\n/,
  );
  return {
    moduleCache,
    async format(input): Promise<string | undefined> {
      // Some distributions leave gofmt out. The edit is valid Go without it.
      const formatted = await capture(join(root, "bin", "gofmt"), [], { ...options, input }).catch(() => undefined);
      signal.throwIfAborted();
      return formatted?.code === 0 ? formatted.stdout : undefined;
    },
  };
}
