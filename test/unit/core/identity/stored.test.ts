import assert from "node:assert/strict";
import type { Signature } from "../../../../src/core/identity/signature";
import { isSignatureOf, signatureToStore } from "../../../../src/core/identity/stored";
import { type Decision, decisionOn, decisionsAbout } from "../../../../src/core/issues/decisions";
import type { Failure } from "../../../../src/core/model";
import { fails, failureIn } from "../issues/logs";

const said = (message: string, test = "TestDrain") => failureIn(fails(test, message));
const saying = (...messages: string[]) =>
  failureIn(
    ["--- FAIL: TestDrain (0.10s)", ...messages.map((text, at) => `    store_test.go:${40 + at}: ${text}`)].join("\n"),
  );
const spec = (message: string): Failure => ({ ...said(message), test: "Silo stays shut", framework: "ginkgo" });

describe("a decision from version 1", () => {
  const STEP = 'Step 1/1 error: Check failed: crate: Attribute \'input\' expected "pears", got "plums"';
  const HATCH = "the hatch is ajar";
  const cases: [what: string, stored: Partial<Signature>, same: Failure, other: Failure][] = [
    [
      "masked by the old rules",
      { message: 'got "Authorization: Bearer ***", want none' },
      said('got "Authorization: Bearer abcdefghijklmnopqrs", want none'),
      said('got "Content-Type: text plain", want none'),
    ],
    [
      "cut short by the old masking",
      { message: "could not start with [" },
      said("could not start with [--password hunter2]: refused"),
      said("could not stop with [--password hunter2]: refused"),
    ],
    [
      "with a library's place in its message",
      { message: "store_test.go:#: gate is shut" },
      said("gate is shut"),
      said("gate is not shut"),
    ],
    [
      "with a link from Prow's page",
      { message: "trays left: #[](https://prow.example.com/view/#)" },
      said("trays left: 604"),
      said("trays lost: 604"),
    ],
    ["without its file", { files: [], message: HATCH }, said(HATCH), said(HATCH, "TestFill")],
    ["without its spec's name", { test: undefined, message: HATCH }, spec(HATCH), spec("the silo is full")],
    [
      "about the first of two failing messages",
      { message: "got # region, want #" },
      saying("got 1 region, want 2", STEP),
      saying(STEP),
    ],
    [
      "about a row with a round size",
      { test: "TestDrain/size_#", message: HATCH },
      said(HATCH, "TestDrain/size_100000"),
      said(HATCH, "TestDrain/depth_100000"),
    ],
  ];
  const decided = (stored: Partial<Signature>): Decision[] => [
    {
      verdict: "rejected",
      issue: "1",
      signature: {
        kind: "assertion",
        test: "TestDrain",
        files: ["store_test.go"],
        functions: [],
        message: "",
        ...stored,
      },
    },
  ];
  for (const [what, stored, same, other] of cases) {
    it(`${what} holds for its failure alone`, () =>
      assert.deepEqual(
        [same, other].map((failure) => decisionsAbout(failure, decided(stored)).length),
        [1, 0],
      ));
  }

  it("that was made on no message does not cover the test's messages", () => {
    const decisions = decided({ files: [], message: "The test failed without a message." });
    assert.deepEqual(decisionsAbout(said(HATCH), decisions), []);
  });

  it("without a file or words of its own does not cover every file", () =>
    assert.deepEqual(decisionsAbout(said("Should be true"), decided({ files: [], message: "Should be true" })), []));
});

describe("a stored signature", () => {
  it("leaves out a secret that another message names, and still matches", () => {
    const failure = saying("using password=sword!fish", "error: login refused for sword!fish");
    const decision = decisionOn(failure, "1", "confirmed");
    assert.doesNotMatch(JSON.stringify(decision), /fish/);
    assert.deepEqual(decisionsAbout(failure, [decision]), [decision]);
  });

  it("leaves out a secret of the environment, and still matches", () => {
    const failure = said("login refused for correct-horse-9");
    const signature = signatureToStore(failure, { DB_PASS: "correct-horse-9" });
    assert.equal(signature.message, "login refused for ***");
    assert.ok(isSignatureOf(signature, failure));
  });
});
