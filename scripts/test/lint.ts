// The checks that run no test: the linter, the type checker, gofmt and go vet.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { globSync } from "tinyglobby";
import { projectRoot, succeeds } from "../project";

/** The names of the checks that failed. */
export function failedChecks(): string[] {
  const goFiles = (pattern: string): string[] =>
    globSync(pattern, {
      cwd: projectRoot,
      ignore: ["**/node_modules/**", "dist/**", "**/testdata/**", "**/vendor/**"],
    });
  const checks: Record<string, () => boolean> = {
    biome: () => succeeds(process.execPath, ["node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"]),
    tsc: () => succeeds(process.execPath, ["node_modules/typescript/bin/tsc"]),
    gofmt: () => isFormatted(goFiles("**/*.go")),
  };
  // Code that is wrong on purpose lies under testdata/, as Go's own tools expect.
  for (const module of goFiles("**/go.mod").map(dirname)) {
    checks[`go vet in ${module}`] = () => succeeds("go", ["-C", module, "vet", "./..."]);
  }
  return Object.entries(checks).flatMap(([name, passes]) => (passes() ? [] : [name]));
}

function isFormatted(files: string[]): boolean {
  const goroot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
  const unformatted = execFileSync(`${goroot}/bin/gofmt`, ["-l", ...files], { cwd: projectRoot, encoding: "utf8" });
  if (unformatted) console.error(`Run gofmt -w on:\n${unformatted}`);
  return !unformatted;
}
