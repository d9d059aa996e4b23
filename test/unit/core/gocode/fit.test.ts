import assert from "node:assert/strict";
import fc from "fast-check";
import type { Clue } from "../../../../src/core/gocode/clue";
import { fitLine } from "../../../../src/core/gocode/fit";
import { parseGo } from "./support";

/** `// log` is on the line that the log names, and `// now` on the line that is expected, if it is another. */
function check(source: string, clue: Omit<Clue, "line">, verdict: string) {
  const lineOf = (tag: string) => source.split("\n").findIndex((line) => line.includes(`// ${tag}`)) + 1;
  const fit = fitLine(parseGo(source), { line: lineOf("log"), ...clue });
  assert.deepEqual([fit.verdict, fit.line], [verdict, lineOf("now") || lineOf("log")]);
}

const inTest = (body: string, rest = "") => `package p\n\nfunc TestA(t *testing.T) {\n${body}\n}\n\n${rest}`;
const helper = 'func wait(t *testing.T) {\n\tt.Helper()\n\tt.Fatalf("gave up waiting for %s", what)\n}\n';

describe("a message's line", () => {
  const cases: [behaviour: string, source: string, message: string, verdict: string][] = [
    ["fits its format", inTest('t.Fatalf("pod %q is %-8.2f%% late", p, x) // log'), 'pod "a" is 1.00% late', "fits"],
    [
      "fits a call of several lines",
      inTest('t.Errorf( // log\n"got %d, " +\n"want %d", a, b)'),
      "got 1, want 2",
      "fits",
    ],
    [
      "fits a raw string, however it was indented",
      inTest("t.Errorf(`lists differ: // log\n\t%v`, d)"),
      "lists differ: // log\n [1]",
      "fits",
    ],
    ["fits a call that only passes an error on", inTest("t.Fatal(err) // log"), "connection refused", "fits"],
    ["fits a helper of another file", inTest('expectPods(t, "a") // log'), "no pods", "fits"],
    ["fits a fixture's method", inTest("f.run(key) // log"), "2 unexpected actions", "fits"],
    ["fits the caller of a helper that says it", inTest("wait(t) // log", helper), "gave up waiting for x", "fits"],
    [
      "fits a helper, though the test has the same words",
      inTest('check(t, x) // log\nt.Fatalf("unexpected error: %v", err)'),
      "unexpected error: EOF",
      "fits",
    ],
    ["fits testify's assertion", inTest("require.Equalf(t, a, b, `x`) // log"), "Not equal: \nMessages: x", "fits"],
    [
      "fits a suite's assertion",
      inTest('s.Require().Error(err, "must refuse") // log'),
      "An error is expected but got nil.\nMessages: must refuse",
      "fits",
    ],
    [
      "fits testify's assertion in words that are not known",
      inTest('s.FileExists("b") // log'),
      'unable to find file "b"',
      "fits",
    ],
    [
      "fits the end of Gomega's Eventually",
      inTest("Eventually(func() int {\nreturn n\n}).Should(Equal(2)) // log"),
      "Timed out after 1s.\nExpected\n    <int>: 1\nto equal\n    <int>: 2",
      "fits",
    ],
    [
      "fits a structured log call",
      inTest('logger.Error(err, "Failed to sync \\"set\\"", "key", k) // log'),
      '"Failed to sync \\"set\\"" err="x"',
      "fits",
    ],
    [
      "fits the brace at which a deferred check ran",
      "func TestA(t *testing.T) {\n\tdefer goleak.VerifyNone(t)\n} // log\n",
      "found unexpected goroutines",
      "fits",
    ],
    [
      "fits where a literal is only an option's",
      inTest('t.Error(cmp.Diff(a, b, ignore("Name"))) // log'),
      "  T{\n- A: 1",
      "fits",
    ],

    [
      "has moved, from a line with no call",
      inTest('x := 1 // log\nt.Fatalf("not attached: %v", v) // now'),
      "not attached: a",
      "moved",
    ],
    [
      "has moved, from another message's call",
      inTest('t.Fatalf("not detached: %v", v) // log\nt.Fatalf("not attached: %v", v) // now'),
      "not attached: a",
      "moved",
    ],
    [
      "has moved, from some other call",
      inTest('x := newThing() // log\nt.Fatalf("not attached: %v", v) // now'),
      "not attached: a",
      "moved",
    ],
    [
      "has moved, to a helper's caller and not into the helper",
      inTest("x := 1 // log\nwait(t) // now", helper),
      "gave up waiting for x",
      "moved",
    ],
    [
      "has moved, from another test with the same words",
      inTest('t.Fatal("not attached") // now', 'func TestB(t *testing.T) {\n\tt.Fatal("not attached") // log\n}\n'),
      "not attached",
      "moved",
    ],
    [
      "has moved, to the one assertion of its kind",
      inTest("assert.NoError(t, err) // log\nassert.True(t, ok) // now"),
      "Should be true",
      "moved",
    ],
    [
      "has moved, from a helper that says other things",
      inTest('wait(t) // log\nt.Fatal("not attached") // now', helper),
      "not attached",
      "moved",
    ],

    [
      "has moved, from a helper of another file, where the test has rare words",
      inTest('listen(t) // log\nt.Fatalf("volume %s was never attached", v) // now'),
      "volume a was never attached",
      "moved",
    ],
    [
      "has moved, from a format that is only its end",
      inTest('t.Errorf("error on req: %v", e) // log\nt.Errorf("read error on req: %v", e) // now'),
      "read error on req: EOF",
      "moved",
    ],
    ["has moved, to a short format", inTest('x := 1 // log\nt.Fatalf("Get: %v", err) // now'), "Get: EOF", "moved"],
    ["is in doubt on a call that returns its error", inTest("n, err := conn.Read(b) // log"), "EOF", "changed"],
    [
      "is in doubt where two calls say it",
      inTest('x := 1 // log\nt.Fatal("not attached")\nt.Fatal("not attached")'),
      "not attached",
      "changed",
    ],
    ["is in doubt on a comment", inTest('// t.Fatal("not attached") // log'), "not attached", "changed"],
    ["is in doubt on a string", inTest('s := "t.Fatal(err)" // log'), "EOF", "changed"],
    ["is in doubt on a call that prints nothing", inTest("time.Sleep(time.Duration(len(x))) // log"), "EOF", "changed"],
    ["is in doubt on other words", inTest('t.Errorf("wrong size: %v", describe(x)) // log'), "EOF", "changed"],
    [
      "is in doubt on another matcher",
      inTest("Expect(ok).To(BeTrue()) // log"),
      "Expected\n    <int>: 1\nto equal\n    <int>: 2",
      "changed",
    ],
    [
      "is in doubt on a function that is no helper",
      inTest("setUp(t) // log", "func setUp(t *testing.T) {\n\tt.Fatal(err)\n}\n"),
      "EOF",
      "changed",
    ],
    ["is in doubt on a constructor", inTest("c := fake.NewClientset(pod) // log"), "EOF", "changed"],
    ["is in doubt on a test's head", "func TestA(t *testing.T) { // log\n}\n", "EOF", "changed"],
  ];
  for (const [behaviour, source, message, verdict] of cases) {
    it(behaviour, () => check(source, { message, test: "TestA/sub" }, verdict));
  }

  it("is the test's head where the log's line is now in another test", () => {
    check(
      "func TestB(t *testing.T) {\n\tt.Fatal(err) // log\n}\nfunc TestA(t *testing.T) { // now\n}\n",
      { message: "EOF", test: "TestA" },
      "changed",
    );
  });

  it("is in doubt beyond the end of the file", () => {
    assert.deepEqual(fitLine(parseGo("package p"), { line: 400, message: "EOF" }), {
      verdict: "changed",
      line: 1,
      ambiguous: false,
    });
  });

  it("fits with CRLF line ends", () => {
    check(inTest('t.Fatal("not attached") // log').replaceAll("\n", "\r\n"), { message: "not attached" }, "fits");
  });
});

/** Each row's body is that of `TestA`, and `rest` follows it. */
function checkAll(message: string, rows: [behaviour: string, verdict: string, body: string, rest?: string][]) {
  for (const [behaviour, verdict, body, rest] of rows) {
    it(behaviour, () => check(inTest(body, rest), { message, test: "TestA" }, verdict));
  }
}

describe("a message from a function literal", () => {
  const fails = 't.Errorf("the queue holds %d, and not %d", n, want)';
  const helperLiteral = `func(want int) {\nt.Helper()\n${fails}\n}`;
  checkAll("the queue holds 1, and not 2", [
    ["fits the call of a local helper", "fits", `wantLen := ${helperLiteral}\nwantLen(2) // log`],
    [
      "has moved to that call, not into the helper",
      "moved",
      `wantLen := ${helperLiteral}\nn++ // log\nwantLen(2) // now`,
    ],
    [
      "fits a helper whose signature has braces and results",
      "fits",
      `wantLen := func(of interface{ Len() int }) (func(), map[int]struct{}) {\nt.Helper()\n${fails}\n}\nwantLen(q) // log`,
    ],
    ["fits the call of a table's helper", "fits", `rows := []row{{check: ${helperLiteral}}}\nrow.check(t) // log`],
    [
      "has moved into a literal that is no helper",
      "moved",
      `wantLen := func() {\n${fails} // now\n}\nwantLen() // log`,
    ],
    [
      "is not another test's literal of the same name",
      "changed",
      "wantLen := func(int) {}\nwantLen(2) // log",
      `func TestB(t *testing.T) {\nwantLen := ${helperLiteral}\n}`,
    ],
    [
      "has moved into a helper's literal, which is no helper itself",
      "moved",
      "n++ // log\nwatch(t)",
      `func watch(t *testing.T) {\nt.Helper()\nt.Cleanup(func() {\n${fails} // now\n})\n}`,
    ],
    [
      "has moved to the caller of a helper whose clean-up is a helper",
      "moved",
      "n++ // log\nwatch(t) // now",
      `func watch(t *testing.T) {\nt.Helper()\nt.Cleanup(func() {\nt.Helper()\n${fails}\n})\n}`,
    ],
    [
      "has moved into a function of which only a literal is a helper",
      "moved",
      "setUp(t) // log",
      `func setUp(t *testing.T) {\nlog := func() { t.Helper() }\n${fails} // now\n}`,
    ],
  ]);
});

describe("a message from outside its test", () => {
  checkAll("EOF", [
    [
      "fits a test that another one runs",
      "fits",
      't.Run("b", TestB)',
      "func TestB(t *testing.T) {\nt.Fatal(err) // log\n}",
    ],
    ["fits an exported suite of checks", "fits", "", "func TestStore(t *testing.T, s Store) {\nt.Fatal(err) // log\n}"],
    ["is in doubt on a deferred call, which runs elsewhere", "changed", "defer server.Close() // log"],
    ["fits a call whose result is deferred", "fits", "defer setUp(t)() // log"],
  ]);
  checkAll("cannot listen: EOF", [
    [
      "is in doubt between the test and a function that it calls",
      "changed",
      'setUp(t)\nt.Fatalf("cannot listen: %v", err)',
      'func setUp(t *testing.T) {\nn++ // log\nt.Fatalf("cannot listen: %v", err)\n}',
    ],
  ]);
});

describe("testify's message", () => {
  checkAll("Received unexpected error:\nEOF\nMessages: second dial", [
    [
      "has moved to the assertion with its remark",
      "moved",
      'require.NoError(t, err, "first dial") // log\nrequire.NoErrorf(t, err, "%s dial", which) // now',
    ],
    ["fits an assertion with a string that is not printed", "fits", 'require.NoError(t, dial("a"+b), why) // log'],
  ]);
  const notEqual = "Not equal: \nexpected: 1\nactual  : 2";
  checkAll(notEqual, [
    [
      "fits another package's helper that is named like an assertion",
      "fits",
      "check.Same(t, a, b) // log\nassert.Equal(t, c, d)",
    ],
    ["fits a fixture's method that is named like one", "fits", "f.Same(a, b) // log\nassert.Equal(t, c, d)"],
    [
      "fits this file's helper that is named like one",
      "fits",
      "Same(t, a, b) // log\nassert.Equal(t, c, d)",
      "func Same(t *testing.T, a, b int) {\nt.Helper()\nassert.Equal(t, a, b)\n}",
    ],
    ["has moved from testify's own Same", "moved", "assert.Same(t, a, b) // log\nassert.Equal(t, c, d) // now"],
  ]);
  checkAll('[]string{"a"} does not contain "b"', [
    [
      "has moved past strings.Contains",
      "moved",
      'assert.True(t, strings.Contains(s, "b")) // log\nassert.Contains(t, all, "b") // now',
    ],
  ]);
  checkAll('"[a]" should have 2 item(s), but has 1', [
    ["is in doubt on a value's own Len", "changed", "n := q.Len() // log"],
  ]);
});

describe("Gomega's message", () => {
  checkAll("Timed out after 1.001s.\nExpected\n    <chan int | len:0, cap:0>: 0xc0\nto receive something.", [
    [
      "has moved from another matcher",
      "moved",
      "Eventually(n).Should(Equal(1)) // log\nEventually(c).Should(Receive(&n)) // now",
    ],
    [
      "has moved from an assertion that does not wait",
      "moved",
      "Expect(c).To(Receive()) // log\nEventually(c).\nWithTimeout(d).\nShould(Receive()) // now",
    ],
    ["is in doubt on a spec's head", "changed", 'It("drains", func() { // log\n})'],
    ["fits a matcher that is not known", "fits", "Eventually(c).Should(deliver(1)) // log"],
  ]);
  checkAll("Timed out after 1.001s.\nExpected\n    <int>: 1\nto equal\n    <int>: 2", [
    ["fits the matcher inside Receive", "fits", "Eventually(c).Should(Receive(Equal(2))) // log"],
  ]);
  checkAll(
    "Timed out after 1s.\nThe function passed to Eventually failed at /a/a_test.go:5 with:\nExpected\n    <bool>: false\nto be true",
    [
      [
        "fits the matcher around a function that failed",
        "fits",
        "Eventually(func(g Gomega) {\ng.Expect(ok).To(BeTrue())\n}).Should(Succeed()) // log",
      ],
    ],
  );
});

describe("a frame's line", () => {
  const pool = (first: string, second: string) =>
    `package p\n\nfunc (p *Pool[T]) Free() { ${first}\n\tp.n--\n}\n\nfunc (q *Queue) Free() {\n\tq.n-- ${second}\n}\n`;

  it("fits inside its method", () => check(pool("", "// log"), { func: "a.b/p.(*Queue).Free" }, "fits"));
  it("fits inside its closure", () => check(pool("", "// log"), { func: "a.b/p.TestX.(*Queue).Free.func1" }, "fits"));
  it("points to its method, from another type's", () =>
    check(pool("// now", "// log"), { func: "a.b/p.(*Pool[...]).Free" }, "changed"));
  it("fits a Ginkgo spec", () =>
    check('var _ = It("x", func() {\n\tn++ // log\n})\n', { func: "a.b/p_test.init.func1" }, "fits"));
  it("has moved to the one call of the function above it on the stack", () =>
    check("func F() {\n\tn++ // log\n\tp.Free() // now\n}\n", { func: "p.F", callee: "Free" }, "moved"));
  it("is in doubt on a comment", () => check("func F() {\n\t// log\n}\n", { func: "p.F" }, "changed"));
});

describe("any text", () => {
  it("gives a line inside the file", () => {
    const pieces = fc.constantFrom(
      "func ",
      "TestA",
      "(",
      ")",
      "{",
      "}",
      '"',
      "`",
      "'",
      "\\",
      "/*",
      "*/",
      "//",
      "\n",
      "t.Fatal",
      "é",
      "😀",
    );
    const property = fc.property(
      fc.array(pieces, { maxLength: 40 }),
      fc.integer({ min: 1, max: 20 }),
      (parts, line) => {
        const file = parseGo(parts.join(""));
        const fit = fitLine(file, { line, message: "x", test: "TestA" });
        assert.ok(fit.line >= 1 && fit.line <= file.text.split("\n").length);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
