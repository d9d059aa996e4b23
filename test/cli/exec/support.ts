import { readFileSync } from "node:fs";
import { openBuilder } from "../../../src/loop/build/builder";
import type { Binary, BuildOptions, GoSetup } from "../../../src/loop/build/model";
import type { Plan } from "../../../src/loop/choices/model";
import type { Cancellation, RunSettings } from "../../../src/loop/exec/model";
import { Pool } from "../../../src/loop/exec/pool";
import { fixturePath, scratch } from "../../support/files";

process.env.FLAKELENS_CACHE ??= scratch();

export const endings = fixturePath("loop", "testdata", "endings");
export const PLAIN: Plan = { choices: [], budgetMillis: 0, countPasses: true };

export const moduleOf = (files: Record<string, string>) =>
  scratch({ "go.mod": "module example.com/m\n\ngo 1.19\n", ...files });

/** A test file that imports `testing` and the packages named. */
export function testFile(imports: string, body: string): string {
  const paths = ["testing", ...imports.split(" ").filter(Boolean)].map((path) => `"${path}"`);
  return `package m\nimport (${paths.join("; ")})\n${body}\n`;
}

export type Building = Partial<GoSetup> & BuildOptions & { cwd: string; pattern?: string };

/** Its files go when the process ends. */
export async function build({ pattern = ".", ...building }: Building): Promise<Binary> {
  const go = process.env.FLAKELENS_TEST_GO ?? "go";
  return (await openBuilder({ go, env: {}, goTestFlags: [], ...building })).build(pattern, building);
}

process.setMaxListeners(0);
export const pool = new Pool();

export async function runs(binary: Binary, count: number, settings: Partial<RunSettings>, cancellation?: Cancellation) {
  const batch = { binary, settings: { limitMillis: 60_000, ...settings }, plans: Array(count).fill(PLAIN) };
  return (await pool.execute(batch, cancellation)).runs;
}

/** Typed loosely, since a test reads the fields of the outcome that it expects. */
export const runOnce = async (binary: Binary, settings: Partial<RunSettings> = {}, cancellation?: Cancellation) =>
  (await runs(binary, 1, settings, cancellation))[0] as any;

/** The comment on a line of source. */
export const remarkAt = ({ file, line }: { file: string; line: number }) =>
  readFileSync(file, "utf8").split("\n")[line - 1]!.split("// ")[1];
