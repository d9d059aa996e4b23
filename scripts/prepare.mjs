// What npm runs before it packs the project, and when it installs it from git.
import { execSync } from "node:child_process";
import { lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { installMissingPackages } from "./packages.mjs";

installMissingPackages();
await import("./build.mjs");

// To prepare a git package, npm runs `npm install` in a temporary clone, with the variable below set. Under --global
// that installs no packages and links the clone into the global folder. The real install would then unpack through
// the link into a folder that is about to be deleted, so the link gives way to the empty folder that it replaced.
const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global: global, npm_config_location: location } = process.env;
if (isGitClone && (global === "true" || location === "global")) {
  const installed = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "flakelens");
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
