// What the Go program in go/instrument reads on its standard input, and what it answers.
import { readFileSync } from "node:fs";
import type { Site } from "./model";
import type { PatchRequest } from "./patch";

/** The oldest Go that builds the instrumenter and the hook. */
export const MINIMUM_GO = "1.21";
/** The last element of the hook's import path. */
export const HOOK_PACKAGE = "flakelenshook";

/** Which statements get sites: those that synchronise, also those that call anything, or all. */
export type Depth = "none" | "sync" | "calls" | "statements";

/** By key: the only sites that call the hook, so that a debugger steps into the user's code. */
export interface DebugSites {
  sites: number[];
}

/** One directory. The names in capitals are those of `go list -json`. */
export interface PackageRequest {
  ImportPath: string;
  Dir: string;
  GoFiles?: string[];
  CgoFiles?: string[];
  /** Give these for the tested package only. Its tests announce themselves to the hook at any depth. */
  TestGoFiles?: string[];
  XTestGoFiles?: string[];
  Imports?: string[];
  Module?: { Path: string; GoVersion?: string };
  /** Absent for a package that is only listed so that types can be checked. */
  depth?: Depth;
  /** By a file's base name: lines whose statements get a `before` site at any depth. */
  lines?: Record<string, number[]>;
  debug?: DebugSites;
}

export interface InstrumentRequest {
  /** The hook's import path. */
  hook: string;
  /** Holds a folder for each instrumented package, named by a hash of all that it depends on. Each use touches it. */
  cache: string;
  /** For `go list -export`, which runs in the instrumenter's own environment, and only if the cache lacks something. */
  go: { path: string; directory: string; buildFlags: string[] };
  /** The user's own overlay, with absolute paths. Those files are read from it, and get no sites. */
  overlay?: Record<string, string>;
  /** Every package of the build outside the standard library, in any order. */
  packages: PackageRequest[];
  /** With this, the answer is a list of patched files. */
  patch?: PatchRequest;
}

export interface InstrumentResponse {
  /** The `package.json` in each folder of the cache, in the order of the request. */
  packages: string[];
}

export interface Instrumented {
  sites: Site[];
  /** The site of each requested line that has a statement. */
  extra: { file: string; line: number; id: number }[];
  /** The instrumented file, by the real file's path. */
  copies: Record<string, string>;
  /** Top-level tests and fuzz tests. */
  tests: string[];
  /** Examples with output. Go runs each once in a process, whatever `-count` says. */
  examples: string[];
  /** Why files got no sites. */
  problems: string[];
}

export function readInstrumented({ packages }: InstrumentResponse): Instrumented {
  const all: Instrumented = { sites: [], extra: [], copies: {}, tests: [], examples: [], problems: [] };
  for (const path of packages) {
    const one: Instrumented = JSON.parse(readFileSync(path, "utf8"));
    const first = all.sites.length;
    for (const site of one.sites) {
      site.id += first;
      all.sites.push(site);
    }
    all.extra.push(...one.extra.map((each) => ({ ...each, id: first + each.id })));
    Object.assign(all.copies, one.copies);
    for (const list of ["tests", "examples", "problems"] as const) all[list].push(...one[list]);
  }
  return all;
}
