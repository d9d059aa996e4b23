import assert from "node:assert/strict";
import { delayAt } from "../../../../src/loop/choices/kinds/delay";
import type { Choice, Site, Trace } from "../../../../src/loop/choices/model";
import type { Run } from "../../../../src/loop/scenario";
import { chooserForTests } from "../../../../src/loop/search/delays";
import { Profile } from "../../../../src/loop/search/profile";
import { Streams } from "../../../../src/loop/search/random";
import { Groups } from "../../../../src/loop/search/tactics/groups";
import { MissingWaits } from "../../../../src/loop/search/tactics/missingWaits";
import { Timeline } from "../../../../src/loop/search/timeline";

const sites = Array.from(
  { length: 5000 },
  (_, id) => ({ id, operation: "send", position: "before", inTest: id === 0 }) as Site,
);

function runOf(ids: number[], choices: Choice[] = []) {
  const observed = { passes: new Map(ids.map((id) => [id, 1])), effects: choices.map(() => ({ times: 1 })) };
  return { observed, scenario: { choices }, placeInProcess: 0 } as unknown as Run;
}

function choose(
  runs: number,
  { reached = 10, runMicros = 100, seed = 1, shard = { index: 1, count: 1 }, teach = (_: Profile) => {} } = {},
) {
  const profile = new Profile(sites, new Map());
  profile.learnPlain(runOf(Array.from({ length: reached }, (_, id) => id)));
  teach(profile);
  const streams = new Streams(seed, shard);
  const chooser = chooserForTests(profile, new Timeline(), { budgetMillis: 100 });
  return Array.from({ length: runs }, () => chooser.next(streams.next(), runMicros));
}

const longest = (schedules: Choice[][]) => Math.max(...schedules.flat().map(({ micros }) => micros));

describe("choosing delays", () => {
  it("starts with microseconds, and escalates to the budget and no further", () => {
    const schedules = choose(3000);
    assert.ok(longest(schedules.slice(0, 10)) < 1000);
    assert.equal(longest(schedules), 100_000);
    for (const delays of schedules) assert.ok(delays.reduce((sum, { micros }) => sum + micros, 0) <= 100_002);
  });

  it("delays only sites that are reached", () => {
    assert.deepEqual(
      [...new Set(choose(500).flatMap((delays) => delays.map(({ site }) => site.id)))].sort(),
      [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
    );
  });

  it("gives each of a slow test's 2,000 sites a millisecond within 250 runs", () => {
    const delays = choose(250, { reached: 2000, runMicros: 500_000 }).flat();
    assert.equal(new Set(delays.filter(({ micros }) => micros >= 1000).map(({ site }) => site.id)).size, 2000);
  });

  it("repeats a delay that led to a new site, with one more there", () => {
    const way = delayAt({ site: sites[3]!, pass: 1 }, 4321);
    const schedules = choose(100, { teach: (profile) => profile.learnForced(runOf([77], [way])) });
    const there = schedules.filter((delays) => delays.some(({ site }) => site.id === 77));
    assert.ok(there.length > 0);
    for (const delays of there) assert.deepEqual(delays[0], way);
  });

  it("follows from the seed and the shard", () => {
    assert.deepEqual(choose(50), choose(50));
    assert.notDeepEqual(choose(50), choose(50, { seed: 2 }));
    assert.notDeepEqual(choose(50, { shard: { index: 1, count: 2 } }), choose(50, { shard: { index: 2, count: 2 } }));
  });
});

describe("a profile", () => {
  it("keeps for fresh processes the sites that a second run in one process does not pass", () => {
    const profile = new Profile(sites, new Map());
    profile.learnPlain(runOf([1, 2]));
    assert.equal(profile.hasColdSites, false);
    profile.learnPlain({ ...runOf([1]), placeInProcess: 1 });
    assert.deepEqual(
      profile.setupOpenings(new Streams(1).next()).map(({ site }) => site.id),
      [2],
    );
  });
});

function timelineOf(passes: { site: number; pass: number; micros: number; inTest: boolean }[]): Timeline {
  const timeline = new Timeline();
  const events = passes.map((each) => ({
    ...each,
    site: sites[each.site],
    goroutine: each.inTest ? 1 : 2 + each.site,
  }));
  timeline.learn({ events, goroutines: new Map([[1, { isTest: true }]]) } as Trace);
  return timeline;
}

const occasion = (seed = 1) => ({
  random: new Streams(seed).next(),
  runMicros: 100,
  budgetMicros: 100_000,
  shortestMicros: 0,
});

describe("making goroutines late together", () => {
  const busy = Array.from({ length: 800 }, (_, at) => ({
    site: 10 + (at % 20),
    pass: 1 + Math.floor(at / 20),
    micros: at,
    inTest: false,
  }));
  const once = [1000, 1500, 900_000].map((micros, at) => ({ site: at + 1, pass: 1, micros, inTest: false }));
  const tactic = new Groups(timelineOf([...busy, ...once]));
  const groups = Array.from({ length: 1000 }, (_, seed) => tactic.next(occasion(seed)).map(({ site }) => site.id));

  it("often pairs two passes that happen once among hundreds of others", () => {
    // Of the 321,201 pairs of passes, blind choice would find this one in under 1% of such tests.
    assert.ok(groups.filter((ids) => ids.includes(1) && ids.includes(2)).length >= 3);
  });

  it("never pairs passes that no delay could bring together", () => {
    assert.deepEqual(new Set(groups.filter((ids) => ids.includes(3)).map(({ length }) => length)), new Set([1]));
  });
});

describe("aiming at a missing wait", () => {
  it("makes a background pass last until just after the test looks, within the budget", () => {
    const trace = [
      { site: 1, pass: 1, micros: 0, inTest: false },
      { site: 2, pass: 3, micros: 480_000, inTest: false },
      { site: 0, pass: 1, micros: 500_000, inTest: true },
      { site: 3, pass: 1, micros: 510_000, inTest: false },
    ];
    const delays = new MissingWaits(timelineOf(trace)).next(occasion());
    assert.deepEqual(
      delays.map(({ site, pass, micros }) => [site.id, pass, micros > 20_000 && micros < 45_000]),
      [[2, 3, true]],
    );
  });
});

describe("shards", () => {
  it("split a seed's streams without a gap or an overlap", () => {
    const draw = (count: number, streams: Streams) => Array.from({ length: count }, () => streams.next().next());
    const sharded = [1, 2, 3].flatMap((index) => draw(1000, new Streams(7, { index, count: 3 })));
    assert.equal(new Set(sharded).size, 3000);
    assert.deepEqual(sharded.sort(), draw(3000, new Streams(7)).sort());
  });
});
