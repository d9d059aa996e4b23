import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { explanationMarkdown } from "../../../../src/core/timeline/markdown";
import {
  type Mark,
  type Operation,
  type Run,
  type Side,
  TIMELINE_VERSION,
  type Timeline,
} from "../../../../src/core/timeline/model";
import { type Action, act, openView, type View } from "../../../../src/core/timeline/navigation";
import { fixturePath } from "../../../support/files";

const MARKS: Record<string, Mark> = { record: "first", check: "second", fails: "failure" };

/** A word for each event. One with `!` matters. */
function timelineOf(passing: string, failing: string): Timeline {
  const operations: Operation[] = [];
  const run = (words: string): Run => ({
    goroutines: [{ id: 7, name: "TestBind" }],
    events: words.split(" ").map((word, micros) => {
      const text = word.replace("!", "");
      const operation = operations.push({ file: "/m/bind.go", line: micros + 1, kind: "call", text, stack: [] }) - 1;
      return { lane: 0, operation, micros, mark: MARKS[text], matters: word.endsWith("!") };
    }),
  });
  const runs = { passing: run(passing), failing: run(failing) };
  return { version: 1, test: "TestBind", failure: { message: "" }, choices: [], cycle: [], operations, runs };
}

const timeline = timelineOf("start! record check stop", "start! poll poll sleep check fails unlock record");
const textOf = (side: Side, event: number) => timeline.operations[timeline.runs[side].events[event]!.operation]!.text;
const after = (...actions: Action[]) => actions.reduce((view, each) => act(timeline, view, each), openView(timeline));
const selected = ({ state: { cursor } }: View) => `${cursor.side} ${textOf(cursor.side, cursor.event)}`;
const column = ({ layout }: View, side: Side) =>
  layout.columns[side].cells
    .map((cell) => (!cell ? "-" : cell.folded ? `+${cell.folded}` : textOf(side, cell.event)))
    .join(" ");

describe("a stored timeline of version 1", () => {
  it("opens on its pair", () => {
    const stored: Timeline = JSON.parse(readFileSync(fixturePath("stored", "timeline-v1.json"), "utf8"));
    const { side, event } = openView(stored).state.cursor;
    const { operation, mark } = stored.runs[side].events[event]!;
    assert.deepEqual([stored.version, side, mark], [TIMELINE_VERSION, "failing", "second"]);
    assert.equal(stored.operations[operation]!.text, "s.LastEvent");
    assert.match(explanationMarkdown(stored), /sequenceDiagram.*s\.record/s);
  });
});

describe("the timeline's view", () => {
  it("opens on what matters, with the pair on the same rows in both runs", () => {
    assert.equal(column(after(), "passing"), "- start record - - check +1");
    assert.equal(column(after(), "failing"), "start +3 check fails +1 record");
    assert.equal(selected(after()), "failing check");
  });

  it("unfolds one fold, keeps the runs level, and folds it again from any of its events", () => {
    const opening: Action[] = [{ type: "step", by: -1 }, { type: "unfold" }];
    assert.equal(column(after(...opening), "failing"), "start poll poll sleep check fails +1 record");
    assert.equal(column(after(...opening), "passing"), "- - - start record - - check +1");
    const closed = after(...opening, { type: "step", by: 2 }, { type: "fold" });
    assert.equal(column(closed, "failing"), column(after(), "failing"));
  });

  const moves: [string, Action[], string][] = [
    ["crosses to the same row", [{ type: "switch", side: "passing" }], "passing record"],
    [
      "steps over a gap",
      [
        { type: "switch", side: "passing" },
        { type: "step", by: 1 },
      ],
      "passing check",
    ],
    [
      "stops at the top",
      [
        { type: "switch", side: "passing" },
        { type: "step", by: -Infinity },
      ],
      "passing start",
    ],
    ["stops at the end", [{ type: "step", by: Infinity }], "failing record"],
    ["goes round the marks of both runs", [{ type: "seek", what: "mark", direction: -1 }], "passing check"],
  ];
  for (const [behaviour, actions, wanted] of moves)
    it(behaviour, () => assert.equal(selected(after(...actions)), wanted));

  it("finds folded events, and unfolds them only when asked to go there", () => {
    const search: Action = { type: "search", query: "POLL" };
    assert.equal(after(search).matches.length, 2);
    assert.match(column(after(search), "failing"), /\+3/);
    const found = after(search, { type: "seek", what: "match", direction: 1 });
    assert.deepEqual([found.state.cursor.event, column(found, "failing").includes("poll poll")], [1, true]);
  });

  it("comes back from its saved state", () => {
    const view = after({ type: "search", query: "sleep" }, { type: "seek", what: "match", direction: 1 });
    assert.deepEqual(openView(timeline, JSON.parse(JSON.stringify(view.state))), view);
  });
});

describe("the diagram for a pull request", () => {
  const tally = { runs: 5, failed: 0 };
  const markdown = (text: string, message: string) =>
    explanationMarkdown({
      failure: { message },
      order: {
        first: { file: "/m/bind.go", line: 26, text, goroutine: "(*Binder).run" },
        second: { file: "/m/bind_test.go", line: 16, text: "b.Last", goroutine: "TestBind" },
        confirmed: { passing: tally, failing: tally },
      },
    });

  it("shows both orders", () => {
    const notes = markdown("b.record", "no event").match(/(?<=^ +)(?:alt|else|Note).*/gm);
    assert.deepEqual(notes, [
      "alt passes",
      "Note over A: b.record<br/>bind.go:26",
      "Note over B: b.Last<br/>bind_test.go:16",
      "else fails",
      "Note over B: b.Last<br/>bind_test.go:16",
      "Note over A: b.record<br/>bind.go:26",
      "Note over B: no event",
    ]);
  });

  it("keeps a test's text from becoming a statement, a tag or the end of the block", () => {
    const text = markdown("done <- x; link A: y", "```\n<img src=x> %%{init}%% #1");
    assert.match(text, /Note over A: done #60;- x#59; link A: y<br\/>/);
    assert.match(text, /Note over B: #96;#96;#96;$/m);
    assert.equal(text.match(/```/g)?.length, 2);
  });
});
