// The timeline of a real test with 100,000 events in 1,000 goroutines, in the real editor, beside a tiny one.
import { join } from "node:path";
import { flakelens } from "../test/support/cli";
import { Editor } from "../test/support/editor";
import { scratch } from "../test/support/files";
import { timeScrolling } from "./scrolling";

const A_TRACE = { timeout: 600_000 };

/** Each round is two events of a run, and the page holds two runs. The last lines are the flake. */
const testWith = (goroutines: number, rounds: number): string => `package busy

import ("sync"; "sync/atomic"; "testing"; "time")

var ticks atomic.Int64

func tick() int64 { return ticks.Add(1) }

func TestBusy(t *testing.T) {
	var workers sync.WaitGroup
	for range ${goroutines} {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for range ${rounds} {
				tick()
			}
		}()
	}
	workers.Wait()
	var done atomic.Bool
	go func() {
		done.Store(true)
	}()
	time.Sleep(20 * time.Millisecond)
	if !done.Load() {
		t.Fatal("not done")
	}
}
`;
const LATE_LINE = 23;

export async function run(): Promise<void> {
  const sizes = {
    small: testWith(2, 2),
    large: process.env.FLAKELENS_BENCH_QUICK ? testWith(100, 10) : testWith(1000, 25),
  };
  const files = Object.entries(sizes).map(([name, text]) => [`${name}/busy_test.go`, text]);
  const folder = scratch({ "go.mod": "module example.com/m\n\ngo 1.22\n", ...Object.fromEntries(files) });
  const env = { FLAKELENS_CACHE: scratch() };
  const editor = await Editor.open({ folder, env });
  const isShown = (options?: { timeout: number }): Promise<void> =>
    editor.webview.getByRole("option", { selected: true }).waitFor(options);
  const reopen = async (): Promise<number> => {
    await editor.run("View: Close All Editors");
    await editor.treeRow("Show Why It Fails").hover();
    const began = performance.now();
    await editor.treeRow("Show Why It Fails").click();
    await isShown();
    return performance.now() - began;
  };
  try {
    console.log("| events | click to the first row | against the smallest |\n| ---: | ---: | ---: |");
    let smallest: number | undefined;
    for (const name of Object.keys(sizes)) {
      const replay = `${name}.flakelens.json`;
      await flakelens(["loop", `./${name}`, `--delay=${name}/busy_test.go:${LATE_LINE}=100ms`, `--save=${replay}`], {
        cwd: folder,
        env,
      });
      await editor.run("View: Close All Editors");
      await editor.run("Flakelens: Open Replay");
      await editor.chooseFile(join(folder, replay));
      await editor.lens("Show Why").click();
      await isShown(A_TRACE);
      const median = [await reopen(), await reopen(), await reopen()].sort((a, b) => a - b)[1] ?? 0;
      smallest ??= median;
      // Every event's place holds this.
      await editor.webview.getByRole("textbox").fill("busy_test.go");
      const found = await editor.webview.locator(".search output").filter({ hasText: " of " }).innerText();
      await editor.webview.getByRole("textbox").fill("");
      console.log(
        `| ${Number(found.split(" of ")[1]).toLocaleString("en")} | ${median.toFixed(0)} ms | ${(median / smallest).toFixed(1)}× |`,
      );
    }
    await editor.webview.getByRole("button", { name: "Show every event" }).click();
    await editor.webview.getByRole("listbox").press("Home");
    console.log(`\nScrolling it fully unfolded, ${await timeScrolling(editor, "events", ".cell")}`);
  } finally {
    await editor.close();
  }
}
