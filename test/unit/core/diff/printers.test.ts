// Shapes that the current libraries in test/cli/values cannot print: older releases, and pasted or damaged logs.
import assert from "node:assert/strict";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import type { DiffNode } from "../../../../src/core/diff/model";
import { checkRows, described, diffsIn, failureSaying } from "./check";

const lines = (...parts: string[]) => parts.join("\n");
const cmpBody = lines("  pool.Pool{", "- \tSize: 1,", "+ \tSize: 2,", "  }");

describe("a legend", () => {
  const keeps = [
    "(-want +got)",
    "-want, +got",
    "(-expected, +actual)",
    "(+got -want)",
    "(- want, + got)",
    "(-want/+got)",
    "want(-) got(+)",
    "(-old +new)",
    "diff(want, got)",
    "got the wrong pool",
  ];
  const swaps = [
    "(-got +want)",
    "(-actual +expected)",
    "(+want -got)",
    "-: got, +: want",
    "(-have +want)",
    "got(-), want(+)",
    "(-got, +wantPool)",
    "diff (got vs want)",
    "(-got +exp)",
    "(-parsed +want)",
    "(got-, want+)",
    "'-' is actual, '+' is expected",
  ];
  checkRows(keeps.map((legend) => [`Sync(a-b, c+d) ${legend}:\n${cmpBody}`, "Size: 1 → 2"]));
  checkRows(swaps.map((legend) => [`Sync(a-b, c+d) ${legend}:\n${cmpBody}`, "Size: 2 → 1"]));
  checkRows([
    [`-got\n+want\n${cmpBody}`, "Size: 2 → 1"],
    [`mismatch\n-got +want\n${cmpBody}`, "Size: 2 → 1"],
    [`Should be empty\nMessages: (-got +want):\n${cmpBody}`, "Size: 2 → 1"],
    [`first (-got +want):\n${cmpBody}\nsecond (-want +got):\n${cmpBody}`, "Size: 2 → 1", "Size: 1 → 2"],
    [`pools differ:\n${cmpBody}\n(-got +want)`, "Size: 2 → 1"],
  ]);

  it("gives the labels, want first", () => {
    assert.deepEqual(diffsIn(`(-actual +expected):\n${cmpBody}`)[0]?.labels, { a: "expected", b: "actual" });
  });

  it("is not made up", () => {
    assert.equal(diffsIn(`pools differ:\n${cmpBody}`)[0]?.labels, undefined);
    assert.equal(diffsIn(`assertion failed: \n--- ←\n+++ →\n${cmpBody}`)[0]?.labels, undefined);
  });
});

describe("go-cmp", () => {
  checkRows([
    [cmpBody, "Size: 1 → 2"],
    [lines("  pool.Pair{", "  \tA: 1,", "  \tB: 2,", "- \tC: 3,", "+ \tC: 4,", "  }"), "C: 3 → 4"],
    [lines("  pool.Pool{", "  \tHook: a (b] c,", "- \tSize: 1,", "+ \tSize: 2,", "  }"), "Size: 1 → 2"],
    [lines("(-want +got):", "  []pool.Pool(", "- \tnil,", '+ \t{{Name: "a"}},', "  )"), 'nil → [{Name: "a"}]'],
    [lines("(-want +got):", "  pool.Pool{", "- \tSize: 1,", "+ \tSize: 2,", "  \tName: "), "Size: 1 → 2"],
    [
      lines("(-want +got):", "  pool.Pool{", "  \t...", "- \tSize: 1,", "+ \tSize: 2,", "  \t[...]", "  }"),
      "Size: 1 → 2",
    ],
    [lines("(-want +got):", '  \t\tName: "a",', "- \t\tSize: 1,", "+ \t\tSize: 2,", "  \t},", "  }"), "…Size: 1 → 2"],
    [
      lines("(-want +got):", "  \tSpec: pool.Spec{", "- \t\tSize: 1,", "+ \t\tSize: 2,", "  \t},", "  }"),
      "…Spec.Size: 1 → 2",
    ],
    [
      lines("(-want +got):", "  []int{", "  \t... // 2 ignored and 3 identical elements", "  \t-4,", "- \t-5,", "  }"),
      "[6]: -5 → (absent)",
    ],
    [lines("(-want +got):", "[]int{", "-4,", "- -5,", "}"), "[1]: -5 → (absent)"],
    [
      lines(
        "(-want +got):",
        "  (*pool.Pool)(Inverse(protocmp.Transform, protocmp.Message{",
        '  \t"@type": s"pool.Pool",',
        '- \t"size":  int32(1),',
        '+ \t"size":  int32(2),',
        "  }))",
      ),
      "size: 1 → 2",
    ],
    [
      lines(
        "(-want +got):",
        "  v1.ResourceList{",
        '- \ts"cpu": {i: resource.int64Amount{value: 1}, Format: "DecimalSI"},',
        '+ \ts"cpu": {i: resource.int64Amount{value: 2}, Format: "DecimalSI"},',
        "  }",
      ),
      "cpu.i.value: 1 → 2",
    ],
    [
      lines("(-want +got):", "  pool.Pool{", "- \tOnDone: ⟪0x0104a2c0⟫,", "+ \tOnDone: nil,", "  }"),
      "OnDone: ⟪0x0104a2c0⟫ → nil",
    ],
    [lines("(-want +got):", "  interface{}(", '- \te"full",', "+ \tnil,", "  )"), "full → nil"],
    [lines("(-want +got):", "  struct{ Size int }{", "- \tSize: 1,", "+ \tSize: 2,", "  }"), "Size: 1 → 2"],
    [lines("(-want +got):", "  map[string]func(int) error{", '- \t"a": nil,', "  }"), "a: nil → (absent)"],
    [
      lines(
        "diff: (-got +want)",
        "{*pool.Pool}.Tags[1->?]:",
        '\t-: "b"',
        "\t+: <non-existent>",
        "{*pool.Pool}.Size:",
        "\t-: 1",
        "\t+: 2",
      ),
      "Tags[1]: (absent) → b",
      "Size: 2 → 1",
    ],
  ]);

  it("keeps the context, and marks what was left out", () => {
    const [diff] = diffsIn(
      lines("  pool.Pool{", "  \t... // 3 identical fields", '  \tName: "a",', "- \tSize: 1,", "+ \tSize: 2,", "  }"),
    );
    const row = ({ key, a, b }: DiffNode) => [key, a?.kind, a?.text, b?.text];
    assert.deepEqual(diff?.root.children.map(row), [
      ["", "elided", "3 identical fields", "3 identical fields"],
      ["Name", "string", "a", "a"],
      ["Size", "scalar", "1", "2"],
    ]);
    assert.equal(diff?.raw.b, lines("pool.Pool{", "\t... // 3 identical fields", '\tName: "a",', "\tSize: 2,", "}"));
  });
});

describe("a diff of lines", () => {
  checkRows([
    [
      lines("--- got", "+++ want", "@@ -3,3 +3,3 @@", " one", "-two", "+three", " four", "see the docs"),
      "line 4: three → two",
    ],
    [
      lines(
        "--- a/x.golden\t2024-03-01",
        "+++ b/x\t2024-03-02",
        "@@ -1,2 +1,3 @@",
        " one",
        "+new",
        " two",
        "\\ No newline at end of file",
      ),
      "line 2: (absent) → new",
    ],
    [
      lines(
        "(-got +want):",
        "@@ -7,4 +7,4 @@",
        "     app: web",
        " spec:",
        "-  size: 3",
        "+  size: 4",
        "   paused: false",
      ),
      "spec.size: 4 → 3",
    ],
    [
      lines("@@ -7,3 +7,3 @@", "   - name: web", "-    image: web:1", "+    image: web:2", "   dns: cluster"),
      "…image: web:1 → web:2",
    ],
    [
      lines("@@ -7,6 +7,5 @@", '   "ports": [', "    80,", "-   443,", "    8080", "   ],", '   "size": 3'),
      "…ports[1]: 443 → (absent)",
    ],
    [lines("@@ -7,3 +7,3 @@", "    80,", "-   443,", "+   444,", "    8080"), "…: 443 → 444"],
    [lines("output differs (-want +got):", " one", "-two", "+three"), "line 2: two → three"],
    [lines("(-want +got):", "- blue", "+ green"), "blue → green"],
    [lines("(-want +got):", " {", '   "a": 1,', '-  "b": 2', '+  "b": 3', " }"), "b: 2 → 3"],
  ]);
});

describe("testify", () => {
  describe("in a paste", () => {
    const unequal = (expected: string, actual: string) => `Not equal:\nexpected: ${expected}\nactual : ${actual}`;
    checkRows([
      [unequal("3", "2\n\nIt passes on my laptop."), "3 → 2"],
      [unequal("3", "2\n\nDiff:"), "3 → 2"],
      [unequal('a.B{Name:"blue", Si\nze:3}', 'a.B{Name:"blue", Si\nze:2}\n'), "Size: 3 → 2"],
      [unequal("a.B{C:1, [...] Size:3}", "a.B{C:1, <snip> Size:2}"), "Size: 3 → 2"],
      [
        lines(
          unequal("a.B{C:(*a.C)(0xc000010000), D:1}", "a.B{C:(*a.C)(0xc000010008), D:2}"),
          ...["", "Diff:", "@@ -3,5 +3,5 @@", 'Name: (string) (len=1) "a",', "- Size: (int) 3", "+ Size: (int) 2"],
          ...["}),", "- D: (int) 1", "+ D: (int) 2", "}"],
        ),
        "D: 1 → 2",
        "…Size: 3 → 2",
      ],
      [
        lines("elements differ", "", "extra elements in list B:", "([]interface {}) (len=1) {", " (int) 7", "}"),
        "…: (absent) → 7",
      ],
    ]);
  });

  checkRows([
    ["Not equal: 3 (expected)\n        != 2 (actual)", "3 → 2"],
    ["Not equal: \nexpected: 3\nreceived: 2", "3 → 2"],
    ['Not equal:\nexpected: "a"\nactual: "b"\nMessages: want 1, got 2', "a → b"],
    [
      lines(
        "Not equal: ",
        "expected: pool.Pool{Si...",
        "actual  : pool.Pool{Si...",
        "",
        "Diff:",
        "--- Expected",
        "+++ Actual",
        "@@ -2,3 +2,3 @@",
        '  Name: (string) (len=1) "a",',
        "- Size: (int) 1",
        "+ Size: (int) 2",
        " }",
      ),
      "Size: 1 → 2",
    ],
    [
      lines(
        "Not equal:",
        "Diff:",
        "--- Expected",
        "+++ Actual",
        "@@ -2,3 +2,3 @@",
        "- Size: (int) 1",
        "+ Size: (int) 2",
        " }",
      ),
      "Size: 1 → 2",
    ],
  ]);

  it("reads the arguments of a mock that panicked", () => {
    const message = lines(
      "mock: Unexpected Method Call",
      "Diff: 0: PASS:  (string=a) == (string=a)",
      "\t1: FAIL:  (int=3) != (int=2)",
      "\t2: FAIL:  (Missing) != (bool=true) [recovered]",
    );
    const failure = { ...failureSaying(), kind: "panic" as const, message };
    assert.deepEqual(described(diffsOf(failure)), ["[1]: 2 → 3", "[2]: true → (absent)"]);
  });
});

describe("kr/pretty", () => {
  checkRows([
    [`[Ports[1].Size: 1 != 2 Limits["a"]: '[' != (missing)]`, "Ports[1].Size: 1 → 2", "Limits.a: 91 → (absent)"],
  ]);
});

describe("Gomega", () => {
  checkRows([
    [lines("Expected", "    <bool>: false", "to be true"), "true → false"],
    [lines("Expected", "    <int>: 2", "not to equal", "    <int>: 2")],
    [lines("Expected", '    <string>: "a"', "to equal", '    <string>: "b"'), "b → a"],
    [lines("Expected", "    <int>: 1", "to match exit code:", "    <int>: 0"), "0 → 1"],
    [lines("Expected", "    <[]pool.ID>: [a b]", "to equal", "    <[]pool.ID>: [a c]"), "[1]: c → b"],
    [lines("Expected", "    <[]int | len:1, cap:1>: [2]", "to have length 3"), "3 → 1"],
    [
      lines(
        "Timed out after 1.001s.",
        "Expected",
        "    <v1.PodPhase>: Pending",
        "to equal",
        "    <v1.PodPhase>: Running",
      ),
      "Running → Pending",
    ],
    [lines("[FAILED] Expected", "      <string>: ", "  to equal", "      <string>: no route"), 'no route → ""'],
    [lines("Expected <int>: 2 to equal <int>: 3"), "3 → 2"],
    [
      lines(
        "Expected",
        '    <*errors.errorString | 0xc000010000>: {s: "a"}',
        "    a",
        "to equal",
        '    <*errors.errorString | 0xc000010008>: {s: "b"}',
        "    b",
      ),
      "s: b → a",
    ],
    [
      lines("Expected", "    <time.Duration>: 1000", "to equal", "    <time.Duration>: 2000", "", "retrying later"),
      "2000 → 1000",
    ],
    [lines("Expected", "<int>: 2", "to equal", "<int>: 3", "", "/src/pool_test.go:12"), "3 → 2"],
    [lines("Expected", "    <string>: 007", "to equal", "    <string>: 0x7"), "0x7 → 007"],
  ]);
});

describe("Kubernetes' StringDiff", () => {
  checkRows([
    [lines('wrong pool {a b}: {"size":1', "", 'A: 0,"a":1}', "", 'B: 2,"a":1}', "", ""), "size: 10 → 12"],
    [lines("wrong pool: {Name:no ", "A: route Size:1}", "B: host Size:1}"), "Name: no route → no host"],
    [lines("wrong pool:", "", "A: {Size:1}", "", "B: <nil>"), "{Size: 1} → nil"],
    [lines("wrong name: blue", "", "A:", "", "B: -2"), "blue → blue-2"],
    [lines("wrong pool: {", ' "size": ', "", "A: 1", "}", "", "B: 2", "}"), "size: 1 → 2"],
  ]);
});

describe("a generated String method", () => {
  const pool = (size: string, labels: string, ports: string) =>
    `&Pool{ObjectMeta:{blue  0 <nil>},Spec:PoolSpec{Size:${size},Labels:map[string]string{${labels}},Ports:[]Port{${ports}},Note:a, b,},}`;
  const port = (name: string) => `Port{Name:${name},Number:80,},`;
  checkRows([
    [`got ${pool("*2", "app: web,", "")}, want ${pool("*3", "app: web,", "")}`, "Spec.Size: 3 → 2"],
    [
      `got ${pool("nil", "app: my web,", "")}, want ${pool("*3", "", "")}`,
      "Spec.Size: 3 → nil",
      "Spec.Labels.app: (absent) → my web",
    ],
    [
      `got ${pool("nil", "", port("b"))}, want ${pool("nil", "", port("a") + port("b"))}`,
      "Spec.Ports[0]: {Name: a, Number: 80} → (absent)",
    ],
  ]);
});

describe("Prometheus' metrics", () => {
  const metrics = lines(
    " # HELP jobs_total Jobs that ran.",
    " # TYPE jobs_total counter",
    "-jobs_total 1",
    "+jobs_total 2",
  );
  checkRows([
    [metrics, "line 3: jobs_total 2 → jobs_total 1"],
    [`Received unexpected error:\n${metrics}`, "line 3: jobs_total 2 → jobs_total 1"],
    [`mismatch (-want +got):\n${metrics}`, "line 3: jobs_total 1 → jobs_total 2"],
    [lines("scraped:", "# HELP jobs_total Jobs that ran.", "jobs_total 1")],
  ]);
});
