// Runs a TypeScript script of the project, first installing the packages where a fresh clone lacks them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
if (Object.keys(devDependencies).some((name) => !existsSync(`node_modules/${name}`))) {
  const { status } = spawnSync("npm ci --include=dev --ignore-scripts", { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const [script] = process.argv.splice(2, 1);
const require = createRequire(import.meta.url);
require("tsx/cjs");
require(resolve(script));
