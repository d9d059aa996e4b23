// The diff page on a 100,000-node object in the real editor, beside the same page on a tiny one.
import { Editor } from "../test/support/editor";
import { scratch } from "../test/support/files";
import { timeScrolling } from "./scrolling";

const FIELDS_PER_POD = 10;

function failure(test: string, nodes: number): string {
  const dump = (changed: boolean): string => {
    const pods = Array.from({ length: nodes / FIELDS_PER_POD }, (_, n) => {
      const restarts = changed && n % 1000 === 1 ? 1 : 0;
      return `{Name:pod-${n} Node:node-${n % 97} Ready:true Restarts:${restarts} Priority:${n % 7} Limits:{CPU:2 Memory:512 Pids:64}}`;
    });
    return `{Pods:[${pods.join(" ")}]}`;
  };
  return `--- FAIL: ${test} (0.01s)\n    pods_test.go:12: got ${dump(true)}, want ${dump(false)}\n`;
}

export async function run(): Promise<void> {
  const sizes = process.env.FLAKELENS_BENCH_QUICK ? [20, 10_000] : [20, 100_000];
  const logs = {
    "warm.log": failure("TestWarm", 30),
    ...Object.fromEntries(sizes.map((n) => [`${n}.log`, failure(`Test${n}`, n)])),
  };
  const editor = await Editor.open({ folder: scratch(logs) });
  const open = async (name: string): Promise<number> => {
    await editor.run("View: Close All Editors");
    await editor.openFile(name);
    await editor.lens("Show diff").hover();
    const began = performance.now();
    await editor.lens("Show diff").click();
    await editor.webview.locator(".row.changed").first().waitFor();
    return performance.now() - began;
  };
  try {
    // The first webview of a window also installs the editor's service worker.
    await open("warm.log");
    console.log("| nodes | click to the first changed row | against the smallest |\n| ---: | ---: | ---: |");
    let smallest: number | undefined;
    for (const nodes of sizes) {
      const times = [await open(`${nodes}.log`), await open(`${nodes}.log`), await open(`${nodes}.log`)];
      const median = times.sort((a, b) => a - b)[1] ?? 0;
      smallest ??= median;
      console.log(`| ${nodes.toLocaleString("en")} | ${median.toFixed(0)} ms | ${(median / smallest).toFixed(1)}× |`);
    }
    await editor.webview.getByRole("button", { name: "Show equal parts" }).click();
    await editor.webview.locator('[aria-label="Show equal parts"][aria-pressed=true]').waitFor();
    console.log(`\nScrolling it fully expanded, ${await timeScrolling(editor, "tree", ".row")}`);
  } finally {
    await editor.close();
  }
}
