// Indexing and matching against a generated tracker. The peer is what people do: search every issue for the test's name.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyse } from "../src/core/failures/reader";
import { IssueIndex } from "../src/core/issues/matching/issueIndex";
import { matchFailure } from "../src/core/issues/matching/match";
import type { Issue } from "../src/core/issues/model";
import { profilesOf } from "../src/io/issues/profileCache";

const QUERIES = 300;
const VOCABULARY = 6000;
const SYLLABLES = "ba ko ri tum pel dor vi lan mo fu gar ni zol ta whi jun".split(" ");
const STOCK_ERRORS = ["timed out waiting for the condition", "context deadline exceeded", "Condition never satisfied"];

const RACE_COMPLAINT = "    testing.go:1617: race detected during execution of test\n";

type Random = (below: number) => number;

export async function run(): Promise<void> {
  const sizes = process.env.FLAKELENS_BENCH_QUICK ? [2000] : [10_000, 100_000];
  console.log(
    "| issues | text | index | index, from the cache | match, median | match, 99th | name search | right | name search right |",
  );
  console.log("| --: | --: | --: | --: | --: | --: | --: | --: | --: |");
  for (const size of sizes) console.log(`| ${(await measure(size)).join(" | ")} |`);
}

async function measure(size: number): Promise<string[]> {
  const issues = Array.from({ length: size }, (_, number) => issueOf(number, size));
  const megabytes = issues.reduce((sum, { body, comments }) => sum + body.length + comments.join().length, 0) / 1e6;
  const { index, first, again } = await indexTwice(issues);

  const times: number[] = [];
  const searchTimes: number[] = [];
  let right = 0;
  let searchRight = 0;
  for (let query = 0; query < QUERIES; query++) {
    // A third are flakes that no issue has, of tests that have other issues.
    const flake = query % 3 === 0 ? size + query : (query * 7919) % size;
    const want = flake < size ? String(flake) : undefined;
    const [failure] = analyse(logOf(flake, size, seeded(-query - 1))).failures;
    if (!failure) throw new Error(`Flake ${flake} was not read.`);
    const [found, time] = timed(() => matchFailure(failure, index));
    const name = `${failure.test} `;
    const [hits, searchTime] = timed(() =>
      issues.filter(({ title, body }) => title.includes(name) || body.includes(name)),
    );
    times.push(time);
    searchTimes.push(searchTime);
    right += Number(found.find(({ confidence }) => confidence === "same")?.id === want);
    searchRight += Number(hits[0]?.id === want);
  }
  const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;
  const at = (all: number[], share: number): string =>
    `${all.sort((a, b) => a - b)[Math.floor(all.length * share)]?.toFixed(1)} ms`;
  const ofAll = (count: number): string => `${count}/${QUERIES}`;
  const sized = [size.toLocaleString("en"), `${megabytes.toFixed(0)} MB`, seconds(first), seconds(again)];
  return [...sized, at(times, 0.5), at(times, 0.99), at(searchTimes, 0.5), ofAll(right), ofAll(searchRight)];
}

/** As two commands do: the first reads every issue and stores what it read. */
async function indexTwice(issues: Issue[]): Promise<{ index: IssueIndex; first: number; again: number }> {
  const cache = mkdtempSync(join(tmpdir(), "flakelens-bench-"));
  const { env } = process;
  process.env = { ...env, FLAKELENS_CACHE: cache };
  const build = async (): Promise<[IssueIndex, number]> => {
    const start = performance.now();
    const index = new IssueIndex();
    for (const profile of await profilesOf(issues)) index.addProfile(profile);
    return [index, performance.now() - start];
  };
  try {
    const [, first] = await build();
    const [index, again] = await build();
    return { index, first, again };
  } finally {
    process.env = env;
    rmSync(cache, { recursive: true, force: true });
  }
}

function timed<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

function issueOf(number: number, size: number): Issue {
  const random = seeded(number + 1e7);
  const test = testOf(number, size);
  const talk = (): string =>
    `I think the ${phrase(random, 12)} is to blame. See https://ci.example/runs/${random(1e9)}`;
  const pasted = (): string => `\`\`\`\n${logOf(number, size, random)}\`\`\``;
  const script = `\`\`\`\n#!watchflakes\ndefault <- test == "${test}" && \`${phrase(random, 2)} \\d+\`\n\`\`\`\n`;
  const form = `### Which tests are flaking?\n\n${test}\n\n### Reason for failure\n\n${pasted()}\n\n${talk()}`;
  return {
    id: String(number),
    url: `https://git.example/acme/depot/issues/${number}`,
    title: `[Flaky Test] ${test}`,
    body: (number % 10 === 0 ? script : "") + form,
    comments: Array.from({ length: random(5) }, () => (random(5) === 0 ? `Again:\n${pasted()}` : talk())),
    labels: ["kind/flake"],
    state: random(4) === 0 ? "open" : "closed",
  };
}

/** Two flakes in the tracker to a test. */
function testOf(flake: number, size: number): string {
  return `TestCase${wordOf(flake % (size / 2))}`;
}

/** What makes the flake comes from its number; what differs between occurrences comes from `vary`. */
function logOf(flake: number, size: number, vary: Random): string {
  const fixed = seeded(flake);
  const test = testOf(flake, size);
  const pkg = `example.com/depot/${wordOf(flake % 250)}`;
  const frame = (): string => {
    const name = wordOf(fixed(VOCABULARY));
    return `${pkg}.(*Store).${name}()\n\t/ci/depot/${name}.go:${20 + vary(30)} +0x${vary(999)}`;
  };
  const end = `FAIL\t${pkg}\t${vary(90)}.${100 + vary(900)}s\n`;
  const result = `--- FAIL: ${test} (0.${10 + vary(90)}s)\n`;
  const kind = fixed(10);
  if (kind === 0)
    return `${result}panic: send on closed channel [recovered, repanicked]\n\ngoroutine ${vary(900)} [running]:\n${frame()}\n${frame()}\n${end}`;
  if (kind === 1) {
    const stack = (): string =>
      Array.from({ length: 6 }, frame)
        .join("\n")
        .replace(/^\t?/gm, (tab) => (tab ? "      " : "  "));
    const accesses = `Write at 0x0c${vary(9999)} by goroutine 8:\n${stack()}\n\nPrevious read at 0x0c by goroutine 9:\n${stack()}`;
    return `==================\nWARNING: DATA RACE\n${accesses}\n==================\n${result}${RACE_COMPLAINT}${end}`;
  }
  const place = `    store_test.go:${100 + vary(30)}:`;
  if (kind === 2) {
    const field = `Field${wordOf(fixed(VOCABULARY))}`;
    const diff = [
      "  v1.Status{",
      `- \t${field}: ${vary(9)},`,
      `+ \t${field}: ${10 + vary(9)},`,
      '  \tPhase: "Open",',
      "  }",
    ];
    return `${result}${place} status (-want +got):\n${diff.map((line) => `        ${line}\n`).join("")}${end}`;
  }
  const error =
    kind < 6 ? STOCK_ERRORS[fixed(3)] : `${phrase(fixed, 3)} after ${vary(900)}ms on 127.0.0.1:${vary(60_000)}`;
  return `${result}${place} ${phrase(fixed, 2)} for pod-${vary(1e5)}: ${error}\n${end}`;
}

/** A few words are in most sentences, and most words in few. */
function phrase(random: Random, length: number): string {
  return Array.from({ length }, () => wordOf(Math.floor(VOCABULARY ** (0.3 + random(700) / 1000)))).join(" ");
}

function wordOf(number: number): string {
  return [...(number + 16).toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join("");
}

function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return ((Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b) >>> 8) % below) | 0;
  };
}
