// Grouping by flake. `sameSignature` tolerates names and missing packages, so no hash alone can do it.
import type { Failure } from "../model";
import { partsOfGist } from "./gist";
import { hashOf } from "./hash";
import { changedPathsOf, placeOf, samePackage, sameSignature, tokensOf } from "./same";
import { type Signature, signatureOf } from "./signature";

interface Entry<Value> {
  value: Value;
  /**
   * The first occurrence on each source line, since `sameSignature` lets a name differ only on one and the same line.
   */
  signatures: Signature[];
  /**
   * The first package that was seen. Without it, an occurrence that names none could join the flakes of two packages.
   */
  package?: string;
}

/** These bound the time that a log with thousands of distinct failures in one file takes. */
const MAX_COMPARED = 100;
const MAX_LINES = 8;

/** A map whose keys are flakes. */
export class FlakeMap<Value> {
  private readonly entries: Entry<Value>[] = [];
  private readonly byPlace = new Map<string, Entry<Value>[]>();
  private readonly byFingerprint = new Map<string, Entry<Value>>();

  get size(): number {
    return this.entries.length;
  }

  /** In the order of their first occurrences. */
  values(): Value[] {
    return this.entries.map(({ value }) => value);
  }

  get(signature: Signature): Value | undefined {
    return this.find(signature)?.value;
  }

  /** `create` makes a new flake's value. It is given a fingerprint that no other flake in this map has. */
  getOrAdd(signature: Signature, create: (fingerprint: string) => Value): Value {
    const entry = this.find(signature) ?? this.add(signature, create);
    entry.package ??= signature.package;
    const { signatures } = entry;
    if (signatures.length < MAX_LINES && signatures.every(({ line }) => line !== signature.line)) {
      signatures.push(signature);
    }
    return entry.value;
  }

  private find(signature: Signature): Entry<Value> | undefined {
    const fits = (entry: Entry<Value>): boolean =>
      samePackage(entry.package, signature.package) && entry.signatures.some((each) => sameSignature(each, signature));
    const likeliest = this.byFingerprint.get(hashOfSignature(signature));
    if (likeliest && fits(likeliest)) return likeliest;
    return this.byPlace.get(placeOf(signature))?.slice(-MAX_COMPARED).find(fits);
  }

  private add(signature: Signature, create: (fingerprint: string) => Value): Entry<Value> {
    let fingerprint = hashOfSignature(signature);
    if (this.byFingerprint.has(fingerprint)) fingerprint = hashOf(`${fingerprint} ${this.size}`);
    const entry = { value: create(fingerprint), signatures: [signature] };
    const neighbours = this.byPlace.get(placeOf(signature)) ?? [];
    neighbours.push(entry);
    this.byPlace.set(placeOf(signature), neighbours);
    this.byFingerprint.set(fingerprint, entry);
    this.entries.push(entry);
    return entry;
  }
}

/** Names the flakes of one report: the function gives two failures one fingerprint only if they are one flake. */
export function fingerprinter(): (failure: Failure) => string {
  const flakes = new FlakeMap<string>();
  return (failure) => flakes.getOrAdd(signatureOf(failure), (fingerprint) => fingerprint);
}

/** The first of each flake. */
export function distinctFlakes(failures: Failure[]): Failure[] {
  const flakes = new FlakeMap<Failure>();
  for (const failure of failures) flakes.getOrAdd(signatureOf(failure), () => failure);
  return flakes.values();
}

function hashOfSignature(signature: Signature): string {
  const prose = tokensOf(partsOfGist(signature.message).prose).join("");
  return hashOf(
    JSON.stringify([placeOf(signature), signature.package, prose, signature.error, changedPathsOf(signature)]),
  );
}
