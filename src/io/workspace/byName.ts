// Finds a file from its base name alone, as in `pool_test.go:40`, which is all that the testing package and klog print.
import { join } from "node:path";
import type { Clue, FailureContext } from "../../core/gocode/clue";
import { isFile } from "./files";
import { goTestOf, type Layout } from "./layout";
import {
  best,
  hasWordsAtLine,
  keep,
  likeliestFirst,
  MOST_FILES_PARSED,
  MOST_FILES_SEEN,
  ownCodeScore,
  PLACE,
  sharedPackageEnd,
  TEXT,
  textScore,
} from "./ranking";

export async function findByName(layout: Layout, name: string, clue: Clue, context: FailureContext): Promise<string[]> {
  const homes = await layout.foldersNamed(context.package);
  const homesWithFile = await keep(homes, (folder) => isFile(join(folder, name)));
  // No package can import another's test files, and the compiler names only the package's own.
  const mustBeHome = name.endsWith("_test.go") || context.kind === "build";
  const [only] = homesWithFile.length === 1 ? homesWithFile.map((folder) => join(folder, name)) : [];
  if (only && (mustBeHome || (await textScore(only, clue)) === TEXT.matches)) return [only];

  const holders =
    mustBeHome && homesWithFile.length > 0 ? [] : likeliestFirst(await layout.foldersHolding(name), context.package);
  const imported = mustBeHome ? [] : await importedBy(layout, homes, holders);
  const isForeign = context.package !== undefined && homes.length === 0;
  const needsWords =
    isForeign || (mustBeHome && (goTestOf(context) !== undefined || homes.length > 0)) || name === "testing.go";

  const folders = [...new Set([...homesWithFile, ...imported, ...holders])].slice(0, MOST_FILES_SEEN);
  const homely = await keep(folders, (folder) => layout.isHome(folder, homes, context));
  const shortlist = async (): Promise<string[]> => {
    if (mustBeHome && homely.length > 0) return homely;
    const worded = clue.message ? await keep(folders, (folder) => hasWordsAtLine(join(folder, name), clue)) : [];
    return [...new Set([...homely, ...imported, ...(worded.length > 0 ? worded : folders)])];
  };
  const found = await best((await shortlist()).slice(0, MOST_FILES_PARSED), async (folder) => {
    const place = homely.includes(folder) ? PLACE.testsPackage : imported.includes(folder) ? PLACE.imported : 0;
    const text = await textScore(join(folder, name), clue);
    const hasWords = text >= TEXT.moved;
    if (place === 0 && needsWords && !hasWords) return undefined;
    // In an unrelated file, a call on that line may be a coincidence, so it scores only if its words match too.
    const evidence = place > 0 || hasWords ? text + place : 0;
    return evidence + ownCodeScore(folder) + (isForeign ? sharedPackageEnd(folder, context.package) / 100 : 0);
  });

  // The testing package reports races and panics under its own file's name.
  const { goroot } = layout.libraries;
  if (found.length === 0 && name === "testing.go" && goroot)
    return keep([join(goroot, "src", "testing", name)], isFile);
  return found.map((folder) => join(folder, name));
}

async function importedBy(layout: Layout, homes: string[], folders: string[]): Promise<string[]> {
  const facts = await Promise.all(homes.map((home) => layout.packages.at(home)));
  const imports = new Set(facts.flatMap((each) => [...each.imports]));
  if (imports.size === 0) return [];
  return keep(folders, async (folder) => imports.has((await layout.modules.importPathOf(folder)) ?? ""));
}
