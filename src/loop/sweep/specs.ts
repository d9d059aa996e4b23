// A Ginkgo suite's specs, from the JSON report of a dry run (onsi/ginkgo, `types/types.go`).
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import type { SourceLocation } from "../../core/model";
import { quoteRegExp } from "../../core/reproduce";
import type { SelectedTest } from "./selection";

const location = z.object({ FileName: z.string(), LineNumber: z.int() });
const reportSchema = z.array(
  z.object({
    SuiteDescription: z.string(),
    SpecReports: z.nullable(
      z.array(
        z.object({
          ContainerHierarchyTexts: z.nullable(z.array(z.string())),
          ContainerHierarchyLocations: z.nullable(z.array(location)),
          LeafNodeType: z.string(),
          LeafNodeText: z.string(),
          LeafNodeLocation: z.partial(location),
          State: z.string(),
        }),
      ),
    ),
  }),
);

/** Undefined where there is no such report, as with Ginkgo 1. The specs of an `Ordered` container are one test. */
export function specsOf(host: SelectedTest, report: unknown): SelectedTest[] | undefined {
  const [suite] = reportSchema.safeParse(report).data ?? [];
  if (!suite) return undefined;
  const specs = new Map<string, SelectedTest>();
  for (const spec of suite.SpecReports ?? []) {
    // A dry run passes every spec that a real run would begin.
    if (spec.LeafNodeType !== "It" || spec.State !== "passed") continue;
    const places = [...(spec.ContainerHierarchyLocations ?? []), spec.LeafNodeLocation].map(
      ({ FileName = "", LineNumber = 0 }) => ({ file: onDisk(FileName, host), line: LineNumber }),
    );
    if (host.specsAt && !places.some((place) => isAmong(place, host.specsAt))) continue;
    if (host.specsIn && !places.some(({ file }) => host.specsIn?.includes(file))) continue;
    const ordered = places.findIndex((place) => isAmong(place, host.orderedAt));
    const last = ordered < 0 ? places.length - 1 : ordered;
    const texts = [...(spec.ContainerHierarchyTexts ?? []), spec.LeafNodeText].slice(0, last + 1);
    const name = texts.filter(Boolean).join(" ");
    const focus = `^${quoteRegExp(`${suite.SuiteDescription} ${name}`)}${ordered < 0 ? "$" : "( |$)"}`;
    specs.set(name, { ...host, ...places[last], kind: "spec", name, flags: [...host.flags, `-ginkgo.focus=${focus}`] });
  }
  // Ginkgo shuffles the top-level containers.
  return [...specs.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Under -trimpath, a file's name starts with its import path. */
function onDisk(name: string, host: SelectedTest): string {
  return isAbsolute(name) ? resolve(name) : join(dirname(host.file), basename(name));
}

function isAmong(place: SourceLocation, places: SourceLocation[] = []): boolean {
  return places.some(({ file, line }) => line === place.line && file === place.file);
}
