// Bundles the programs into dist/. Plain JavaScript, because npm runs it when installing from git.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

const minify = !process.env.FLAKELENS_DEBUG_BUILD;
const common = { bundle: true, minify, outdir: "dist", metafile: true, logLevel: "warning" };
const node = { ...common, platform: "node", target: "node20", mainFields: ["module", "main"] };

const bundles = [
  { ...node, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
  { ...node, entryPoints: { server: "src/server/main.ts" } },
  {
    ...node,
    entryPoints: { extension: "src/extension/main.ts" },
    // Activation loads neither side of the protocol's library. Only `require` reaches `vscode` in every release.
    alias: { "vscode-languageserver": "./src/extension/protocolNames.ts" },
    external: ["vscode", "./languageClient"],
    supported: { "dynamic-import": false },
  },
  { ...node, entryPoints: { languageClient: "src/extension/languageClient.ts" }, external: ["vscode"] },
  { ...common, entryPoints: { webview: "src/webview/main.tsx" }, target: "es2022", loader: { ".ttf": "file" } },
];

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all(bundles.map(build));
cpSync("src/loop/go", "dist/go", { recursive: true, filter: (path) => !/(_test\.go|testdata)$/.test(path) });
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));
