import assert from "node:assert/strict";
import { findStatement } from "../../../../src/core/gocode/statement";
import { parseGo } from "./support";

describe("a replay's statement", () => {
  const file = () =>
    parseGo(
      "func (p *Pool) Free() {\n\tp.mu.Lock()\n\tsend(a,\n\t\tb)\n\tp.mu.Lock()\n}\nfunc Free() {\n\tp.mu.Lock()\n}\n",
    );
  const find = (statement: string, line: number) => findStatement(file(), { func: "(*Pool).Free", statement, line });

  it("is the nearest of its kind in its own function", () =>
    assert.deepEqual(find("p.mu.Lock()", 8), { line: 5, gone: false }));
  it("may have several lines", () => assert.deepEqual(find("send(a, b)", 1), { line: 3, gone: false }));
  it("may hold function literals, whose bodies a replay leaves out", () => {
    const literals = parseGo("func F() {\n\tset(func() { n++ })\n\tgo func(n int) {\n\t\tuse(n)\n\t}(7)\n}\n");
    const lineOf = (statement: string) => findStatement(literals, { func: "F", statement, line: 1 }).line;
    assert.deepEqual(["set(func() {…})", "go func(n int) {…}(7)", "go func(n int) {…}(8)"].map(lineOf), [2, 3, 1]);
  });
  it("may be cut short", () => assert.deepEqual(find("send(a, …", 1), { line: 3, gone: false }));
  it("is gone, at its function's head", () => assert.deepEqual(find("close(c)", 4), { line: 1, gone: true }));
});
