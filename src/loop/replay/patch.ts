// A replay as a patch, for people who have only Go.
import { dirname } from "node:path";
import { structuredPatch } from "diff";
import { quoteRegExp, shellCommand } from "../../core/reproduce";
import { UserError } from "../../core/userError";
import type { Choice } from "../choices/model";
import type { PatchedFile } from "../choices/patch";
import { type Context, withTools } from "../context";
import { describeDoubt } from "../doubts";
import { totalMicros } from "../scenario";
import { pathInside } from "./anchor";
import type { Replay } from "./file";
import { buildOptionsFor, setupFor } from "./open";
import { type Placed, place, requireEverySite } from "./place";
import { describeReplay } from "./sentences";

export function exportPatch(recorded: Replay, context: Context): Promise<{ patch: string; moduleRoot: string }> {
  if (recorded.choices.length === 0) {
    throw new UserError("This replay forces nothing, so there is nothing to patch.", {
      hint: `Go alone repeats it: ${goTestCommand(recorded)}`,
    });
  }
  return withTools({ ...context, setup: setupFor(recorded, context.setup) }, async (builder) => {
    const options = buildOptionsFor(recorded, context);
    const { sites, module } = await builder.sites(recorded.package, options);
    const placed = place(recorded, sites);
    requireEverySite(placed);
    const { GOMODCACHE } = builder.toolchain.variables;
    const points = placed.scenario.choices.flatMap((choice) => [choice, ...choice.others]);
    const cached = points.find(({ site }) => GOMODCACHE && pathInside(GOMODCACHE, site.file));
    if (cached) {
      throw new UserError(
        `A site of the replay is in the module cache, which a patch cannot change: ${cached.site.file}.`,
        {
          hint: "Run `go mod vendor`, and export the patch again.",
        },
      );
    }
    const files = await builder.patch(recorded.package, simplestChoices(placed), options);
    const root = commonRoot(module.root, files);
    const where = root === module.root ? "the module's root" : `the folder that holds ${pathInside(root, module.root)}`;
    const countsPasses = files.some(({ before }) => before === undefined);
    const diffs = files.map((file) => unifiedDiff(pathInside(root, file.file) ?? file.file, file));
    return { patch: header(placed, where, countsPasses) + diffs.join(""), moduleRoot: root };
  });
}

/** What runs the replay's test with Go alone, for a POSIX shell. */
export function goTestCommand(replay: Replay): string {
  const { only: run = replay.run, neighbours, gomaxprocs, shuffleSeed } = replay;
  // A `|` outside parentheses separates whole `-run` patterns, each with its own subtest parts.
  const pattern = run && [run, ...neighbours.map((name) => `^${quoteRegExp(name)}$`)].join("|");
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
function countFor({ lingers, choices, plainMillis }: Replay): number {
  return lingers ? 2 + Math.ceil((2 * totalMicros(choices)) / 1000 / Math.max(plainMillis, 0.05)) : 1;
}

/** A delay at a site that is passed once needs no counter, and becomes a plain sleep. */
function simplestChoices({ replay, scenario }: Placed): Choice[] {
  return scenario.choices.map((choice, index) =>
    choice.kind === "delay" && choice.pass === 1 && replay.choices[index]?.passes === 1
      ? { ...choice, pass: "every" }
      : choice,
  );
}

function header({ replay, doubts }: Placed, where: string, countsPasses: boolean): string {
  const lines = [
    describeReplay(replay),
    ...doubts.map(describeDoubt),
    `Apply this with \`git apply\` in ${where}, then run:`,
    `  ${goTestCommand(replay)}`,
    ...(countsPasses && !replay.lingers
      ? ["Passes are counted from the start of the process, so repeat the command rather than raise -count."]
      : []),
    ...(replay.failure?.kind === "leak" && replay.leaks
      ? ["Go alone does not fail a test for the goroutine that it leaves behind."]
      : []),
  ];
  // git ignores the text before the first file. The `#` keeps any line of it from looking like part of a diff.
  return `${lines.map((line) => `# ${line.replace(/\p{Cc}/gu, " ")}\n`).join("")}\n`;
}

/** With no `diff --git` line, git takes paths from where it runs, even if that is below the repository's top. */
function unifiedDiff(path: string, { before, after }: PatchedFile): string {
  const { hunks } = structuredPatch(path, path, before ?? "", after, "", "", { context: 3 });
  const end = path.includes(" ") ? "\t" : "";
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines === 0 ? oldStart - 1 : oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  const from = before === undefined ? "/dev/null" : `a/${path}${end}`;
  return `${[`--- ${from}`, `+++ b/${path}${end}`, ...body].join("\n")}\n`;
}

/** A site may lie in a module beside this one: a `go.work` member, or a local `replace`. */
function commonRoot(moduleRoot: string, files: PatchedFile[]): string {
  let root = moduleRoot;
  while (files.some(({ file }) => !pathInside(root, file)) && dirname(root) !== root) root = dirname(root);
  return root;
}
