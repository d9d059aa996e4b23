// Joins what `flakelens sweep --shard I/N --json` printed on many machines. Those documents are untrusted.
import * as z from "zod";
import { UserError } from "../../core/userError";
import { replaySchema } from "../../loop/replay/file";
import { MOST_SHARDS } from "../../loop/shards/document";
import { failsSweep, inSourceOrder, TEST_OUTCOMES } from "../../loop/sweep/result";
import { concluded, type SweepReport, type TestReport } from "./report";

const count = z.int().min(0);
const place = z.object({ file: z.string(), line: count });
const shard = z
  .object({ index: z.int().min(1), count: z.int().min(1).max(MOST_SHARDS) })
  .refine(({ index, count }) => index <= count);

/** What the outputs read is checked, and the rest is passed on. */
const testSchema = z.looseObject({
  ...{ package: z.string(), test: z.string(), ...place.shape, outcome: z.enum(TEST_OUTCOMES), runs: count },
  choices: z.object({ met: count, exhausted: z.boolean() }).optional(),
  ...{ reason: z.string().optional(), log: z.string().optional(), unconfirmedLog: z.string().optional() },
  interference: z.array(z.enum(["second-run", "own-copy"])).optional(),
  ...{ alsoOnBase: z.boolean().optional(), blamed: place.optional(), failsAt: place.optional() },
  failures: z.array(
    z.looseObject({
      message: z.string(),
      location: place.optional(),
      accesses: z.array(place.extend({ op: z.enum(["read", "write"]) })).optional(),
      knownIssues: z.array(z.looseObject({ id: z.string(), title: z.string(), url: z.string().optional() })),
    }),
  ),
  replay: z
    .looseObject({ cause: z.string(), summary: z.string(), hits: count, tries: count, recipe: replaySchema })
    .optional(),
});

const sweptSchema = z.object({
  schema: z.literal(1),
  root: z.string(),
  base: z.object({ ref: z.string(), commit: z.string() }).optional(),
  ...{ shard: shard.optional(), seed: count, seconds: z.number().min(0), searchSeconds: z.number().min(0) },
  cancelled: z.literal(true).optional(),
  tests: z.array(testSchema),
  buildErrors: z.array(z.object({ package: z.string(), error: z.string() })),
  ...{ unseen: z.array(z.string()), notes: z.array(z.string()) },
});
const unsweptSchema = z.object({ schema: z.literal(1), error: z.string(), shard: shard.optional() });

type Swept = Omit<SweepReport, "outcome" | "findings">;

export function mergeSweeps(documents: { name: string; value: object }[]): SweepReport {
  const errors = documents.flatMap(({ value }) => unsweptSchema.safeParse(value).data?.error ?? []);
  const swept = documents.filter(({ value }) => !("error" in value)).map(checked);
  const [first] = swept;
  if (!first) throw new UserError(`No shard ran to its end. ${errors[0] ?? ""}`.trim());
  const total = first.shard?.count ?? 1;
  if (swept.some(({ shard, base }) => (shard?.count ?? 1) !== total || base?.commit !== first.base?.commit)) {
    throw new UserError("These results are of different sweeps: their bases or their numbers of shards differ.", {
      hint: "Merge the shards of one sweep at a time.",
    });
  }

  // A retried shard gives its tests again. What either attempt found is kept.
  const tests = new Map<string, TestReport>();
  for (const test of swept.flatMap((each) => each.tests)) {
    const key = JSON.stringify([test.package, test.test]);
    const earlier = tests.get(key);
    if (!earlier || weightOf(test) > weightOf(earlier)) tests.set(key, test);
  }
  const ended = new Set(swept.filter(({ cancelled }) => !cancelled).map(({ shard }) => shard?.index ?? 1));
  const distinct = <T>(part: (each: Swept) => T[]): T[] => [
    ...new Map(swept.flatMap(part).map((each) => [JSON.stringify(each), each])).values(),
  ];
  return concluded({
    ...{ root: first.root, base: first.base, seed: first.seed },
    tests: [...tests.values()].sort(inSourceOrder),
    buildErrors: distinct(({ buildErrors }) => buildErrors),
    unseen: distinct(({ unseen }) => unseen),
    notes: [...distinct(({ notes }) => notes), ...new Set(errors.map((error) => `A shard could not run: ${error}`))],
    seconds: swept.reduce((most, { seconds }) => Math.max(most, seconds), 0),
    searchSeconds: swept.reduce((sum, { searchSeconds }) => sum + searchSeconds, 0),
    shards: {
      count: total,
      missing: Array.from({ length: total }, (_, at) => at + 1).filter((index) => !ended.has(index)),
    },
  });
}

function checked({ name, value }: { name: string; value: object }): Swept {
  const { data, error } = sweptSchema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (!data) throw new UserError(`The result in ${name} was refused: ${issue?.path.join(".")}: ${issue?.message}.`);
  return data as unknown as Swept;
}

/** A failure says more than a pass, and a pass more than no answer. Of equals, the one with more runs does. */
function weightOf(test: TestReport): number {
  const says = [
    test.outcome !== "not-reached",
    test.outcome === "passed",
    test.replay,
    test.failures.length > 0,
    failsSweep(test),
  ];
  return says.findLastIndex(Boolean) + test.runs / (test.runs + 1);
}
