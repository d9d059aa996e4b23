/** A small seeded generator (splitmix32). */
export class Random {
  constructor(private state: number) {}

  /** In [0, 1). */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return mix(this.state) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** From `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  /** As likely in each factor of two between the bounds. */
  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.next();
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.integer(0, items.length - 1)];
  }

  /** One item, with chances in proportion to their weights. Undefined where none has any. */
  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T | undefined {
    const weights = items.map(weightOf);
    let left = this.next() * weights.reduce((a, b) => a + b, 0);
    return items.find((_, at) => {
      left -= weights[at] ?? 0;
      return left < 0;
    });
  }

  /** Shuffled so that weightier items tend to come first. */
  shuffled<T>(items: readonly T[], weightOf: (item: T) => number = () => 1): T[] {
    const keyed = items.map((item) => ({ item, key: -Math.log(1 - this.next()) / weightOf(item) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}

/** A seed's numbered streams. Shard I of N takes every Nth, from the Ith on, so no two shards share one. */
export class Streams {
  private taken = 0;

  constructor(
    private readonly seed: number,
    private readonly shard = { index: 1, count: 1 },
  ) {}

  next(): Random {
    const stream = this.taken++ * this.shard.count + this.shard.index - 1;
    return new Random(mix(mix(mix(this.seed) ^ Math.floor(this.seed / 2 ** 32)) + stream));
  }
}

/** A bijection on 32 bits. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}
