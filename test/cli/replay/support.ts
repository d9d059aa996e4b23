import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { flakelens, run } from "../../support/cli";
import { fixturePath, scratch } from "../../support/files";

export const cacheEnv = { FLAKELENS_CACHE: scratch() };

/** A copy of the module of flaky tests, under a path that careless quoting would break. */
export function checkout(parent = scratch()): string {
  const module = join(parent, "my modulé");
  cpSync(fixturePath("replay", "testdata", "flakes"), module, { recursive: true });
  return module;
}

export function edit(module: string, file: string, ...replacements: [string, string][]): void {
  let text = readFileSync(join(module, file), "utf8");
  for (const [from, to] of replacements) {
    assert.ok(text.includes(from), `${file} lacks ${from}`);
    text = text.replaceAll(from, to);
  }
  writeFileSync(join(module, file), text);
}

export const cli = (cwd: string, ...args: string[]) => flakelens(args, { cwd, env: cacheEnv });

export async function json(cwd: string, ...args: string[]): Promise<any> {
  const { code, stdout, stderr } = await cli(cwd, ...args, "--json");
  assert.ok(stdout, stderr);
  return { ...JSON.parse(stdout), code };
}

/** Applies an exported patch, and runs the command that its header names. */
export async function outputWithPatch(cwd: string, patch: string): Promise<string> {
  const applied = await run("git", ["apply"], { cwd, input: patch });
  assert.deepEqual([applied.code, applied.stderr], [0, ""]);
  assert.equal((await run("gofmt", ["-l", "."], { cwd })).stdout, "");
  return (await run("sh", ["-c", /^# +(go test .*)$/m.exec(patch)![1]!], { cwd })).stdout;
}
