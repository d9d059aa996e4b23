import assert from "node:assert/strict";
import { stringOf } from "../../../../src/core/gocode/syntax";
import { parseGo } from "./support";

const callsOf = (body: string) =>
  parseGo(`package p\nfunc F() {\n${body}\n}`).calls.map(
    ({ qualifier, name, line }) => `${line - 2} ${qualifier ?? ""}.${name}`,
  );

describe("a Go file", () => {
  it("has its calls at the line of their parenthesis, and none in comments or strings", () => {
    assert.deepEqual(callsOf('s.t.Log("a(b)") // c(d)\nEventually(f).\nShould(g())'), [
      "1 t.Log",
      "2 .Eventually",
      "3 ).Should",
      "3 .g",
    ]);
  });

  it("has calls of generic functions", () => {
    assert.deepEqual(callsOf("check[int](t)\nmust.Eq[a.B](t, x)\nx = is.Zero[int](t)"), [
      "1 .check",
      "2 must.Eq",
      "3 is.Zero",
    ]);
  });

  it("counts offsets as JavaScript does", () => {
    const file = parseGo('package p\n// 😀é\nfunc F() { g("😀" + `\\n`, "\\tb") }');
    assert.deepEqual(
      file.calls[0]!.arguments.map((node) => stringOf(file, node)),
      ["😀\\n", "\tb"],
    );
  });

  it("names imports as the file does", () => {
    const { imports } = parseGo(
      'package p\nimport (\n"a.io/go-cmp"\n"a.io/yaml.v3"\n"a.io/b/v2"\nqt "a.io/c"\n. "a.io/d"\n)',
    );
    assert.deepEqual([...imports.keys()], ["cmp", "yaml", "b", "qt", ".a.io/d"]);
  });

  it("names a literal after its variable or field", () => {
    const { functions } = parseGo(
      "package p\nfunc (p *Pool[T]) F() {\nn, a := 1, func() {}\nvar b = func() {}\nx = T{c: func() {}}\ngo func() {}()\n}",
    );
    assert.deepEqual(
      functions.map(({ name, receiver }) => `${receiver ?? ""}.${name ?? ""}`),
      ["Pool.F", ".a", ".b", ".c", "."],
    );
  });

  for (const edit of ["if x {", "g(1,", 'g("a', "x := []T{", "}", "p := new(1 + 2)"]) {
    it(`keeps the functions around one that holds ${edit}`, () => {
      const file = parseGo(`package p\nfunc A() {\n}\nfunc B() {\n\t${edit}\n}\nfunc C() {\n\th()\n}\n`);
      const others = file.declarations.filter(({ name }) => name !== "B");
      assert.deepEqual(
        others.map(({ name, line, endLine }) => [name, line, endLine]),
        [
          ["A", 2, 3],
          ["C", 7, 9],
        ],
      );
    });
  }
});
