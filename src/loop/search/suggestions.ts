// The choices that the kinds themselves suggest from traces: a select's case, a map's order, a draw, and so on.
import { candidatesFrom } from "../choices/kinds";
import type { Candidate, Trace } from "../choices/model";
import { keyOfChoice } from "../scenario";
import type { Random } from "./random";

const KEPT_TRACES = 3;
/**
 * Only this many traces are asked for suggestions. Each may bring new ones, and the first would never be tried again.
 */
const MOST_TRACES_ASKED = 8;

export class Suggestions {
  private traces: Trace[] = [];
  private tracesSeen = 0;
  private stale = false;
  private all: Candidate[] = [];
  private deck: Candidate[] = [];
  private readonly tried = new Set<string>();

  constructor(private readonly budgetMillis: number) {}

  /** The traces of plain runs that passed, the latest last. */
  get recentTraces(): Trace[] {
    return this.traces;
  }

  get size(): number {
    this.refresh();
    return this.all.length;
  }

  get untried(): number {
    this.refresh();
    return this.deck.length;
  }

  learn(trace: Trace): void {
    this.traces = [...this.traces, trace].slice(-KEPT_TRACES);
    this.stale ||= ++this.tracesSeen <= MOST_TRACES_ASKED;
  }

  /** The most promising untried candidate. Once all are tried, a random one, by weight. */
  next(random: Random): Candidate | undefined {
    this.refresh();
    const candidate = this.deck.pop() ?? random.weighted(this.all, ({ weight }) => weight);
    if (candidate) this.tried.add(keyOfChoice(candidate.choice));
    return candidate;
  }

  /** Takes back one that was dealt but not run, since an earlier run ended its process. */
  putBack(candidate: Candidate): void {
    if (this.tried.delete(keyOfChoice(candidate.choice))) this.deck.push(candidate);
  }

  private refresh(): void {
    if (!this.stale) return;
    this.stale = false;
    this.all = candidatesFrom({ traces: this.traces, budgetMillis: this.budgetMillis });
    this.deck = this.all.filter(({ choice }) => !this.tried.has(keyOfChoice(choice))).sort(dealtLastFirst);
  }
}

/** A choice that costs next to nothing goes before one that waits. */
function dealtLastFirst(a: Candidate, b: Candidate): number {
  const worth = ({ weight, costMicros }: Candidate): number => weight / (1 + costMicros / 100_000);
  return worth(a) - worth(b);
}
