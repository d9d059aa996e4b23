// Finds the file that a log means. A log's path is compared with the workspace's, and never opened as it stands.
import { dirname } from "node:path";
import { clueFor, type FailureContext, framesOf, fullestPath, packageOf } from "../../core/gocode/clue";
import type { SourceLocation } from "../../core/model";
import { findByName } from "./byName";
import { findByPath } from "./byPath";
import { goTestOf, Layout } from "./layout";
import { defaultLibraries, type Libraries } from "./libraries";
import { readPrintedPath } from "./printedPath";
import { keep, likeliestFirst, MOST_FILES_SEEN } from "./ranking";

export interface Lookup {
  /** The absolute path, where one file is clearly the one. It may lie in the module cache or in GOROOT. */
  file?: string;
  /** `file` alone, the files that tie, or none. */
  candidates: string[];
}

const MOST_PLACES_TRIED = 5;

/** Remembers the workspace's layout: make a new one when files come or go. */
export class SourceLocator {
  readonly layout: Layout;

  constructor(roots: string[], libraries: Libraries = defaultLibraries()) {
    this.layout = new Layout(roots, libraries);
  }

  /** Pass the whole failure as `context` where there is one: its messages and stacks settle most ties. */
  async locate(location: SourceLocation & { func?: string }, context: FailureContext = {}): Promise<Lookup> {
    const clue = clueFor(location, context);
    const printed = readPrintedPath(fullestPath(location, context), packageOf(clue));
    if (!printed) return { candidates: [] };
    const isBare = printed.folders.length === 0 && !printed.absolute;
    const found = await (isBare
      ? findByName(this.layout, printed.name, clue, context)
      : findByPath(this.layout, printed, clue, context));
    return { file: found.length === 1 ? found[0] : undefined, candidates: found.toSorted() };
  }

  /** The folders that may be the package of a failure's test: one, unless the workspace leaves it open. */
  async packageFolders(context: FailureContext): Promise<string[]> {
    const test = goTestOf(context);
    const declaring = (folders: string[]): Promise<string[]> =>
      keep(folders, async (folder) => {
        const { tests } = await this.layout.packages.at(folder);
        return test ? tests.has(test) : tests.size > 0;
      });

    const named = await declaring(await this.layout.foldersNamed(context.package));
    if (named.length > 0) return named;
    const inTestFiles = [context.location, ...framesOf(context)]
      .filter((place) => place !== undefined)
      .filter(({ file }) => file.endsWith("_test.go"));
    for (const place of inTestFiles.slice(0, MOST_PLACES_TRIED)) {
      const found = await declaring((await this.locate(place, context)).candidates.map((file) => dirname(file)));
      if (found.length > 0) return found;
    }
    if (!test) return [];
    const testFiles = [...(await this.layout.files())].filter(([name]) => name.endsWith("_test.go"));
    const folders = [...new Set(testFiles.flatMap(([, holders]) => holders))];
    return declaring(likeliestFirst(folders, context.package).slice(0, MOST_FILES_SEEN));
  }
}
