import assert from "node:assert/strict";
import { describeChange, describePath } from "../../../../src/core/diff/describe";
import { compareDumps } from "../../../../src/core/diff/diffsOf";
import { dumpIn } from "../../../../src/core/values/dumpIn";
import { described } from "./check";

const compare = (a: string, b: string) =>
  compareDumps({ label: "before", text: a, logLine: 1 }, { label: "after", text: b, logLine: 2 });

function checkPairs(rows: [behaviour: string, a: string, b: string, ...changes: string[]][]): void {
  for (const [behaviour, a, b, ...changes] of rows)
    it(behaviour, () => assert.deepEqual(described([compare(a, b)]), changes));
}

describe("two dumps", () => {
  checkPairs([
    ["have maps aligned by key", "map[b:2 a:1]", "map[a:1 b:3]", "b: 2 → 3"],
    ["show one insertion as one change", "[a b c]", "[x a b c]", "[0]: (absent) → x"],
    ["keep changed elements in place", "[0 1 0 0]", "[0 0 0 2]", "[1]: 1 → 0", "[3]: 0 → 2"],
    [
      "pair elements by name",
      "[{Name:a N:1} {Name:b N:2}]",
      "[{Name:b N:1}]",
      "[0]: {Name: a, N: 1} → (absent)",
      "[1].N: 2 → 1",
    ],
    [
      "pair elements by the name in their metadata",
      '[{"metadata":{"name":"a"},"n":1},{"metadata":{"name":"b"},"n":2}]',
      '[{"metadata":{"name":"b"},"n":1}]',
      '[0]: {metadata: {name: "a"}, n: 1} → (absent)',
      "[1].n: 2 → 1",
    ],
    [
      "pair elements without a name by likeness",
      "[{A:1 B:2} {A:3 B:4}]",
      "[{A:3 B:5}]",
      "[0]: {A: 1, B: 2} → (absent)",
      "[1].B: 4 → 5",
    ],
    ["show a renamed element as that", "[{Name:a N:1 M:2}]", "[{Name:b N:1 M:2}]", "[0].Name: a → b"],
    [
      "show another element as one change",
      "[{Name:a N:1 M:2}]",
      "[{Name:b N:3 M:2}]",
      "[0]: {Name: a, N: 1, M: 2} → {Name: b, N: 3, M: 2}",
    ],
    ["name a new order", "[1 2 3]", "[3 1 2]", "[1, 2, 3] → [3, 1, 2] (same elements in another order)"],
    ["name a new order of lines", "a\nb", "b\na", '"a\\nb" → "b\\na" (same elements in another order)'],
    ["name nil against empty", "map[string]int(nil)", "map[string]int{}", "nil → {} (nil against empty)"],
    ["name a typed nil", "(*pool.Pool)(nil)", "<nil>", "nil (*pool.Pool) → nil (nil)"],
    ["name a number against a string", '{"n":1}', '{"n":"1"}', "n: 1 (unquoted) → 1 (string)"],
    ["name another struct type", "a.Pool{N:1}", "b.Pool{N:1}", "{N: 1} (a.Pool) → {N: 1} (b.Pool)"],
    [
      "name an invisible character",
      '"a\\u200bb"',
      '"ab"',
      '"a\\u200bb" → "ab" (only white space or invisible characters differ)',
    ],
    [
      "name a monotonic reading",
      "2024-03-01 12:00:00 +0000 UTC m=+0.25",
      "2024-03-01 12:00:00 +0000 UTC",
      "2024-03-01 12:00:00 +0000 UTC m=+0.25 → 2024-03-01 12:00:00 +0000 UTC (only the monotonic clock reading differs)",
    ],
    [
      "name a zone in a time's fields",
      "time.Time{wall:0x0, ext:5, loc:(*time.Location)(nil)}",
      "time.Time{wall:0x0, ext:5, loc:(*time.Location)(0x5a3c40)}",
      "loc: nil → 0x5a3c40 (one instant in two zones)",
    ],
    ["tell bytes apart that are no UTF-8", '"\\xff"', '"\\xfe"', "\\xff → \\xfe"],
    [
      "keep the digits of a large number",
      '{"n":9007199254740993}',
      '{"n":9007199254740992}',
      "n: 9007199254740993 → 9007199254740992",
    ],
    ["write a large float in decimal", "[]float64{1e+06}", "[]float64{2.5e+06}", "[0]: 1000000 → 2500000"],
    ["read JSON inside a string", 'a.B{Spec:"{\\"n\\":1}"}', 'a.B{Spec:"{\\"n\\":2}"}', "Spec.n: 1 → 2"],
    [
      "still differ where only JSON's spacing does",
      '"{\\"n\\": 1}"',
      '"{\\"n\\":1}"',
      '"{\\"n\\": 1}" → "{\\"n\\":1}" (only white space or invisible characters differ)',
    ],
    ["take brackets in a bare string for text", "{Note:a] {b} c N:1}", "{Note:a] {b} c N:2}", "N: 1 → 2"],
    ["count empty strings as positions", "{a  1 [x y]}", "{a  2 [y]}", "[2]: 1 → 2", "[3][0]: x → (absent)"],
    ["compare nothing past a cut", '{"a":1,"b":[1,2,3],"c":4}', '{"a":2,"b":[1,2', "a: 1 → 2"],
    ["compare nothing past a cut in %+v", "{A:1 B:[1 2 3] C:4}", "{A:2 B:[1 2 ...", "A: 1 → 2"],
    ["compare nothing past a cut in %v", "{1 {2 3 4} 5}", "{9 {2 3...", "[0]: 1 → 9"],
    ["take a cut string for no later element", '["", " ", ""]', '["", "'],
    ["compare nothing past a cut in a string", '{"a":"hello world"}', '{"a":"hello w'],
  ]);

  it("are aligned by words where they are no value", () => {
    const line = (state: string, tries: number) =>
      `sync of pool blue in zone north ended in state ${state} with the nodes {a, b] after ${tries} tries, and was queued again`;
    const diff = compare(line("not ready", 2), line("ready", 3));
    assert.deepEqual(
      diff.changes.map(({ a, b }) => [a, b]),
      [
        ["not", null],
        ["2", "3"],
      ],
    );
    assert.match(diff.notes.join(), /compared as words/);
  });

  it("have addresses as noise, and stamps as volatile", () => {
    const dump = (n: number) => `{Next:0xc00001000${n} ResourceVersion:${n} Seen:2024-03-01T12:00:0${n}Z Size:${n}}`;
    const flags = compare(dump(1), dump(2)).changes.map(({ path, noise, volatile }) => [path[0], noise, volatile]);
    assert.deepEqual(flags, [
      ["Next", true, undefined],
      ["ResourceVersion", undefined, true],
      ["Seen", undefined, true],
      ["Size", undefined, undefined],
    ]);
  });

  it("say so where only addresses differ", () => {
    assert.match(compare("[0xc000010000 1]", "[0xc000010008 1]").notes.join(), /Only addresses differ/);
  });

  it("give a shifted element its index on each side", () => {
    assert.deepEqual(
      compare("[a b]", "[x a b]").root.children.map(({ key, keyB }) => [key, keyB]),
      [
        ["0", undefined],
        ["0", "1"],
        ["1", "2"],
      ],
    );
  });

  it("stay aligned past more edits than the exact algorithm is given", () => {
    const items = Array.from({ length: 3000 }, (_, n) => ({ name: `n${n}` }));
    const diff = compare(JSON.stringify(items), JSON.stringify(items.toReversed().slice(1)));
    assert.deepEqual(
      diff.changes.map(({ path, subtlety }) => [path, subtlety]),
      [
        [[], "order"],
        [["2999"], undefined],
      ],
    );
  });
});

describe("a change in words", () => {
  it("quotes the keys that are no names", () => {
    assert.equal(
      describePath(["Spec", "0", "example.com/role", "Body", "line 3"]),
      'Spec[0]["example.com/role"].Body, line 3',
    );
  });

  it("holds no control characters", () => {
    assert.equal(
      describeChange({ path: ["\x1b[2J"], a: "\x9b1m", b: "\u202e" }),
      '["\\u001b[2J"]: "\\u009b1m" → "\\u202e"',
    );
  });

  it("shows where two long values part", () => {
    const long = (middle: string) => "x".repeat(500) + middle + "y".repeat(500);
    assert.match(describeChange({ path: [], a: long("A"), b: long("B") }), /^…x{30}Ay+… → …x{30}By+…$/);
  });
});

describe("the dump in a log line", () => {
  const rows = [
    ["[sync] Handling pool: {{ } {blue  default 149 map[app:web]}} again", "{{ } {blue  default 149 map[app:web]}}"],
    ['saving &pool.Pool{Name:"blue", Size:3, Paused:false}', '&pool.Pool{Name:"blue", Size:3, Paused:false}'],
    ["labels=map[app:web tier:front zone:north]", "map[app:web tier:front zone:north]"],
    ["have (*pool.Pool){Name:(string)blue Size:(int)3}", "(*pool.Pool){Name:(string)blue Size:(int)3}"],
    ['"Synced" pool="&{Name:blue Size:3 Note:\\"a\\"}" n=1', '&{Name:blue Size:3 Note:"a"}'],
    ["[controller-manager/pool-sync-worker] started", undefined],
    ["waiting for the caches of [pods] to be synced", undefined],
    ["[this is a tag before the message, only] started", undefined],
  ] as const;
  for (const [line, dump] of rows) it(line, () => assert.equal(dumpIn(line), dump));
});
