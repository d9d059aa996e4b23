import assert from "node:assert/strict";
import { headlineOf } from "../../../../src/core/failures/messages/headline";

const headlines = [
  [
    "the elements that differ",
    'elements differ\n\nextra elements in list A:\n([]interface {}) (len=1) {\n (string) (len=1) "a"\n}\n\n\nlistA:\n([]string) (len=1) {',
    'elements differ: extra elements in list A: { "a" }',
  ],
  [
    "what icmd expected of a command",
    "assertion failed: \nCommand:  pool free\nExitCode: 1\nStdout:   \nStderr:   busy\n\nFailures:\nExitCode was 1 expected 0\nExpected no error",
    "ExitCode was 1 expected 0; Expected no error: pool free",
  ],
  [
    "the last command of a script whose end was cut off",
    "# Fill the pool (0.012s)\n> pool fill\n> pool free\n[stderr]\nbusy",
    "> pool free",
  ],
  ["a plain message's first line", "two leaders in term 4\nnode 1\nnode 2", "two leaders in term 4"],
  [
    "what a first line only announces",
    "cannot start:\n\nport 80 is taken\nat start-up",
    "cannot start: port 80 is taken",
  ],
  [
    "both of gocheck's values",
    "... obtained bool = false\n... expected bool = true",
    "obtained bool = false, expected bool = true",
  ],
  [
    "why a wait ran out",
    "Timed out after 1.001s.\nThe function passed to Eventually failed at /a_test.go:3 with:\nno pool",
    "Timed out after 1.001s. no pool",
  ],
  [
    "Gomega's matcher after a list",
    "Expected\n    <[]a.B | len:1, cap:1>: [\n        {\n            N: 1,\n        },\n    ]\nto be empty",
    "Expected [ { N: 1, }, ] to be empty",
  ],
  [
    "an error's text in old Gomega",
    'Unexpected error:\n    <*errors.errorString | 0xc0>: {\n        s: "no pool",\n    }\n    no pool\noccurred',
    "Unexpected error: no pool",
  ],
  [
    "gomock's reason",
    'Unexpected call to *mocks.MockPool.Free([]) at /a.go:3 because: there are no expected calls of the method "Free" for that receiver',
    'Unexpected call to MockPool.Free: there are no expected calls of the method "Free" for that receiver',
  ],
  [
    "the method of testify's mock",
    '\nassert: mock: I don\'t know what to return because the method call was unexpected.\n\tEither do Mock.On("Free").Return(...) first, or remove the Free() call.\n\tThis method was unexpected:\n\t\tFree(int)',
    "Unexpected call to the mock's Free: no such call was set up",
  ],
  [
    "the first sample that differs among Prometheus' metrics",
    " # HELP jobs_total Jobs that ran.\n # TYPE jobs_total counter\n-jobs_total 1\n+jobs_total 2\n",
    "Metrics differ: got jobs_total 1, want jobs_total 2",
  ],
  [
    "no sides to metrics that the test compared itself",
    "wrong metrics (-expected +actual)\n # HELP jobs_total Jobs that ran.\n-jobs_total 1\n+jobs_total 2",
    "wrong metrics (-expected +actual)",
  ],
  ["what testify once called received", "Not equal: \nexpected: 1\nreceived: 2", "Not equal: expected 1, actual 2"],
  [
    "the first changed lines of a diff, not its header",
    "assertion failed: \n--- expected\n+++ actual\n@@ -1,2 +1,2 @@\n NAME AGE\n-web  1s\n+web  2s",
    "assertion failed: expected and actual differ: -web 1s +web 2s",
  ],
  [
    "both values of old testify",
    'Not equal: "a" (expected)\n    != "b" (actual)',
    'Not equal: expected "a", actual "b"',
  ],
  [
    "the end of a long error",
    `cannot run ${"--flag ".repeat(60)}: exit status 1`,
    /^cannot run --flag .*….*: exit status 1$/,
  ],
  ["the words after a helper's own place", "a_test.go:3: \n\n\texp: 5\n\n\tgot: 6", "exp: 5 got: 6"],
  [
    "the test's own words in shoenig's postscript",
    "expected condition to be true; is false\n↪ PostScript | annotation ↷\n\ta copy equals its original",
    "expected condition to be true; is false (a copy equals its original)",
  ],
] as const;

describe("a headline gives", () => {
  for (const [what, message, expected] of headlines) {
    it(what, () =>
      typeof expected === "string"
        ? assert.equal(headlineOf(message), expected)
        : assert.match(headlineOf(message), expected),
    );
  }
});
