import assert from "node:assert/strict";
import {
  candidatesFrom,
  causeOf,
  described,
  findKind,
  pinsFrom,
  sentenceOf,
  stretched,
  variantsOf,
} from "../../../../src/loop/choices/kinds";
import { delayAt } from "../../../../src/loop/choices/kinds/delay";
import { holdAt } from "../../../../src/loop/choices/kinds/hold";
import type { Choice, Trace } from "../../../../src/loop/choices/model";
import { siteAt, traceOf } from "./support";

const budgetMillis = 100;
const candidates = (trace: Trace) => candidatesFrom({ traces: [trace], budgetMillis }).map(({ choice }) => choice);

/** Also checks that each choice could be stored and read again. */
function sentences(choices: Choice[]): string[] {
  for (const { kind, settings, others } of choices) {
    assert.deepEqual(findKind(kind)!.settings.parse(settings), settings);
    assert.equal(others.length, findKind(kind)!.others);
  }
  return choices.map((choice) => sentenceOf(described(choice)));
}

describe("a delay", () => {
  it("is aimed to flip two goroutines' uses of one lock, where the budget allows", () => {
    const locking = (line: number, operand: string) => siteAt(line, "before", { operation: "lock", operand });
    const trace = traceOf(
      [1, locking(1, "s.mu"), { micros: 0 }],
      [2, locking(2, "s.other"), { micros: 10 }],
      [2, locking(3, "store.mu"), { micros: 20_000 }],
      [1, locking(4, "s.mu"), { micros: 500_000 }],
    );
    assert.deepEqual(sentences(candidates(trace)), ["a goroutine is 33 ms late before a.go:1"]);
  });
});

describe("a hold", () => {
  const [late, early, read, check] = [siteAt(1, "before"), siteAt(2, "after"), siteAt(3, "after"), siteAt(4, "after")];
  const failing = traceOf([2, early], [2, read], [2, check], [1, late, { stalledMicros: 1000 }]);
  const passing = traceOf([2, early], [1, late], [2, read], [2, check]);
  const variants = (choice: Choice) => sentences(variantsOf(choice, { failing, passing, budgetMillis }));

  it("replaces a delay, until what overtook it", () => {
    assert.deepEqual(variants(delayAt({ site: late, pass: 1 }, 1000)), [
      "a.go:3 runs before a.go:1",
      "a.go:4 runs before a.go:1",
    ]);
  });

  it("is narrowed only to earlier ends, so that shrinking ends", () => {
    const until = (site: typeof late) => holdAt({ site: late, pass: 1 }, { site, pass: 1 }, 5000);
    assert.deepEqual(variants(until(check)), ["a.go:3 runs before a.go:1"]);
    assert.deepEqual(variants(until(read)), []);
  });

  it("does not say that its line has yet to run when it has", () => {
    const after = holdAt({ site: read, pass: 2 }, { site: check, pass: 1 }, 1);
    assert.equal(sentenceOf(described(after)), "a.go:4 runs while a goroutine is late after a.go:3 (2nd pass)");
    assert.equal(sentenceOf(described(after), { here: true }), "a.go:4 runs while a goroutine is late here (2nd pass)");
  });
});

describe("a select", () => {
  const site = siteAt(1, "select", {
    cases: [
      { text: "<-work", line: 2 },
      { text: "<-stop", line: 3 },
    ],
  });
  const taking = (...cases: number[]) => traceOf(...cases.map((index): any => [1, site, { taken: { case: index } }]));

  it("is tried with the case that it did not take, first without waiting", () => {
    assert.deepEqual(
      candidates(taking(0)).map(({ settings, micros }) => [settings.text, micros]),
      [
        ["<-stop", 0],
        ["<-stop", 10_000],
        ["<-stop", 100_000],
      ],
    );
  });

  it("is pinned where a failing run differed, and never to its default", () => {
    const pins = pinsFrom({ failing: taking(0, 1, -1), passing: taking(0, 0, 0), budgetMillis });
    assert.deepEqual(sentences(pins), ["the select at a.go:1 (2nd pass) takes `<-stop`"]);
  });
});

describe("a map's order", () => {
  const site = siteAt(1, "map");
  const yielding = (keys: string[], named = true) => traceOf([1, site, { taken: { size: keys.length, keys, named } }]);

  it("is first one that the runtime gives, then one that Go only allows", () => {
    assert.deepEqual(sentences(candidates(yielding(["a", "b", "c"]))), [
      "the map at a.go:1 yields `b` before `a`",
      "the map at a.go:1 yields `c` before `a`",
      "the map at a.go:1 yields its keys in descending order",
      "the map at a.go:1 yields its keys in ascending order",
    ]);
  });

  it("is pinned in the middle of a table test, where it differed", () => {
    const table = (odd: number) =>
      traceOf(
        ...Array.from({ length: 40 }, (_, at): any => [
          1,
          site,
          { taken: { size: 2, named: true, keys: at === odd ? ["b", "a"] : ["a", "b"] } },
        ]),
      );
    const [pin] = sentences(pinsFrom({ failing: table(24), passing: table(-1), budgetMillis }));
    assert.equal(pin, "the map at a.go:1 (25th pass) yields `b` before `a`");
  });

  it("names no address", () => {
    assert.deepEqual(
      candidates(yielding(["0x1", "0x2"], false)).map(({ settings }) => settings.first),
      [undefined, undefined],
    );
  });

  it("has no stall to stretch, and outranks timing as a cause", () => {
    const [choice] = candidates(yielding(["a", "b"]));
    assert.equal(stretched(choice!, 1000), undefined);
    assert.equal(causeOf([delayAt(choice!, 1), choice!]), "map-order");
  });
});

describe("a random number", () => {
  const site = siteAt(1, "random", { expression: "draw" });
  const drawing = (form: string, count: number, ...values: number[]) =>
    traceOf(...values.map((value): any => [1, site, { taken: { form, count, value, seed: 0, seeding: 0 } }]));

  const ends: [string, number, string[]][] = [
    ["number", 6, ["0: once in 6 runs", "5: once in 6 runs"]],
    [
      "fraction",
      2 ** 53,
      ["less than 9.53674e-7: once in 1,048,576 runs", "at least 0.999999: once in 1,048,576 runs"],
    ],
    ["bytes", 256, ["bytes that begin 0x00: once in 256 runs", "bytes that begin 0xff: once in 256 runs"]],
    ["order", 6, ["the order unchanged: once in 6 runs", "the reverse order: once in 6 runs"]],
  ];
  for (const [form, count, values] of ends) {
    it(`is forced to the ends of a range of the form ${form}`, () => {
      assert.deepEqual(
        sentences(candidates(drawing(form, count, 3))),
        values.map((value) => `draw at a.go:1 gives ${value}`),
      );
    });
  }

  it("is not repeated where that is rarer than one in a million", () => {
    const repeats = (count: number) =>
      candidates(drawing("number", count, 1, 2)).filter(({ kind }) => kind === "repeat");
    assert.deepEqual([repeats(2 ** 20).length, repeats(2 ** 21).length], [1, 0]);
  });

  it("is pinned only as far as the odds allow, the extremes first", () => {
    const pins = pinsFrom({ failing: drawing("number", 1000, 500, 999, 3), budgetMillis });
    assert.deepEqual(
      pins.map(({ settings }) => settings.value),
      [999, 3],
    );
  });

  it("is a repeat where the forced value met an equal one", () => {
    const failing = drawing("number", 10, 7, 7);
    const [variant] = variantsOf(pinsFrom({ failing, budgetMillis })[0]!, { failing, budgetMillis });
    assert.deepEqual(sentences([variant!]), ["draw at a.go:1 gives the same twice: once in 10 runs"]);
  });
});

describe("the clock", () => {
  const [first, second, between] = [siteAt(1, "clock"), siteAt(3, "clock"), siteAt(2, "before")];
  const turned = traceOf(
    [1, first, { micros: 0, taken: { epochMicros: 5_990_000 } }],
    [1, between, { micros: 50_000, stalledMicros: 50_000 }],
    [1, second, { micros: 50_300, taken: { epochMicros: 6_040_300 } }],
  );

  it("replaces a delay during which a second turned", () => {
    const [variant] = variantsOf(delayAt({ site: between, pass: 1 }, 50_000), { failing: turned, budgetMillis });
    assert.deepEqual(
      [sentences([variant!]), variant!.settings],
      [["the second turns between a.go:1 and :3"], { leadMicros: 300 }],
    );
  });

  it("is not forced without a budget", () => {
    assert.deepEqual(candidatesFrom({ traces: [turned], budgetMillis: 0 }), []);
  });
});

describe("a polling loop", () => {
  const [read, pause] = [siteAt(1, "before"), siteAt(2, "before", { operation: "sleep" })];
  const [write, written] = [siteAt(8, "before"), siteAt(9, "after")];
  const round: any[] = [
    [1, read],
    [1, read],
    [1, read],
    [1, pause],
  ];

  it("is split before each read but a round's first, by what changes meanwhile", () => {
    const found = candidates(traceOf(...round, ...round, [2, write], [2, written], ...round)).filter(
      ({ settings }) => !settings.open,
    );
    assert.deepEqual(
      found.map(({ settings }) => settings),
      [
        { period: 3, phase: 2 },
        { period: 3, phase: 0 },
      ],
    );
    assert.equal(
      sentences(found)[0],
      "a.go:8 and a.go:9 run in the middle of a round of polling that is late before a.go:1",
    );
  });

  it("is left alone where nothing changes", () => {
    assert.deepEqual(candidates(traceOf([2, write], [2, written], ...round, ...round, ...round)), []);
  });
});
