// When and how often a flake failed, in words and as a strip.
import { count, grouped } from "../text/count";
import type { NamedLog } from "../triage/model";

const BARS = "▃▄▅▆▇";

/**
 * A strip in at most `width` characters: `█` failed, `▁` passed, `·` neither. Where one character stands for several
 * runs, its height is the share of them that failed.
 */
export function drawStrip(strip: string, width: number): string {
  const cells = Math.min(width, strip.length);
  const edge = (cell: number): number => Math.floor((cell * strip.length) / cells);
  return Array.from({ length: cells }, (_, cell) => {
    const results = strip.slice(edge(cell), edge(cell + 1)).replaceAll("-", "");
    const failed = results.replaceAll("P", "").length;
    if (failed === 0) return results ? "▁" : "·";
    return BARS[Math.floor((failed / results.length) * BARS.length)] ?? "█";
  }).join("");
}

/** `3 of 40 logs`, of those that show the test at all. */
export function describeRate(strip: string): string {
  return `${grouped(strip.replace(/[^F]/g, "").length)} of ${count(strip.replaceAll("-", "").length, "log")}`;
}

/** The first and the last log in which it failed. */
export function seenIn<Log>(strip: string, runs: Log[]): { first?: Log; last?: Log } {
  return { first: runs[strip.indexOf("F")], last: runs[strip.lastIndexOf("F")] };
}

export function describeSeen(strip: string, runs: NamedLog[]): string {
  const { first, last } = seenIn(strip, runs);
  if (!first || !last) return "";
  return first === last ? `seen ${when(first)}` : `first seen ${when(first)}, last ${when(last)}`;
}

function when({ name, time }: NamedLog): string {
  return time ? describeTime(time) : `in ${name}`;
}

export function describeTime(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}
