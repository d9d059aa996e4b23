// The failures of a log, each once: gotestsum's summary repeats them, and knows better whose they are, since its live
// output mixes packages.
import type { Failure } from "../model";
import { isSamePackage, PackageSet } from "./packages";

export class Ledger {
  private readonly failures = new Set<Failure>();
  /** By `keyOf`, the failures that a summary may yet repeat, and how many of them it has. */
  private readonly printed = new Map<string, { failures: Failure[]; repeated: number }>();
  private readonly summarisedPackages = new PackageSet();
  /** The tests to which a summary gives a panic, a race or a timeout. */
  private readonly crashedTests = new Set<string>();

  get size(): number {
    return this.failures.size;
  }

  add(failure: Failure): void {
    const alike = this.printed.get(keyOf(failure)) ?? { failures: [], repeated: 0 };
    alike.failures.push(failure);
    this.printed.set(keyOf(failure), alike);
    this.failures.add(failure);
  }

  addFromSummary(failure: Failure): void {
    const { kind, test, package: pkg } = failure;
    if (pkg) this.summarisedPackages.add(pkg);
    if (test && kind !== "assertion" && kind !== "leak") this.crashedTests.add(test);
    const alike = this.printed.get(keyOf(failure));
    const first = alike?.failures[alike.repeated];
    if (!alike || !first) {
      this.failures.add(failure);
      return;
    }
    alike.repeated++;
    if (kind === "panic" && test) Object.assign(first, { test, messages: failure.messages });
    if (pkg && !(first.package && isSamePackage(first.package, pkg))) first.package = pkg;
  }

  list(): Failure[] {
    for (const { failures, repeated } of this.printed.values()) {
      for (const failure of failures.slice(repeated))
        if (this.isExplainedBetter(failure)) this.failures.delete(failure);
    }
    return [...this.failures];
  }

  private isExplainedBetter({ kind, test, package: pkg, location }: Failure): boolean {
    if (test) return this.crashedTests.has(test) && (kind === "assertion" || (kind === "panic" && !location));
    return !location && kind !== "build" && pkg !== undefined && this.summarisedPackages.has(pkg);
  }
}

function keyOf({ kind, test, location, message }: Failure): string {
  return `${kind} ${kind === "race" || kind === "panic" ? message.slice(0, 200) : test} ${location?.line}`;
}
