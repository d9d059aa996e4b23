// What the Go program in go/reach says of the tests of packages. Its source documents each field.
import type { SourceLocation } from "../../core/model";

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
