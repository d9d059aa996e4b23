// Decides which work may start. It knows nothing of processes.

export interface Claim {
  /** How much of one core it keeps busy. */
  weight: number;
  /** Claims of one group, such as the processes of one binary, can collide with each other. */
  group?: unknown;
  exclusive?: "group" | "all";
}

interface Waiting {
  claim: Claim;
  start(): void;
}

/** A few processes that mostly sleep must not keep a busy one from a core that is all but free. */
const TOLERATED_WEIGHT = 0.5;

/** Memory bounds how many processes run at once: four for each worker, or twelve on a small machine. */
export function mostProcessesOf(workers: number): number {
  return Math.max(12, 4 * workers);
}

export class Queue {
  private readonly running = new Set<Claim>();
  private readonly waiting = new Set<Waiting>();

  constructor(private readonly workers: number) {}

  /** The weight of all that runs or waits. */
  get load(): number {
    return weightOf([...this.running, ...Array.from(this.waiting, ({ claim }) => claim)]);
  }

  /** Resolves with the function that gives the place back, or with nothing if `signal` was aborted first. */
  enter(wanted: Claim, signal?: AbortSignal): Promise<(() => void) | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    const claim = { ...wanted };
    return new Promise((resolve) => {
      const giveUp = (): void => {
        this.waiting.delete(entry);
        resolve(undefined);
        this.admit();
      };
      const leave = (): void => {
        this.running.delete(claim);
        this.admit();
      };
      const entry: Waiting = {
        claim,
        start(): void {
          signal?.removeEventListener("abort", giveUp);
          resolve(leave);
        },
      };
      signal?.addEventListener("abort", giveUp, { once: true });
      this.waiting.add(entry);
      this.admit();
    });
  }

  /** In order of arrival, except that a claim which waits for its own group or for memory lets other groups pass. */
  private admit(): void {
    const heldUp = new Set<unknown>();
    for (const entry of this.waiting) {
      const { claim } = entry;
      if (heldUp.has(claim.group) || this.collides(claim) || this.isCrowdedOut(claim)) {
        heldUp.add(claim.group);
        continue;
      }
      if (!this.hasRoomFor(claim)) return;
      this.waiting.delete(entry);
      this.running.add(claim);
      entry.start();
    }
  }

  private collides({ group, exclusive }: Claim): boolean {
    return [...this.running].some((other) => other.group === group && [exclusive, other.exclusive].includes("group"));
  }

  private isCrowdedOut(claim: Claim): boolean {
    const isLight = ({ weight }: Claim): boolean => weight < 1;
    return isLight(claim) && [...this.running].filter(isLight).length >= mostProcessesOf(this.workers);
  }

  private hasRoomFor(claim: Claim): boolean {
    if (this.running.size === 0) return true;
    const all = [claim, ...this.running];
    return weightOf(all) < this.workers + TOLERATED_WEIGHT && all.every(({ exclusive }) => exclusive !== "all");
  }
}

function weightOf(claims: Claim[]): number {
  return claims.reduce((sum, { weight }) => sum + weight, 0);
}
