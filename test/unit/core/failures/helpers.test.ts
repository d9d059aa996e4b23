import assert from "node:assert/strict";
import { causeOf } from "../../../../src/core/failures/messages/causes";
import { isStandardLibrary } from "../../../../src/core/failures/stacks/frames";
import { mentionsOf, nameAt } from "../../../../src/core/log/mentions";
import { looksLikeTestLog } from "../../../../src/core/log/sniff";
import { fixture, fixtureNames } from "./support";

describe("a cause", () => {
  const texts = {
    "listen tcp :80: bind: address already in use": "port-in-use",
    "got [a b], want [b a]": "map-order",
    "got [a b], want [a c]": undefined,
    "merge conflict": undefined,
  };
  for (const [text, id] of Object.entries(texts))
    it(`of "${text}" is ${id}`, () => assert.equal(causeOf(text)?.id, id));
});

describe("the reader's helpers", () => {
  it("find a name only whole", () => {
    assert.deepEqual(mentionsOf("web-1")("web-10 ns/web-1 old-web-1"), [{ start: 10, end: 15 }]);
    assert.equal(nameAt('pod "web-1".', 6), "web-1");
  });

  it("tell the standard library from a module of the same name", () => {
    assert.ok(isStandardLibrary({ func: "log.Printf", file: "/opt/go/src/log/log.go" }));
    assert.ok(!isStandardLibrary({ func: "log.Printf", file: "/home/ci/log/log.go" }));
  });

  it("know a test log from other text", () => {
    assert.deepEqual(
      fixtureNames.filter((name) => !name.includes("ginkgo2-junit") && !looksLikeTestLog(fixture(name))),
      [],
    );
    assert.ok(!looksLikeTestLog("2024-01-02 ERROR the request FAILED\nok\n"));
  });
});
