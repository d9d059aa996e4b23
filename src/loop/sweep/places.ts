// The lines that a swept test's finding is about.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { SourceLocation } from "../../core/model";
import type { SweptTest } from "./result";

/** The line of the first forced choice. */
export function blamedLineOf({ replay }: SweptTest): SourceLocation | undefined {
  const [site] = replay?.sites ?? [];
  return site && { file: site.file, line: site.line };
}

/** Where the failure shows. Go prints a base name, which is found here only in the test's own package. */
export function failingLineOf({ failures: [failure], file }: SweptTest): SourceLocation | undefined {
  const printed = failure?.location ?? failure?.accesses?.[0]?.frame;
  const path = printed && resolve(dirname(file), printed.file);
  return printed && path && existsSync(path) ? { file: path, line: printed.line } : undefined;
}
