// Some printers list each difference with its path, and nothing of what is equal.
import type { Value } from "../../values/model";
import { previewOf } from "../../values/preview";
import { endOfQuoted, unquote } from "../../values/quotes";
import { goWord } from "../../values/words";
import { align } from "../align/align";
import { hasChange, onlyOn, replacement } from "../align/nodes";
import type { Comparison } from "../comparison";
import { describePath } from "../describe";
import { inOrder, type Legend } from "../legend";
import type { DiffNode } from "../model";
import { Grafter } from "../tree";

export interface PathEntry {
  path: string[];
  /** Undefined where that side has nothing at the path. */
  first: Value | undefined;
  second: Value | undefined;
}

const MOST_STEPS = 200;

/** `Spec.Ports[0].Labels["app"]`, and go-test/deep's `Spec.Ports.slice[0].Labels.map[app]`. */
export function stepsOfPath(path: string): string[] {
  const steps: string[] = [];
  const name = /\.?(?:(?:slice|array|map)(?=\[)|\([^()]*\)|([^.[]+))/y;
  for (let at = 0; at < path.length && steps.length < MOST_STEPS; ) {
    if (path[at] !== "[") {
      name.lastIndex = at;
      const step = name.exec(path);
      if (step?.[1]) steps.push(step[1]);
      at = step ? name.lastIndex : at + 1;
      continue;
    }
    const quoted = path[at + 1] === '"' ? endOfQuoted(path, at + 1) : -1;
    const close = /\](?=[.[]|$)/g;
    close.lastIndex = Math.max(at, quoted);
    const end = close.exec(path)?.index ?? path.length;
    steps.push(quoted === end ? unquote(path.slice(at + 1, end)) : goWord(path.slice(at + 1, end)).text);
    at = end + 1;
  }
  return steps;
}

export function nodeOfEntry({ path, first, second }: PathEntry, legend: Legend): DiffNode {
  const [a, b] = inOrder(legend, first, second);
  const key = path.at(-1) ?? "";
  if (a && b) {
    // The printer lists only differences, so this is one even where the two values print alike.
    const node = align(key, a, b);
    return hasChange(node) ? node : replacement(key, a, b);
  }
  return a ? onlyOn("a", key, a) : b ? onlyOn("b", key, b) : { key, children: [] };
}

export function compareEntries(entries: readonly PathEntry[], legend: Legend, format: string): Comparison {
  const grafter = new Grafter({ key: "", children: [] });
  for (const entry of entries) grafter.graft(entry.path, nodeOfEntry(entry, legend));
  const rawOf = (side: "first" | "second"): string =>
    entries
      .flatMap(({ path, [side]: value }) => {
        if (!value) return [];
        return `${path.length > 0 ? `${describePath(path)}: ` : ""}${previewOf(value, 2000)}`;
      })
      .join("\n");
  const [a, b] = inOrder(legend, rawOf("first"), rawOf("second"));
  return { format, labels: legend.labels, root: grafter.root, raw: { a, b } };
}
