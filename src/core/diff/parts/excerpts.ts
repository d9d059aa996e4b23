// go-cmp leaves out the equal lines of a long string. What remains of JSON or YAML can be read like hunks.
import type { DiffNode } from "../model";
import { alignFragments, type Hunk, treeOfFragments } from "./hunks";
import type { SignedLine } from "./signedLines";

export function readExcerptsAsStructure(node: DiffNode): void {
  const isExcerpt =
    node.a?.kind === "string" && !node.change && node.children.some((line) => line.a?.kind === "elided");
  const fragments = isExcerpt ? alignFragments(hunksOf(node.children)) : undefined;
  if (fragments) node.children = treeOfFragments(fragments).children;
  else node.children.forEach(readExcerptsAsStructure);
}

function hunksOf(rows: readonly DiffNode[]): Hunk[] {
  const hunks: Hunk[] = [{ lines: [], starts: { a: 1, b: 1 } }];
  let added: SignedLine[] = [];
  for (const { a, b, change } of [...rows, { a: { kind: "elided", text: "" } } as DiffNode]) {
    const hunk = hunks.at(-1) as Hunk;
    if (change) {
      if (a) hunk.lines.push({ sign: "-", text: a.text });
      if (b) added.push({ sign: "+", text: b.text });
      continue;
    }
    for (const line of added) hunk.lines.push(line);
    added = [];
    if (a && a.kind !== "elided") hunk.lines.push({ sign: " ", text: a.text });
    else hunks.push({ lines: [] });
  }
  return hunks.filter(({ lines }) => lines.some((line) => line.sign !== " "));
}
