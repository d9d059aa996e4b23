// Logs that the real tools printed; test/fixtures/reading/regenerate.sh prints them again.
import assert from "node:assert/strict";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { headlineOf } from "../../../../src/core/failures/messages/headline";
import { analyse } from "../../../../src/core/failures/reader";
import type { Failure } from "../../../../src/core/model";
import { fixture, fixtureNames, found } from "./support";

const nested = "assertion TestNested/bad_one mixed_test.go:16";
const parentToo = ["assertion TestParentToo/child mixed_test.go:22", "assertion TestParentToo mixed_test.go:23"];
const ownPanic = "panic TestOwn/sub panics_test.go:14";
const broken = "build - broken.go:3";
const specs = [
  "assertion Pool counts [Serial] v2_test.go:19",
  "panic Pool panics v2_test.go:21",
  "timeout Pool hangs v2_test.go:22",
  "assertion Pool when empty waits v2_test.go:25",
];

/** Each test's line, headline and changes. */
const asserts: Record<string, [number, string, ...string[]]> = {
  TestShoenig: [31, "expected equality via cmp.Equal function", "Weight 4 3"],
  TestShoenigHidden: [34, "expected equality via cmp.Equal function", "weight 4 3"],
  TestShoenigError: [36, "expected nil error: error: gate shut"],
  TestQuicktest: [38, "values are not equal; the load; got int(3); want int(4)", " 4 3"],
  TestQuicktestDeep: [
    41,
    'values are not deep equal; got asserts.Crate{Label:"plums", Weight:3}; want asserts.Crate{Label:"plums", Weight:4}',
    "Weight 4 3",
  ],
  TestQuicktestError: [44, 'got non-nil value; got e"gate shut"'],
  TestGomega: [46, "Expected 3 to equal 4", " 4 3"],
  TestGomegaError: [49, "Unexpected error: gate shut"],
  TestGomock: [
    55,
    "Unexpected call to Scale.Weigh: the expected call doesn't match the argument at index 0. Got: 3 (int) Want: is equal to 4 (int)",
    " 4 3",
  ],
  TestHelper: [58, "Not equal: expected 4, actual 3 (the load)", " 4 3"],
};

// The first pattern that matches a log's name gives its failures.
const truth: [RegExp, string[]][] = [
  [/quoting/, []],
  [/testscript/, ["assertion TestScripts/load load.txtar:3", "assertion TestScripts/gate gate.txt:5"]],
  [
    /convey/,
    [
      "assertion TestBefore convey_test.go:14",
      "assertion TestWeighs convey_test.go:19",
      "panic TestTips convey_test.go:27",
    ],
  ],
  [/asserts/, Object.entries(asserts).map(([test, [line]]) => `assertion ${test} asserts_test.go:${line}`)],
  [/mock-panics/, ["panic TestMockPanics asserts_test.go:65"]],
  [/cmp-panics/, ["panic TestCmpPanics asserts_test.go:68"]],
  [
    /terraform/,
    [
      "TestAccCheck acceptance_test.go:23",
      "TestAccApply acceptance_test.go:27",
      "TestAccImport acceptance_test.go:31",
    ].map((place) => `assertion ${place}`),
  ],
  [
    /\/mixed-/,
    [nested, ...parentToo, "assertion TestParallel/a mixed_test.go:34", "assertion TestGlued -", "assertion Example -"],
  ],
  // What old releases leave out: a subtest's name, the running tests, vet, and the place of an import.
  [/go1.(8|13)\/panic-plain/, ["panic TestOwn panics_test.go:14"]],
  [/go1.(8|13|19)\/timeout-plain/, ["timeout TestHangs panics_test.go:35"]],
  [/go1.8\/build/, [broken, broken]],
  [/go1.8\/wrong-t/, ["panic TestWrongT faults_test.go:40"]],
  [/go1.13\/setup/, ["build - -"]],
  [/\/panic-/, [ownPanic]],
  [/timeout/, ["timeout TestHangs/stuck panics_test.go:35"]],
  [/race/, ["race TestCounter/shared races_test.go:15"]],
  [/bystander/, ["race TestCulprit races_test.go:33", "assertion TestCulprit races_test.go:33"]],
  [/outside/, ["race - outside_test.go:15"]],
  [/build/, [broken, broken, "build - vetted_test.go:5"]],
  [/setup/, ["build - lacking_test.go:3"]],
  [/background/, ["panic TestBackground panics_test.go:19"]],
  [/deadlock/, ["panic TestDeadlock panics_test.go:24"]],
  [/exit/, ["panic TestExits -"]],
  [/killed/, ["panic TestKilled -"]],
  [/benchmark/, ["assertion BenchmarkFails panics_test.go:47"]],
  [/outlived/, ["panic TestOutlives faults_test.go:15"]],
  [/wrong-t/, ["assertion TestWrongT faults_test.go:40", "assertion TestWrongT/child -"]],
  [/overflow/, ["panic TestOverflow faults_test.go:21"]],
  [/repanic/, ["assertion TestNestedPanic faults_test.go:29", "panic TestNestedPanic faults_test.go:30"]],
  [/aborted/, ["panic TestAborted faults_test.go:35"]],
  [/count/, Array(2).fill("assertion TestEveryOther faults_test.go:47")],
  [/attributes/, ["assertion TestAttributes recent_test.go:14"]],
  [/bubble/, ["panic TestBubble recent_test.go:18"]],
  [/fuzz-error/, ["assertion FuzzLength recent_test.go:24"]],
  [/fuzz-crash/, ["panic FuzzIndex recent_test.go:30"]],
  [/ginkgo2-(junit|teamcity)/, specs],
  [/ginkgo2-v/, [...specs, "assertion Pool flakes v2_test.go:23"]],
  // Without -v, a spec that passed in the end shows nothing of its failed attempt.
  [/ginkgo2/, [...specs, "assertion Pool flakes -"]],
  [
    /ginkgo1/,
    [
      "assertion Pool counts [slow] v1_test.go:13",
      "panic Pool panics v1_test.go:14",
      "assertion Pool when empty waits v1_test.go:16",
    ],
  ],
  [/gocheck/, ["assertion PoolSuite.TestCounts check_test.go:16", "panic PoolSuite.TestPanics check_test.go:19"]],
  [
    /libraries/,
    [
      "assertion TestSuite/TestCounts libs_test.go:19",
      "panic TestSuite/TestPanics libs_test.go:20",
      "assertion TestLoggers libs_test.go:33",
      "leak TestLeaks libs_test.go:38",
    ],
  ],
  [/gotestsum-rerun/, [nested, nested]],
  // The report leaves the compiler's words out.
  [/gotestsum-junit/, [nested, ...parentToo, ownPanic, "build - -"]],
  [/gotestsum/, [nested, ...parentToo, ownPanic, broken]],
  [/ansible/, ["task Each item -"]],
];

const failuresOf = (name: string) => analyse(fixture(name)).failures;

describe("a log that a real tool printed", () => {
  // Its words mislead on purpose; sourceFacts.test.ts reads it beside its source.
  for (const name of fixtureNames.filter((each) => !each.endsWith("/facts"))) {
    it(name, () =>
      assert.deepEqual(found(fixture(name)).sort(), truth.find(([logs]) => logs.test(name))![1].toSorted()),
    );
  }

  const gist = (failure: Failure) => [
    headlineOf(failure.message),
    ...diffsOf(failure).flatMap(({ changes }) => changes.map(({ path, a, b }) => `${path} ${a} ${b}`)),
  ];
  const gists: [string, string[][]][] = [
    ["libraries/asserts", Object.values(asserts).map(([, ...rest]) => rest)],
    ["libraries/mock-panics", [["Unexpected call to the mock's Weigh: argument 0: (int=3) != (int=4)", "0 4 3"]]],
    [
      "libraries/testscript",
      [["stdout and want differ", "line 1 4 crates 3 crates"], ["unexpected command failure: exec false"]],
    ],
    [
      "libraries/convey",
      [
        ["got 1, want 2", " 2 1"],
        ["Expected 4, actual 3", " 4 3", "Label pears plums"],
        ["runtime error: index out of range [0] with length 0"],
      ],
    ],
  ];
  for (const [name, expected] of gists) {
    it(`gives the headlines and changes of ${name}`, () =>
      assert.deepEqual(failuresOf(name).map(gist).sort(), expected.toSorted()));
  }

  it("reads GoConvey's panic after a word processor has made its hyphen a dash", () => {
    const log = "Errors:\n\n  * /src/a_test.go\n  Line 27: – boom\n\n--- FAIL: TestA (0.00s)\n";
    assert.equal(analyse(log).failures[0].location?.line, 27);
  });

  it("gives the provider's error as a Terraform step's headline", () =>
    assert.equal(headlineOf(failuresOf("terraform/acceptance")[1].message), "Step 1/1: Unsupported argument"));

  it("names a helper's caller from testify's trace", () =>
    assert.deepEqual(
      failuresOf("libraries/asserts")
        .at(-1)!
        .callers!.map(({ line }) => line),
      [60],
    ));

  it("takes no package from a Ginkgo suite's description", () =>
    assert.deepEqual(
      new Set(failuresOf("tools/ginkgo2-junit").map((failure) => failure.package)),
      new Set([undefined]),
    ));

  it("keeps every message, and marks the failing one", () => {
    const [failure] = failuresOf("go1.26/mixed-v");
    assert.deepEqual(
      failure.messages.map(({ role }) => role),
      ["context", "failure", "context"],
    );
    assert.equal(failure.message, "Size() = 2, want 3\n--- FAIL: TestQuoted (0.00s)\npanic: quoted");
    assert.equal(failure.package, "example.com/core/mixed");
  });

  it("keeps the shuffle seed as text", () =>
    assert.equal(failuresOf("go1.26/mixed-flags")[0].shuffleSeed, "1798174389123456789"));

  it("gives a race's two accesses and where the goroutine began", () => {
    const accesses = failuresOf("go1.26/race-plain")[0].accesses!;
    assert.deepEqual(
      accesses.map(({ op, frame }) => `${op} ${frame!.line}`),
      ["read 15", "write 13"],
    );
    assert.equal(accesses[1].origin!.line, 13);
  });

  it("folds equal goroutines, the test's own first", () => {
    const [failure] = failuresOf("go1.26/timeout-plain");
    assert.equal(failure.goroutines![0].stack.at(-2)!.line, 35);
    assert.equal(failure.goroutines!.find(({ state }) => state === "select (no cases)")!.count, 5);
    assert.equal(failure.endedRun, true);
  });

  it("lists what each logger warned of", () => {
    const { before } = failuresOf("tools/libraries").find(({ test }) => test === "TestLoggers")!;
    assert.deepEqual(
      before.map(({ text }) => /from ([\w' ]+)/.exec(text)![1]),
      ["klog", "zap as JSON", "zap's console", "slog", "slog as text", "slog as JSON", "logrus", "zaptest"],
    );
    assert.equal(before[0].cause, "conflict");
  });

  it("takes testify's rows apart", () =>
    assert.match(failuresOf("tools/libraries")[0].message, /^Not equal: \nexpected: .*\nMessages: after a restart$/s));

  it("names a spec's host, and the conflict in its output", () => {
    const failure = failuresOf("tools/ginkgo2").find(({ test }) => test!.includes("counts"))!;
    assert.deepEqual([failure.hostTest, failure.before[0].cause], ["TestSpecs", "conflict"]);
  });

  for (const name of ["ansible/json", "ansible/indented", "ansible/yaml"]) {
    it(`gives hosts, items and stderr of ${name}`, () => {
      // Only the recap says that a task was rescued.
      const [, retried, looped] = analyse(fixture(name).split("PLAY RECAP")[0]).failures;
      assert.equal(failuresOf(name)[0].before.at(-1)!.text, "Rescued: Retried: the object has been modified");
      assert.equal(retried.cause!.id, "conflict");
      assert.equal(retried.taskResults![0].stderr, "the object has been modified");
      assert.match(retried.taskResults![0].command!, /^echo the object/);
      assert.deepEqual(looped.taskResults!.map(({ host, item }) => `${host} ${item}`).sort(), [
        "one a",
        "one b",
        "two a",
        "two b",
      ]);
    });
  }
});
