import { copyOf } from "../log/text";
import type { Failure, TestPass } from "../model";

const MAX_NAMES = 250_000;
const UNKNOWN_PACKAGE = "";

/** The tests that passed in one log: a bit for each name, so that a thousand verbose logs take a few megabytes. */
export class PassSet {
  private bits = new Uint8Array(0);

  get isEmpty(): boolean {
    return this.bits.length === 0;
  }

  add(id: number): void {
    const byte = id >> 3;
    if (byte >= this.bits.length) {
      const grown = new Uint8Array(byte + (byte >> 2) + 64);
      grown.set(this.bits);
      this.bits = grown;
    }
    this.bits[byte] = (this.bits[byte] ?? 0) | (1 << (id & 7));
  }

  addAll({ bits }: PassSet): void {
    for (let id = 0; id < bits.length * 8; id++) if ((bits[id >> 3] ?? 0) & (1 << (id & 7))) this.add(id);
  }

  has(id: number): boolean {
    return ((this.bits[id >> 3] ?? 0) & (1 << (id & 7))) !== 0;
  }
}

/** Numbers the names of tests. Subtests with random names would grow it without end, so it has a limit. */
export class TestNumbers {
  /** Set once a pass was dropped for the limit. */
  overflowed = false;
  private readonly byPackage = new Map<string, Map<string, number>>();
  private size = 0;

  ofPass({ test, package: name = UNKNOWN_PACKAGE }: TestPass): number | undefined {
    const known = this.byPackage.get(name)?.get(test);
    if (known !== undefined) return known;
    if (this.size < MAX_NAMES) return this.assign(name, test);
    this.overflowed = true;
    return undefined;
  }

  /** A test that failed is numbered whatever the limit, so that its later passes count. */
  reserve({ test, package: name = UNKNOWN_PACKAGE }: Failure): void {
    if (test && !this.byPackage.get(name)?.has(test)) this.assign(name, test);
  }

  /** The numbers that may stand for a test: a log need not say which package a test is in. */
  candidates(test: string, name: string | undefined): number[] {
    const packages = name ? [this.byPackage.get(name), this.byPackage.get(UNKNOWN_PACKAGE)] : this.byPackage.values();
    return [...packages].flatMap((tests) => tests?.get(test) ?? []);
  }

  private assign(name: string, test: string): number {
    const tests = this.byPackage.get(name) ?? new Map<string, number>();
    if (tests.size === 0) this.byPackage.set(copyOf(name), tests);
    tests.set(copyOf(test), this.size);
    return this.size++;
  }
}
