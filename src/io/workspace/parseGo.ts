import { readFile } from "node:fs/promises";
import { type GoFile, readGoFile } from "../../core/gocode/goFile";

export type GoParser = (text: string) => GoFile;

let loading: Promise<GoParser> | undefined;

/** The parser is WebAssembly, and is loaded at its first use. */
export function loadGoParser(): Promise<GoParser> {
  loading ??= load();
  return loading;
}

/** The build copies both `.wasm` files next to the bundle, and points these paths there. */
async function load(): Promise<GoParser> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init({ locateFile: () => require.resolve("web-tree-sitter/web-tree-sitter.wasm") });
  const grammar = await readFile(require.resolve("tree-sitter-go/tree-sitter-go.wasm"));
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return (text) => readGoFile(parser, text);
}

export async function parseGo(text: string): Promise<GoFile> {
  return (await loadGoParser())(text);
}
