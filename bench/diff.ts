// Parsing and aligning two printed objects, beside JSON.parse and a diff of lines on the same data.
import { diffLines } from "diff";
import { realChanges } from "../src/core/diff/describe";
import { diffsInMessage } from "../src/core/diff/diffsOf";

const QUICK = process.env.FLAKELENS_BENCH_QUICK === "1";
const NODES = QUICK ? 10_000 : 100_000;
const NODES_PER_ITEM = 10;
const REPEATS = QUICK ? 1 : 3;

interface Item {
  Name: string;
  Size: number;
  Ready: boolean;
  Tags: string[];
  Limits: { cpu: number; memory: number };
}

/** The second has one changed field and one element fewer. */
function itemsOf(nodes: number): [Item[], Item[]] {
  const want = Array.from({ length: nodes / NODES_PER_ITEM }, (_, n) => ({
    Name: `item-${n}`,
    Size: n % 97,
    Ready: n % 3 === 0,
    Tags: [`zone-${n % 5}`, `rack-${n % 11}`],
    Limits: { cpu: n % 8, memory: n % 64 },
  }));
  const got = want.map((item, n) => (n === want.length - 9 ? { ...item, Size: -1 } : item)).toSpliced(7, 1);
  return [want, got];
}

const json = (items: Item[]): string => JSON.stringify(items, null, 1);

const goSyntax = (items: Item[]): string =>
  `[]pool.Item{${items
    .map(
      ({ Name, Size, Ready, Tags, Limits }) =>
        `pool.Item{Name:"${Name}", Size:${Size}, Ready:${Ready}, Tags:[]string{"${Tags.join('", "')}"}, ` +
        `Limits:map[string]int{"cpu":${Limits.cpu}, "memory":${Limits.memory}}}`,
    )
    .join(", ")}}`;

const plusV = (items: Item[]): string =>
  `[${items
    .map(
      ({ Name, Size, Ready, Tags, Limits }) =>
        `{Name:${Name} Size:${Size} Ready:${Ready} Tags:[${Tags.join(" ")}] ` +
        `Limits:map[cpu:${Limits.cpu} memory:${Limits.memory}]}`,
    )
    .join(" ")}]`;

function fastest(work: () => void): number {
  const times = Array.from({ length: REPEATS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

function timeDiff(want: string, got: string, changes: number): number {
  const message = `want:\n${want}\ngot:\n${got}`;
  return fastest(() => {
    const found = realChanges(diffsInMessage(message, 1)).length;
    if (found !== changes) throw new Error(`The benchmark's diff has ${found} changes instead of ${changes}.`);
  });
}

function timeItems(print: (items: Item[]) => string, nodes: number): number {
  const [want, got] = itemsOf(nodes);
  return timeDiff(print(want), print(got), 2);
}

/** A hundred lists, each `depth` levels deep, of which the last differs at its bottom. */
function timeNesting(depth: number): number {
  const chain = (bottom: number): string => `${'{"next":'.repeat(depth)}${bottom}${"}".repeat(depth)}`;
  const chains = (last: number): string => `[${`${chain(0)},`.repeat(99)}${chain(last)}]`;
  return timeDiff(chains(1), chains(2), 1);
}

export async function run(): Promise<void> {
  const [want = "", got = ""] = itemsOf(NODES).map(json);
  const peer = fastest(() => [JSON.parse(want), JSON.parse(got), diffLines(want, got)]);
  const count = (nodes: number): string => `${nodes.toLocaleString("en")} nodes`;
  const ratio = (time: number, base: number, name: string): string => `${(time / base).toFixed(1)} × ${name}`;
  const rows: [string, number, string][] = [[`peer: JSON.parse and diffLines, ${count(NODES)}`, peer, ""]];
  for (const [name, print] of Object.entries({ JSON: json, "`%#v`": goSyntax, "`%+v`": plusV })) {
    const time = timeItems(print, NODES);
    rows.push([`${name}, ${count(NODES)}`, time, ratio(time, peer, "the peer")]);
  }
  const [usual, large] = [timeItems(goSyntax, NODES), timeItems(goSyntax, 10 * NODES)];
  rows.push([`\`%#v\`, ${count(10 * NODES)}`, large, ratio(large, usual, "a tenth of the size")]);
  const [shallow, deep] = [timeNesting(30), timeNesting(300)];
  rows.push(["JSON, 300 levels deep", deep, ratio(deep, shallow, "a tenth of the depth")]);

  console.log("| two objects to their changes | ms | ratio |\n| --- | ---: | --- |");
  for (const [name, time, compared] of rows) console.log(`| ${name} | ${time.toFixed(0)} | ${compared} |`);
}
