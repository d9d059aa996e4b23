import assert from "node:assert/strict";
import fc from "fast-check";
import { wrap } from "../../../../src/cli/explain/wrap";

describe("wrapped text", () => {
  it("is printable, and within its width and its number of lines", () => {
    const texts = fc.string({ unit: fc.constantFrom(" ", "\t", "\x1b", "\0", "a", "é"), maxLength: 400, size: "max" });
    const fits = (text: string, width: number, most: number) => {
      const lines = wrap(text, width, most);
      return lines.length <= most && lines.every((line) => line.length <= width && !/\p{Cc}/u.test(line));
    };
    fc.assert(fc.property(texts, fc.integer({ min: 20, max: 80 }), fc.integer({ min: 1, max: 5 }), fits), { seed: 8 });
  });

  it("gives a wide character two columns", () =>
    assert.deepEqual(wrap("世界".repeat(4), 11), ["世界世界世", "界世界"]));

  it("keeps its indentation, and marks where it is cut", () => {
    assert.deepEqual(wrap("  one two three four five", 12, 2), ["  one two", "  three…"]);
  });
});
