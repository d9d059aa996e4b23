// The failures of a log, each once: gotestsum's summary repeats them, and knows better whose they are, since its live
// output mixes packages.
import type { Failure } from "../../model";
import { appendTo } from "../scan/lists";
import { isSamePackage, PackageSet } from "../scan/packages";
import { ancestorsOf } from "../scan/tests";

const LOOK_AHEAD = 100;

export class Ledger {
  private readonly failures = new Set<Failure>();
  /** By `keyOf`, the failures that a summary may yet repeat. */
  private readonly unrepeated = new Map<string, Failure[]>();
  private readonly summarisedPackages = new PackageSet();
  /** The tests that a summary shows to have failed through a subtest, a panic, a race or a timeout. */
  private readonly explainedTests = new Set<string>();

  get size(): number {
    return this.failures.size;
  }

  add(failure: Failure): void {
    appendTo(this.unrepeated, keyOf(failure), failure);
    this.failures.add(failure);
  }

  addFromSummary(failure: Failure): void {
    const { kind, test, package: pkg, location, messages } = failure;
    if (pkg) this.summarisedPackages.add(pkg);
    if (test && kind !== "assertion" && kind !== "leak") this.explainedTests.add(test);
    for (const ancestor of ancestorsOf(test ?? "")) this.explainedTests.add(ancestor);

    // Prefer the live failure with the same line. It may differ, where one of the two was cut short.
    const alike = this.unrepeated.get(keyOf(failure)) ?? [];
    const sameLine = alike.slice(0, LOOK_AHEAD).findIndex((earlier) => earlier.location?.line === location?.line);
    const [first] = alike.splice(Math.max(0, sameLine), 1);
    if (!first || (location && !first.location)) {
      if (first) this.failures.delete(first);
      this.failures.add(failure);
      return;
    }
    if (kind === "panic" && test) Object.assign(first, { test, messages });
    if (pkg && !(first.package && isSamePackage(first.package, pkg))) first.package = pkg;
  }

  list(): Failure[] {
    const superseded = new Set([...this.unrepeated.values()].flat().filter((failure) => this.isSuperseded(failure)));
    return [...this.failures].filter((failure) => !superseded.has(failure));
  }

  private isSuperseded({ kind, test, package: pkg, location }: Failure): boolean {
    if (test) return this.explainedTests.has(test) && (kind === "assertion" || (kind === "panic" && !location));
    return !location && kind !== "build" && pkg !== undefined && this.summarisedPackages.has(pkg);
  }
}

function keyOf({ kind, test, message }: Failure): string {
  return `${kind} ${kind === "race" || kind === "panic" ? message.slice(0, 200) : test}`;
}
