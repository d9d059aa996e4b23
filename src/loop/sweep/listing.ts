// What the Go program in go/reach says of the tests of packages. Its source documents each field.
import type { SourceLocation } from "../../core/model";
import { describeError, UserError } from "../../core/userError";
import type { TestFlags } from "../build/flags";
import { runGoTool } from "../build/goTool";
import type { Toolchain } from "../build/toolchain";
import type { ChangedFile } from "./git";

export interface Listing {
  packages: ListedPackage[];
  /** Changed Go files that are in no listed package. */
  unseen: string[];
}

export interface ListedPackage {
  importPath: string;
  dir: string;
  error?: string;
  digest: string;
  tests: ListedTest[];
  excluded: { name: string; file: string; constraint?: string }[];
}

export interface ListedTest extends SourceLocation {
  name: string;
  kind: "test" | "example" | "fuzz" | "suite-method" | "ginkgo";
  digest: string;
  reaches?: Change;
  distance: number;
  specsAt?: SourceLocation[];
  orderedAt?: SourceLocation[];
}

/** A changed declaration, or a changed file. */
export interface Change {
  name: string;
  file: string;
  line?: number;
}

export interface ListRequest {
  /** None are all of the module or workspace. */
  patterns: string[];
  /** Lists only the tests that reach one. */
  changes?: ChangedFile[];
  /** Lets `...` match a folder whose every file the build leaves out. */
  withExcluded?: boolean;
}

export async function listTests(toolchain: Toolchain, flags: TestFlags, request: ListRequest): Promise<Listing> {
  const list = (race: boolean): Promise<Listing> => {
    const listFlags = [...flags.build, ...(race ? ["-race"] : [])];
    return runGoTool(toolchain, "reach", {
      go: toolchain.program,
      dir: toolchain.cwd,
      flags: listFlags,
      ...request,
    });
  };
  try {
    // The race detector sets a build tag. Where there is none, the build goes without it too.
    return await list(flags.race !== false).catch((error: Error) =>
      /-race/.test(error.message) ? list(false) : Promise.reject(error),
    );
  } catch (cause) {
    toolchain.signal?.throwIfAborted();
    throw new UserError(`The tests could not be listed: ${describeError(cause)}`, { cause });
  }
}
