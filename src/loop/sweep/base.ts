// The code of the merge base, written to a temporary folder and built only once a test has failed.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { oneLine } from "../../core/text/plainText";
import { describeError } from "../../core/userError";
import { openBuilder } from "../build/builder";
import type { Binary, Builder, GoSetup } from "../build/model";
import { Scratch } from "../exec/scratch";
import type { Replay } from "../replay/file";
import { place } from "../replay/place";
import type { Shrunk } from "../shrink/shrink";
import { failsOnBase } from "./comparison";
import type { Base, Repository } from "./git";

interface Parts {
  repository: Repository;
  base: Base;
  setup: GoSetup;
  instrument: string[];
  seed: number;
  signal: AbortSignal;
}

export class BaseCheckout {
  readonly notes: string[] = [];
  private readonly scratch = new Scratch();
  private readonly builders: Builder[] = [];
  private readonly binaries = new Map<string, Promise<Binary | undefined>>();
  private tree: Promise<string> | undefined;

  constructor(private readonly parts: Parts) {}

  /** Undefined where the base could not be tried. */
  async failsToo(shrunk: Shrunk, replay: Replay, searchedMillis: number): Promise<boolean | undefined> {
    const { base, seed, signal } = this.parts;
    const { directory, importPath } = shrunk.baseline.harness.binary;
    try {
      signal.throwIfAborted();
      const built = this.binaries.get(directory) ?? this.build(directory);
      this.binaries.set(directory, built);
      const binary = await built;
      return binary
        ? await failsOnBase(shrunk, { binary, scenario: place(replay, binary.sites).scenario, searchedMillis, seed })
        : false;
    } catch (error) {
      const note = `${importPath} could not be tried on ${base.ref}: ${oneLine(describeError(error), 300)}`;
      if (!signal.aborted && !this.notes.includes(note)) this.notes.push(note);
      return undefined;
    }
  }

  dispose(): void {
    for (const builder of this.builders) builder.dispose();
    this.scratch.remove();
  }

  /** Undefined for a package that had no tests. */
  private async build(directory: string): Promise<Binary | undefined> {
    const { repository, base, setup, instrument, signal } = this.parts;
    if (!this.tree) {
      const folder = this.scratch.newPath();
      mkdirSync(folder);
      this.tree = repository.checkOut(base, folder);
    }
    const cwd = join(await this.tree, relative(repository.root, directory));
    if (!existsSync(cwd) || !readdirSync(cwd).some((name) => name.endsWith("_test.go"))) return undefined;
    const builder = await openBuilder({ ...setup, cwd }, signal);
    this.builders.push(builder);
    return builder.build(".", { instrument, isCopy: true });
  }
}
