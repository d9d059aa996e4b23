import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { provideDelve } from "../../../scripts/delve";
import { flakelens } from "../../support/cli";
import { projectRoot, scratch, writeFiles } from "../../support/files";

const CROSSED = `package crossed

import (
	"sync"
	"testing"
	"time"
)

var accounts, audit sync.Mutex

func transfer() {
	accounts.Lock()
	audit.Lock()
	audit.Unlock()
	accounts.Unlock()
}

func report(done chan bool) {
	time.Sleep(5 * time.Millisecond)
	audit.Lock()
	accounts.Lock()
	accounts.Unlock()
	audit.Unlock()
	close(done)
}

func TestCrossed(t *testing.T) {
	done := make(chan bool)
	go report(done)
	transfer()
	<-done
}
`;
const LISTED = `package listed

import "testing"

func TestListed(t *testing.T) {
	text := ""
	for key := range map[string]int{"a": 1, "b": 2} {
		text += key
	}
	if text != "ab" {
		t.Fatalf("listed %s", text)
	}
}
`;

describe("why, with the real go", function () {
  this.timeout(400_000);
  const [cwd, cache] = [scratch(), scratch()];
  const run = (words: string, more = {}, input?: string) =>
    flakelens(words.split(" "), { cwd, input, env: { FLAKELENS_CACHE: cache, ...more } });
  const json = async (words: string) => {
    const { code, stdout } = await run(`${words} --json`);
    return { status: code, ...JSON.parse(stdout) };
  };
  const placeOf = ({ file, line }: any) => `${basename(file)}:${line}`;

  before(async () => {
    cpSync(join(projectRoot, "examples/scheduler"), join(cwd, "scheduler"), { recursive: true });
    writeFiles(cwd, {
      "go.mod": "module example.com/m\n\ngo 1.21\n",
      "crossed/crossed_test.go": CROSSED,
      "listed/listed_test.go": LISTED,
    });
    // The delay is at a lock, and the answer must climb out of it.
    await run("loop ./scheduler --run=TestBoundPodHasEvent --delay=scheduler/scheduler.go:38=50ms --save=bound.json");
  });

  it("names the pair in the user's calls, and gives both runs", async () => {
    const { status, schema, order, passing, failing, error, noOrder } = await json("why bound.json");
    assert.deepEqual([status, schema, error ?? noOrder], [0, 1, undefined]);
    assert.deepEqual(
      [order.first, order.second].map((each) => `${placeOf(each)} ${each.text} in ${each.goroutine}`),
      ["scheduler.go:26 s.record in (*Scheduler).run", "scheduler_test.go:16 s.LastEvent in TestBoundPodHasEvent"],
    );
    const pairIn = (events: any[]) => events.filter(({ mark }) => mark === "first" || mark === "second").map(placeOf);
    assert.deepEqual(pairIn(passing), ["scheduler.go:26", "scheduler_test.go:16"]);
    assert.deepEqual(pairIn(failing), ["scheduler_test.go:16", "scheduler.go:26"]);
  });

  it("shows a deadlock's cycle", async () => {
    await run("loop ./crossed --delay=crossed/crossed_test.go:13=50ms --max-runs=2 --save=crossed.json -- -timeout=1s");
    const { cycle } = await json("why crossed.json --max-time=6s -- -timeout=1s");
    assert.deepEqual(cycle.map((step: any) => `${step.goroutine} ${placeOf(step.holds)} ${placeOf(step)}`).sort(), [
      "TestCrossed crossed_test.go:12 crossed_test.go:13",
      "report crossed_test.go:20 crossed_test.go:21",
    ]);
  });

  it("gives both orders of a map, and status 2 since no pair decides", async () => {
    await run("loop ./listed --save=listed.json");
    const { status, noOrder, choices } = await json("why listed.json");
    assert.deepEqual([status, noOrder], [2, "choice"]);
    assert.deepEqual(
      choices.map((each: any) => [placeOf(each), each.values]),
      [["listed_test.go:7", { passing: "a, b", failing: "b, a" }]],
    );
  });

  it("stops Delve's terminal in the window, and leaves nothing behind", async () => {
    const PATH = [dirname(provideDelve()), process.env.PATH].join(delimiter);
    const { code, stdout, stderr } = await run(
      "replay bound.json --debug",
      { PATH, XDG_CONFIG_HOME: scratch() },
      "print len(s.nodeOf)*10 + len(s.events)\ncontinue\nexit\n",
    );
    assert.equal(code, 0, stdout + stderr);
    assert.match(
      stdout,
      /TestBoundPodHasEvent\(\) \S*scheduler_test.go:16.*\(dlv\) 10\n.*is bound but has no Scheduled event/s,
    );
    assert.deepEqual(readdirSync(join(cache, "debug")), []);
  });

  it("tells how to install Delve where it is missing", async () => {
    const { code, stderr } = await run("replay bound.json --debug", { PATH: scratch(), GOPATH: scratch(), GOBIN: "" });
    assert.equal(code, 2);
    assert.match(stderr, /go install github.com\/go-delve\/delve\/cmd\/dlv@latest/);
  });
});
