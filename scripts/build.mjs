// Bundles the four programs into dist/. Plain JavaScript, because npm runs it when installing from git.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, transform } from "esbuild";
import { noticesFor } from "./notices.mjs";

const minify = !process.env.FLAKELENS_DEBUG_BUILD;
const common = { bundle: true, minify, outdir: "dist", metafile: true, logLevel: "warning" };
const WASM_FILES = ["web-tree-sitter/web-tree-sitter.wasm", "tree-sitter-go/tree-sitter-go.wasm"];
const treeSitter = {
  name: "tree-sitter",
  setup({ onLoad }) {
    const rewrite = (filter, loader, edit) =>
      onLoad({ filter }, ({ path }) => ({ loader, contents: edit(readFileSync(path, "utf8")) }));
    // The `.wasm` files are copied next to the bundle.
    rewrite(/parseGo\.ts$/, "ts", (code) => code.replaceAll(/"[\w-]+\/(?=[\w-]+\.wasm")/g, '"./'));
    // CommonJS has no `import.meta`, and would turn this import into a use of `require` before the package defines it.
    rewrite(/web-tree-sitter\.js$/, "js", (code) =>
      code
        .replaceAll("import.meta.url", "__filename")
        .replace('await import("module")', 'process.getBuiltinModule("module")'),
    );
  },
};
// Zod's messages in some fifty languages would be most of the code that the command line loads.
const englishZod = {
  name: "english-zod",
  setup({ onLoad }) {
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export { default as en } from "./en.js";' }));
  },
};
const node = {
  ...common,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["*.wasm"],
  plugins: [treeSitter, englishZod],
};

/**
 * What is behind an `import()` goes to a file of its own, since merely parsing it all would double the time to start.
 * esbuild splits only ES modules, and VS Code 1.99 loads only CommonJS, so each file is converted afterwards.
 */
async function buildInParts(name, options, banner) {
  const split = { format: "esm", splitting: true, write: false, chunkNames: `${name}-[hash]` };
  const result = await build({ ...node, ...split, entryPoints: { [name]: `src/${name}/main.ts` }, ...options });
  const asCommonJs = { format: "cjs", target: node.target, minify, supported: { "dynamic-import": false } };
  for (const { path, text } of result.outputFiles) {
    const isEntry = path.endsWith(`${name}.js`);
    const { code } = await transform(text, { ...asCommonJs, banner: isEntry ? banner : undefined });
    writeFileSync(path, code, { mode: isEntry && banner ? 0o755 : 0o644 });
  }
  return result;
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
const results = await Promise.all([
  buildInParts("cli", {}, "#!/usr/bin/env node"),
  buildInParts("extension", {
    external: ["vscode", ...node.external],
    alias: { "vscode-languageserver": "./src/extension/protocolNames.ts" },
  }),
  build({ ...node, entryPoints: { server: "src/server/main.ts" } }),
  build({
    ...common,
    entryPoints: { diffPage: "src/webview/diff/main.tsx", timelinePage: "src/webview/timeline/main.tsx" },
    target: "es2022",
    loader: { ".ttf": "file" },
  }),
]);
cpSync("go", "dist/go", { recursive: true, filter: (path) => !/(_test\.go|testdata)$/.test(path) });
const wasmFiles = WASM_FILES.map((file) => `node_modules/${file}`);
for (const file of wasmFiles) cpSync(file, `dist/${basename(file)}`);
const inputs = [...wasmFiles, ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs))];
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));
