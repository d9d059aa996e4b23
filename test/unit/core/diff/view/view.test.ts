import assert from "node:assert/strict";
import { compareDumps } from "../../../../../src/core/diff/diffsOf";
import { DiffView } from "../../../../../src/core/diff/view/diffView";
import { type Action, INITIAL_STATE, type Row, type Segment } from "../../../../../src/core/diff/view/model";
import { aroundFirstMark, contrast, makeVisible } from "../../../../../src/core/diff/view/segments";

const marked = (segments: Segment[] = []) => segments.map(({ text, mark }) => (mark ? `«${text}»` : text)).join("");

function line(row: Row): string {
  const key = marked((row.a ?? row.b)?.key);
  const values = row.status === "changed" ? ` ${marked(row.a?.value.segments)} ${marked(row.b?.value.segments)}` : "";
  return `${" ".repeat(row.level - 1)}${row.status === "fold" ? row.remark : `${row.status} ${key}${values}`}`.trimEnd();
}

/** A page on two JSON values. */
function page(a: unknown, b: unknown) {
  const dump = (label: string, value: unknown) => ({ label, text: JSON.stringify(value), logLine: 1 });
  const view = new DiffView([compareDumps(dump("want", a), dump("got", b))]);
  let layout = view.act(INITIAL_STATE, { type: "stay" });
  return {
    act(...actions: Action[]) {
      for (const action of actions) layout = view.act(layout.state, action);
      return layout;
    },
    lines: () => view.rows(layout.state, 0, 1000).map(line),
    selected: () => line(view.rows(layout.state, layout.state.cursor, layout.state.cursor + 1)[0]!).trim(),
    summary: () => view.summary(layout.state),
    text: (kind: Parameters<DiffView["text"]>[1]) => view.text(layout.state, kind),
  };
}

const pool = (ready: number, zone = "east") => ({
  kind: "Pool",
  meta: { name: "web", owner: "shop" },
  spec: { zone, size: 3 },
  status: { total: 3, updated: 3, ready },
});
const next: Action = { type: "seek", what: "change", direction: 1 };
const previous: Action = { type: "seek", what: "change", direction: -1 };

describe("the diff page's rows", () => {
  it("put changed fields first, and fold the equal ones", () => {
    assert.deepEqual(page(pool(3), pool(2)).lines(), [
      "contains",
      " contains status",
      "  changed ready «3» «2»",
      "  2 equal keys: total, updated",
      " 3 equal keys: kind, meta, spec",
    ]);
  });

  it("show a fold's members when it is opened, and hide them again", () => {
    const diff = page(pool(3), pool(2));
    diff.act({ type: "toggle", row: 4 });
    assert.deepEqual(diff.lines().slice(5), [" equal kind", " equal meta", " equal spec"]);
    diff.act({ type: "step", by: 2 }, { type: "leave" }, { type: "leave" });
    assert.equal(diff.lines().length, 5);
  });

  it("go from change to change in both directions, around the ends", () => {
    const diff = page(pool(3), pool(2, "west"));
    const visited = [next, next, next, previous].map((action) => diff.act(action).detail?.path);
    assert.deepEqual(visited, ["spec.zone", "status.ready", "spec.zone", "status.ready"]);
  });

  it("reopen a closed parent to reach a change", () => {
    const diff = page(pool(3), pool(2));
    assert.equal(diff.act({ type: "toggle", row: 0 }).rowCount, 1);
    diff.act(next);
    assert.equal(diff.selected(), "changed ready «3» «2»");
  });

  it("find text inside folded parts, in any case", () => {
    const diff = page(pool(3), pool(2));
    const { detail, matchAt, matchCount } = diff.act({ type: "set", options: { query: "SHO" } });
    assert.deepEqual([detail?.path, marked(detail?.a?.segments), matchAt, matchCount], ["meta.owner", "«sho»p", 0, 1]);
  });

  it("take a search as text, not as a pattern", () => {
    const diff = page({ a: "x(.*", b: "xyz" }, { a: "x(.*", b: "" });
    assert.equal(diff.act({ type: "set", options: { query: "(.*" } }).matchCount, 1);
  });

  it("keep the selection when every part is shown", () => {
    const diff = page(pool(3), pool(2));
    assert.equal(diff.act(next, { type: "set", options: { expandAll: true } }).rowCount, 12);
    assert.equal(diff.selected(), "changed ready «3» «2»");
  });

  it("stay inside the tree", () => {
    const diff = page(pool(3), pool(2));
    assert.equal(diff.act({ type: "step", by: -5 }).state.cursor, 0);
    assert.equal(diff.act({ type: "move", row: 99 }).state.cursor, 4);
  });

  it("hide time stamps and resource versions on request", () => {
    const diff = page({ resourceVersion: "41", ready: 1 }, { resourceVersion: "42", ready: 0 });
    assert.deepEqual(
      diff.summary().changes.map(({ path }) => path),
      ["ready", "resourceVersion"],
    );
    diff.act({ type: "set", options: { hideVolatile: true } });
    assert.deepEqual(
      diff.summary().changes.map(({ path }) => path),
      ["ready"],
    );
    assert.equal(diff.lines()[2], " ignored resourceVersion");
  });

  it("leave a gap where one side lacks an element", () => {
    const diff = page({ hosts: ["a", "c"] }, { hosts: ["a", "b", "c"] });
    assert.deepEqual(diff.lines().slice(2), ["  equal [0]", "  only-b [1]", "  equal [1]"]);
  });
});

describe("the diff page's texts", () => {
  it("give the selected path and values", () => {
    const diff = page(pool(3), pool(2));
    diff.act(next);
    assert.deepEqual([diff.text("path"), diff.text("value-a"), diff.text("value-b")], ["status.ready", "3", "2"]);
  });

  it("print a side in the log's order, with one line for each node", () => {
    assert.equal(page({ n: 1, hosts: ["a"] }, { n: 1, hosts: [] }).text("tree-a"), 'n: 1\nhosts:\n  - "a"\n');
  });
});

describe("highlights in a string", () => {
  const cases = [
    { a: "registry/app:1.4.2", b: "registry/app:1.4.3", want: ["registry/app:1.4.«2»", "registry/app:1.4.«3»"] },
    {
      a: "one cat sat on a mat",
      b: "two cat sat on a rug",
      want: ["«one» cat sat on a «mat»", "«two» cat sat on a «rug»"],
    },
    { a: "trailing blank", b: "trailing blank ", want: ["trailing blank", "trailing blank«·»"] },
    { a: "web", b: "web ", want: ["web", "web«·»"] },
    { a: "no break here", b: "no\u00a0break here", want: ["no«·»break here", "no«‹U+00A0›»break here"] },
    { a: "a long smile 😀", b: "a long smile 😁", want: ["a long smile «😀»", "a long smile «😁»"] },
  ];
  for (const { a, b, want } of cases) {
    it(`mark ${want.join(" against ")}`, () => {
      const sides = contrast(a, b);
      assert.deepEqual(
        [sides.a, sides.b].map((side) => marked(makeVisible(side, false))),
        want,
      );
    });
  }

  it("bring a difference far along a line into view", () => {
    const { a } = contrast(`${"x".repeat(5000)}1${"y".repeat(5000)}`, `${"x".repeat(5000)}2${"y".repeat(5000)}`);
    assert.equal(marked(aroundFirstMark(a, 3, 8)), "…xxx«1»yyy…");
  });
});
