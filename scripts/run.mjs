// Runs a TypeScript script of the project, first installing the packages where a fresh clone lacks them.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { installMissingPackages } from "./packages.mjs";

installMissingPackages();
const [script] = process.argv.splice(2, 1);
const require = createRequire(import.meta.url);
require("tsx/cjs");
require(resolve(script));
