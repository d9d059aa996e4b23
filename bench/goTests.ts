// Real tests to measure on: those of the Go installation, or of the folder in FLAKELENS_BENCH_SOURCE.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { glob } from "tinyglobby";
import type { GoFile } from "../src/core/gocode/goFile";
import { parseGo } from "../src/io/workspace/parseGo";

export async function* testFiles(most: number, holding = ""): AsyncGenerator<GoFile> {
  const root =
    process.env.FLAKELENS_BENCH_SOURCE ??
    join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "src");
  const paths = await glob("**/*_test.go", { cwd: root, absolute: true, ignore: ["**/testdata/**", "**/vendor/**"] });
  const texts = paths.sort().map((path) => readFileSync(path, "utf8"));
  for (const text of evenly(
    texts.filter((each) => each.includes(holding)),
    most,
  ))
    yield await parseGo(text);
}

export function evenly<T>(items: T[], most: number): T[] {
  const step = Math.max(1, items.length / most);
  return Array.from({ length: Math.min(most, items.length) }, (_, at) => items[Math.floor(at * step)] as T);
}
