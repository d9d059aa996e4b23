// Durations, counts and rates, to and from a person's text.
import { count, grouped } from "../core/text/count";
import { boundAfterCleanRuns, intervalOf, type Tally } from "./statistics";

const MILLIS_IN: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
const DURATION_PART = /(\d+(?:\.\d+)?|\.\d+)(ns|[uµμ]s|ms|s|m|h)/gy;

/** A duration as Go writes it (`500ms`, `1m30s`), in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const parts = [...text.matchAll(DURATION_PART)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join("") !== text) return undefined;
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (MILLIS_IN[unit] ?? 0), 0);
}

export function describeMicros(micros: number): string {
  if (micros < 1000) return `${Math.round(micros)} µs`;
  return micros < 1e6 ? `${significant(micros / 1000, 3)} ms` : `${significant(micros / 1e6, 3)} s`;
}

export function describeSeconds(seconds: number): string {
  if (seconds < 59.5) return `${significant(Math.max(seconds, 0.01), 2)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function ordinal(place: number): string {
  const teen = place % 100 >= 11 && place % 100 <= 13;
  return `${place}${(!teen && ["th", "st", "nd", "rd"][place % 10]) || "th"}`;
}

/** `3 of 800 runs (0.38%; 0.13% to 1.1% at 95% confidence)`. */
export function describeRate(tally: Tally): string {
  const counts = `${grouped(tally.hits)} of ${count(tally.tries, "run")}`;
  if (tally.tries === 0) return counts;
  if (tally.hits === 0) return `${counts} (${describeCleanRuns(tally.tries)})`;
  const { low, high } = intervalOf(tally);
  return `${counts} (${percent(tally.hits / tally.tries)}; ${percent(low)} to ${percent(high)} at 95% confidence)`;
}

/** Rounded up, so that the claim stays true. */
export function describeCleanRuns(runs: number): string {
  const bound = boundAfterCleanRuns(runs) * 100;
  const step = 10 ** (Math.floor(Math.log10(bound)) - 1);
  return `below ${significant(Math.ceil(bound / step) * step, 3)}% at 95% confidence`;
}

function percent(fraction: number): string {
  const digits = fraction > 0.99 ? 4 : 2;
  return `${significant(fraction * 100, digits)}%`;
}

function significant(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}
