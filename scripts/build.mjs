// Bundles the four programs into dist/. Plain JavaScript, because npm runs it when installing from git.
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, minify: true, keepNames: false, metafile: true, logLevel: "warning" };
const node = { ...common, platform: "node", target: "node20", mainFields: ["module", "main"] };

const bundles = [
  { ...node, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
  { ...node, entryPoints: { server: "src/server/main.ts" } },
  { ...node, entryPoints: { extension: "src/extension/main.ts" }, external: ["vscode"] },
  { ...common, entryPoints: { webview: "src/webview/main.tsx" }, target: "es2022", loader: { ".ttf": "file" } },
];

rmSync("dist", { recursive: true, force: true });
const present = bundles.filter((bundle) => Object.values(bundle.entryPoints).every(existsSync));
const results = await Promise.all(
  present.map((bundle) => build({ ...bundle, minify: !process.env.FLAKELENS_DEBUG_BUILD, outdir: "dist" })),
);
if (existsSync("src/loop/go")) cpSync("src/loop/go", "dist/go", { recursive: true });
writeFileSync("dist/inputs.json", JSON.stringify(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
