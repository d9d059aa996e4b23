// What a package's files say, read once for each folder.
import { filesIn, readSource } from "./files";

export interface PackageFacts {
  /** Test functions and suite methods. */
  tests: Set<string>;
  imports: Set<string>;
}

const TEST_HEAD = /^func[ \t]+(?:\([^()\n]{0,200}\)[ \t]*)?((?:Test|Example|Fuzz|Benchmark)[\p{L}\p{N}_]*)/gmu;
const IMPORT = /^(?:import)?[ \t]+(?:[\w.]+ )?"([^"\n]+)"[ \t\r]*(?:\/\/|$)/gm;

export class Packages {
  private readonly facts = new Map<string, Promise<PackageFacts>>();

  async exists(directory: string): Promise<boolean> {
    return (await filesIn(directory, ".go")).length > 0;
  }

  /** From the folder's `_test.go` files. */
  at(directory: string): Promise<PackageFacts> {
    let facts = this.facts.get(directory);
    if (!facts) {
      facts = readFacts(directory);
      this.facts.set(directory, facts);
    }
    return facts;
  }
}

async function readFacts(directory: string): Promise<PackageFacts> {
  const facts: PackageFacts = { tests: new Set(), imports: new Set() };
  for (const file of await filesIn(directory, "_test.go")) {
    const text = (await readSource(file)) ?? "";
    for (const [, name = ""] of text.matchAll(TEST_HEAD)) facts.tests.add(name);
    for (const [, path = ""] of text.split(/^func /m, 1)[0]?.matchAll(IMPORT) ?? []) facts.imports.add(path);
  }
  return facts;
}
