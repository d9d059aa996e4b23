import { join } from "node:path";
import { mustRun, projectRoot } from "../project";

/** Packs what `npm run build` wrote. Every dependency is in the bundles. */
export function packVsix(out: string): string {
  const vsce = join(projectRoot, "node_modules/@vscode/vsce/vsce");
  const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  mustRun(process.execPath, [vsce, "package", ...flags, "--out", out], { stdio: ["ignore", "ignore", "inherit"] });
  return out;
}
