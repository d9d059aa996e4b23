// gotestsum and the compiler name a package by the end of its path, and the module's root by a dot.

const MAX_PARTS = 50;

/** `a/b/c`, `b/c` and `c`. */
export function endsOfPath(path: string): string[] {
  const parts = path.split("/").slice(-MAX_PARTS);
  return parts.map((_, from) => parts.slice(from).join("/"));
}

export function isSamePackage(a: string, b: string): boolean {
  return a === b || a === "." || b === "." || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

/** Holds short names, and finds them by the whole path. */
export class PackageSet {
  private readonly names = new Set<string>();

  get size(): number {
    return this.names.size;
  }

  add(name: string): void {
    this.names.add(name);
  }

  has(path: string): boolean {
    return this.names.size > 0 && [...endsOfPath(path), "."].some((name) => this.names.has(name));
  }
}
