// Ginkgo's focus picks spec by spec, also in an Ordered container, whose specs rely on those before them.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { quoteRegExp } from "../../core/reproduce";
import { parseJson } from "../../io/files";
import { commandFor } from "./launch";
import type { Batch } from "./model";
import { capture } from "./process";

interface Location {
  FileName: string;
  LineNumber: number;
}

/** As in Ginkgo's JSON report, which lists specs in the order in which they run. */
export interface Spec {
  ContainerHierarchyTexts: string[] | null;
  ContainerHierarchyLocations: Location[] | null;
  LeafNodeType: string;
  LeafNodeText: string;
  State: string;
}

const FOCUS = /^--?ginkgo\.focus(?:-file)?(?:=|$)/;
const LINES_OF_DECORATORS = 20;

/** The batch's flags, with a focus that also takes the specs that the focused ones need. A dry run lists the specs. */
export async function focusWithPredecessors(batch: Batch, reportPath: string, signal: AbortSignal): Promise<string[]> {
  const { binary, settings } = batch;
  const { flags = [], run, limitMillis } = settings;
  if (![...flags, ...binary.launch.flags].some((flag) => FOCUS.test(flag))) return flags;

  const dryRun = [...flags, "-ginkgo.dry-run=true", `-ginkgo.json-report=${reportPath}`];
  const { program, args, cwd, env } = commandFor(
    { binary, settings: { run, limitMillis, flags: dryRun }, plans: batch.plans.slice(0, 1) },
    {},
  );
  await capture(program, args, { cwd, env, signal });
  // Ginkgo 1 has neither these flags nor Ordered.
  if (!existsSync(reportPath)) return flags;
  const suites = (parseJson(readFileSync(reportPath, "utf8")) ?? []) as {
    SuiteDescription: string;
    SpecReports: Spec[] | null;
  }[];
  const sources = new Map<string, string[]>();
  const linesOf = (file: string): string[] => {
    // Under -trimpath the name is no path.
    const path = [file, join(binary.directory, basename(file))].find((each) => existsSync(each));
    if (path && !sources.has(file)) sources.set(file, readFileSync(path, "utf8").split("\n"));
    return sources.get(file) ?? [];
  };
  const wanted = suites.flatMap(({ SuiteDescription, SpecReports }) => {
    const specs = (SpecReports ?? []).filter(({ LeafNodeType }) => LeafNodeType === "It");
    return withPredecessors(specs, linesOf).map((spec) => ({ spec, text: `${SuiteDescription} ${textOf(spec)}` }));
  });
  if (wanted.every(({ spec }) => isFocused(spec))) return flags;
  return [
    ...flags.filter((flag) => !FOCUS.test(flag)),
    ...wanted.map(({ text }) => `-ginkgo.focus=^${quoteRegExp(text)}$`),
    // Of both kinds of focus a spec must meet each, so the user's files give way to any.
    "-ginkgo.focus-file=.",
  ];
}

/** The focused specs, and those before them in an Ordered container. */
export function withPredecessors(specs: Spec[], linesOf: (file: string) => string[]): Spec[] {
  const needed = new Set<string>();
  const wanted: Spec[] = [];
  for (const spec of specs.toReversed()) {
    const containers = (spec.ContainerHierarchyLocations ?? []).map((location, depth) => ({
      location,
      key: JSON.stringify([location.FileName, location.LineNumber, spec.ContainerHierarchyTexts?.slice(0, depth + 1)]),
    }));
    if (isFocused(spec)) {
      const outermost = containers.find(({ location }) => isOrdered(location, linesOf));
      if (outermost) needed.add(outermost.key);
    }
    if (isFocused(spec) || containers.some(({ key }) => needed.has(key))) wanted.unshift(spec);
  }
  return wanted;
}

/** In a dry run, a spec that would run passes. */
function isFocused({ State }: Spec): boolean {
  return State === "passed";
}

/** The report does not say, so this reads the call's arguments up to its body. */
function isOrdered({ FileName, LineNumber }: Location, linesOf: (file: string) => string[]): boolean {
  const call = linesOf(FileName)
    .slice(LineNumber - 1, LineNumber - 1 + LINES_OF_DECORATORS)
    .join("\n");
  const code = call.replace(/"(?:[^"\\]|\\.)*"|`[^`]*`|\/\/.*/g, "");
  return /\bOrdered\b/.test(code.split(/\bfunc\(/, 1)[0] ?? "");
}

function textOf({ ContainerHierarchyTexts, LeafNodeText }: Spec): string {
  return [...(ContainerHierarchyTexts ?? []), LeafNodeText].filter(Boolean).join(" ");
}
