import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** Installs the project's packages where a fresh clone lacks them. */
export function installMissingPackages() {
  const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(`node_modules/${name}`))) return;
  // A script of `npm install --global` inherits that setting, and must not pass it on.
  const command = "npm ci --include=dev --ignore-scripts --no-audit --global=false --location=project";
  const { status } = spawnSync(command, { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
