// A workspace's Go files, parsed when they are first asked for.
import { basename, dirname, join } from "node:path";
import { appendTo } from "../../core/failures/scan/lists";
import { clueFor } from "../../core/gocode/clue";
import type { GoWorkspace } from "../../core/gocode/facts";
import { fitLine, testOf } from "../../core/gocode/fit";
import type { GoFile } from "../../core/gocode/goFile";
import type { Failure, SourceLocation } from "../../core/model";
import { filesIn, readSource } from "./files";
import { goTestOf } from "./layout";
import type { Lookup, SourceLocator } from "./locator";
import { foldersOfPackage } from "./modules";
import { parseGo } from "./parseGo";
import { inBatches } from "./ranking";

/** The name in `func Name`, `func (r R) Name`, `type Name`, and `Name struct` inside `type (…)`. */
const DECLARED = /^(?:func (?:\([^()\n]*\) )?|type |\t(?=\w+ struct \{))([\p{L}\p{N}_]+)/gmu;
/** A tree takes some 40 times the room of its text. */
const MOST_CHARACTERS_KEPT = 2 * 2 ** 20;

/** Does not notice edits: make a new one for each reading of a log. */
export class GoFiles implements GoWorkspace {
  private readonly parsed = new Map<string, GoFile>();
  private readonly paths = new WeakMap<GoFile, string>();
  /** For each folder, the files that declare each name. */
  private readonly declared = new Map<string, Promise<Map<string, string[]>>>();
  private readonly lookups = new Map<string, Promise<Lookup>>();
  private characters = 0;

  constructor(private readonly locator: SourceLocator) {}

  /** `text` stands in for the saved file. */
  async at(path: string, text?: string): Promise<GoFile | undefined> {
    const known = this.parsed.get(path);
    if (known && (text === undefined || known.text === text)) return known;
    const source = text ?? (await readSource(path));
    if (source === undefined) return undefined;
    const file = await parseGo(source);
    this.parsed.set(path, file);
    this.paths.set(file, path);
    this.characters += source.length;
    return file;
  }

  /**
   * Frees the parsed files if there are too many. Call it only between failures, since work on one keeps its files
   * alive.
   */
  trim(): void {
    if (this.characters < MOST_CHARACTERS_KEPT) return;
    this.parsed.clear();
    this.characters = 0;
  }

  async fileOf(location: SourceLocation, failure: Failure): Promise<GoFile | undefined> {
    // A poll or a logger gives one place thousands of times, and a search may read many files of its name.
    const key = JSON.stringify([location.file, location.line, failure.package ?? goTestOf(failure)]);
    const lookup = this.lookups.get(key) ?? this.locator.locate(location, failure);
    this.lookups.set(key, lookup);
    const { file } = await lookup;
    return file === undefined ? undefined : this.at(file);
  }

  /** The package of a location's file, if the line there still fits the failure or has only moved. */
  async packageAt(location: SourceLocation, failure: Failure): Promise<string | undefined> {
    const file = await this.fileOf(location, failure);
    const path = file && fitLine(file, clueFor(location, failure)).verdict !== "changed" && this.paths.get(file);
    return path ? this.locator.layout.modules.importPathOf(dirname(path)) : undefined;
  }

  async fileOfTest(failure: Failure): Promise<{ file: GoFile; name: string } | undefined> {
    const [folder, ...others] = await this.locator.packageFolders(failure);
    if (!folder || others.length > 0) return undefined;
    const declared = await this.declaredIn(folder);
    // A suite's method is a subtest of the same name.
    for (const name of [failure.test?.split("/")[1], goTestOf(failure)]) {
      for (const path of declared.get(name ?? "") ?? []) {
        const file = await this.at(path);
        if (file && testOf(file, failure)?.name === name) return { file, name: basename(path) };
      }
    }
    return undefined;
  }

  async declaring(name: string, file: GoFile, importPath?: string): Promise<GoFile[]> {
    const path = this.paths.get(file);
    if (!path) return [];
    const folders = importPath ? await this.foldersOf(importPath, dirname(path)) : [dirname(path)];
    const paths = (await Promise.all(folders.map((folder) => this.declaredIn(folder)))).flatMap(
      (names) => names.get(name) ?? [],
    );
    const visible = paths.filter((each) => !each.endsWith("_test.go") || (!importPath && path.endsWith("_test.go")));
    return (await inBatches([...new Set(visible)], (each) => this.at(each))).filter((each) => each !== undefined);
  }

  private async foldersOf(importPath: string, from: string): Promise<string[]> {
    const { layout } = this.locator;
    const own = await layout.modules.of(from);
    const modules = [...(own ? [own] : []), ...(await layout.nearModules())];
    const [folder] = foldersOfPackage(modules, importPath);
    // The standard library's paths have no dot, and no module holds them.
    const mayBeVendored = own && /^[\w-]+\.[\w./~-]+$/.test(importPath) && !importPath.includes("..");
    return folder ? [folder] : mayBeVendored ? [join(own.directory, "vendor", importPath)] : [];
  }

  private declaredIn(folder: string): Promise<Map<string, string[]>> {
    const names = this.declared.get(folder) ?? readDeclared(folder);
    this.declared.set(folder, names);
    return names;
  }
}

/** By a search of the text, so that only the files that matter are parsed. */
async function readDeclared(folder: string): Promise<Map<string, string[]>> {
  const paths = await filesIn(folder, ".go");
  const names = new Map<string, string[]>();
  for (const [index, text = ""] of (await inBatches(paths, readSource)).entries()) {
    for (const [, name = ""] of text.matchAll(DECLARED)) appendTo(names, name, paths[index] as string);
  }
  return names;
}
