import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { realChanges } from "../../../../src/core/diff/describe";
import { diffsOf } from "../../../../src/core/diff/diffsOf";
import { analyse } from "../../../../src/core/failures/reader";
import { masked } from "../../../../src/core/secrets/mask";
import { fixturePath } from "../../../support/files";
import { LEAK } from "./leak";

describe("a masked copy of what go test printed", () => {
  const { failures } = analyse(readFileSync(fixturePath("secrets", "secrets.log"), "utf8"));

  it("is tried on every subtest", () => assert.equal(failures.length, 194));

  const groupOf = ({ test }) => test.split(/_by_|\/(?:\d+$|redis)/)[0];
  for (const name of new Set(failures.map(groupOf))) {
    const group = failures.filter((failure) => groupOf(failure) === name);
    it(`holds no secret, and keeps the rest: ${name}`, () => {
      const faults = group.flatMap((failure) => {
        const copy = masked({ failure, changes: realChanges(diffsOf(failure)) });
        const isKept = copy.failure.message.includes("kept") === failure.message.includes("kept");
        return LEAK.test(JSON.stringify(copy)) || !isKept
          ? `${failure.test}\n${copy.failure.message}\n${JSON.stringify(copy.changes)}`
          : [];
      });
      assert.ok(faults.length === 0, faults.join("\n\n"));
    });
  }
});
