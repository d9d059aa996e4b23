import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { screenOf } from "../../../../src/cli/explain/screen";
import { drawReport } from "../../../../src/cli/explain/terminal";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { analyse } from "../../../../src/core/failures/reader";
import type { Failure } from "../../../../src/core/model";
import { maskedFindingOf, maskedReportOf } from "../../../../src/core/report/masked";
import { annotationOf } from "../../../../src/core/report/outputs/annotation";
import { changesMarkdown } from "../../../../src/core/report/outputs/changes";
import { draftComment, draftIssue } from "../../../../src/core/report/outputs/draft";
import { hoverOf } from "../../../../src/core/report/outputs/hover";
import { markdownOf } from "../../../../src/core/report/outputs/markdown";
import { type Detail, detailsOf } from "../../../../src/core/report/outputs/tree";
import { Secrets } from "../../../../src/core/secrets/mask";
import { fixturePath } from "../../../support/files";
import { failingTest, issue } from "../../server/support";
import { LEAK } from "../secrets/leak";

const failureOf = (message: string, name?: string) => analyse(failingTest(message, name)).failures[0]!;
const reportOf = (failure: Failure, issues = [issue()]) =>
  maskedReportOf(maskedFindingOf(failure, new Secrets(), issues));
const labels = (details: Detail[] = []): string[] =>
  details.flatMap(({ label, children }) => [label, ...labels(children)]);

const OUTPUTS = {
  terminal: (report) => drawReport(report, {}, { ...screenOf(), width: 160 }),
  markdown: (report) => markdownOf(report).replace(/\\(.)/g, "$1"),
  annotation: (report) => decodeURIComponent(annotationOf(report, "error")),
  hover: (report) => hoverOf(report, { log: "a.log" }).replace(/\\(.)/g, "$1"),
  tree: (report) => labels(detailsOf(report)).join("\n"),
};

for (const [name, draw] of Object.entries(OUTPUTS)) {
  describe(`a report in the ${name}`, () => {
    it("lists a resource version after the change that matters", () => {
      const text = draw(reportOf(failureOf("got {ResourceVersion:42 Ready:1}, want {ResourceVersion:41 Ready:2}")));
      assert.match(text, /Ready: 2 → 1.*ResourceVersion: 41 → 42/s);
    });

    it("says that a line is a guess, and shows the other messages", () => {
      const failure = failureOf("retrying after an error\n    pool_test.go:20: failed to connect");
      assert.match(draw(reportOf(failure)), /Guess.*t\.Log from t\.Error.*pool_test\.go:(?:12|20)/s);
      assert.doesNotMatch(draw(reportOf({ ...failure, guessed: undefined })), /Guess/);
    });

    it("shows the caller of a helper", () => {
      const failure = { ...failureOf("boom"), callers: [{ file: "/src/pool/sync_test.go", line: 7 }] };
      assert.match(draw(reportOf(failure)), /Called from\W+(?:text\n)?sync_test\.go:7/);
    });
  });
}

describe("what leaves the machine", () => {
  const { failures } = analyse(readFileSync(fixturePath("secrets", "secrets.log"), "utf8"));
  const leaving = {
    issue: (failure: Failure) => draftIssue(failure),
    comment: (failure: Failure) => draftComment(failure),
    markdown: (failure: Failure) => OUTPUTS.markdown(reportOf(failure)),
    annotation: (failure: Failure) => OUTPUTS.annotation(reportOf(failure)),
  };
  for (const [name, draw] of Object.entries(leaving)) {
    it(`holds no secret: ${name}`, () =>
      assert.deepEqual(
        failures.map(draw).filter((text) => LEAK.test(text)),
        [],
      ));
  }

  it("still shows that a secret changed, and the fields beside it", () => {
    const text = markdownOf(reportOf(failureOf("got {Replicas:2 Password:#one}, want {Replicas:3 Password:#two}")));
    assert.match(text, /\nReplicas: 3 → 2\nPassword: \*\*\* → \*\*\*\n/);
  });

  it("runs the parent of a subtest whose name holds a secret", () => {
    const { title, reproduce } = reportOf(failureOf("boom", "TestDial/tls/redis://:hunter22@cache"));
    assert.equal(title, "TestDial/tls/redis://:***@cache");
    assert.match(reproduce!, /--run '\^TestDial\$\/\^tls\$\/\^redis:\$'$/);
  });
});

describe("a copied diff", () => {
  const failure = failureOf("got {Note:``` Token:new-9f8e7d}, want {Note:x Token:old-1a2b3c}");
  const { labels, changes } = diffsOf(failure)[0]!;
  const copy = (swapped: boolean) =>
    changesMarkdown(
      { title: "TestSync", source: "pool_test.go:12", labels: labels!, changes, swapped },
      new Secrets().learn(failure),
    );

  it("names its test and line, masks secrets, and stays in its fence", () => {
    const heading = "`TestSync` at `pool_test.go:12`: **2 changes** (want → got)";
    assert.equal(copy(false), `${heading}\n\n\`\`\`\`text\nNote: x → \`\`\`\nToken: *** → ***\n\`\`\`\`\n`);
  });

  it("follows a swap", () => assert.match(copy(true), /\(got → want\).*Note: ``` → x/s));
});

describe("an annotation", () => {
  it("keeps the issue and the command within GitHub's 4,096 characters", () => {
    const text = OUTPUTS.annotation(reportOf(failureOf(`${"long ".repeat(99)}\n        `.repeat(12)))).split("::")[2]!;
    assert.match(text, /^Issue: known #417 .*\nReproduce: flakelens loop .*\nAt pool_test\.go:12\nlong /);
    assert.equal(text.length, 4096);
  });
});
