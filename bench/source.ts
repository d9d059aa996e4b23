// Source lookup in a workspace of Kubernetes's shape, and in one ten times as large, beside a glob for the same name.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { glob } from "tinyglobby";
import type { FailureContext } from "../src/core/gocode/clue";
import type { SourceLocation } from "../src/core/model";
import { SourceLocator } from "../src/io/workspace/locator";
import { measureGuesses } from "./guess";
import { measureShifts } from "./shifts";

const SIZES = process.env.FLAKELENS_BENCH_QUICK ? [2_000] : [25_000, 250_000];
const FILES_IN_PACKAGE = 5;
/** One package in so many has the files that are looked for. */
const SPACING = 50;
const PADDING = '\nfunc helper(a, b int) string {\n\treturn fmt.Sprintf("%d of %d", a, b)\n}\n'.repeat(200);

const folderOf = (n: number): string => `pkg/area${n % 40}/group${Math.floor(n / 400)}/p${n}`;

export async function run(): Promise<void> {
  console.log("| files | lookup | first | again | first ÷ a glob for the name |\n| --- | --- | --- | --- | --- |");
  for (const size of SIZES) {
    const root = mkdtempSync(join(tmpdir(), "flakelens-bench-"));
    try {
      await measure(root, size);
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }
  await measureShifts();
  await measureGuesses();
}

async function measure(root: string, size: number): Promise<void> {
  writeWorkspace(root, size / FILES_IN_PACKAGE);
  const n = 7 * SPACING;
  const test = { file: "reconciler_test.go", line: 4 };
  const lookups: [string, SourceLocation, FailureContext][] = [
    ["a bare name, with its package", test, { package: `example.com/big/${folderOf(n)}` }],
    ["a bare name, by the test", test, { test: `TestSync${n}` }],
    [
      "a klog line, by its words",
      { file: "controller.go", line: 4 },
      { kind: "log-error", message: `pool ${n} failed: EOF` },
    ],
    ["a CI checkout's path", { file: `/home/runner/work/big/big/${folderOf(n)}/controller.go`, line: 4 }, {}],
  ];

  await glob("**/controller.go", { cwd: root });
  const globbing = await millis(() => glob("**/controller.go", { cwd: root }));
  for (const [title, location, context] of lookups) {
    const locator = new SourceLocator([root]);
    const locate = async (): Promise<void> => {
      const { file } = await locator.locate(location, { ...context, location });
      if (!file?.startsWith(join(root, folderOf(n), "/"))) throw new Error(`${title}: found ${file}`);
    };
    const [first, again] = [await millis(locate), await millis(locate)];
    const cells = [
      size.toLocaleString("en"),
      title,
      `${first.toFixed(0)} ms`,
      `${again.toFixed(0)} ms`,
      (first / globbing).toFixed(2),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

function writeWorkspace(root: string, packages: number): void {
  writeFileSync(join(root, "go.mod"), "module example.com/big\n");
  for (let n = 0; n < packages; n++) {
    const folder = join(root, folderOf(n));
    mkdirSync(folder, { recursive: true });
    const files: Record<string, string> =
      n % SPACING === 0
        ? {
            "reconciler_test.go": `package p\n\nfunc TestSync${n}(t *testing.T) {\n\tt.Fatal(err)\n}\n${PADDING}`,
            "controller.go": `package p\n\nfunc sync() {\n\tklog.Errorf("pool ${n} failed: %v", err)\n}\n${PADDING}`,
          }
        : { [`p${n}.go`]: "", [`p${n}_test.go`]: "" };
    for (const [name, text] of Object.entries({ ...files, "doc.go": "", "types.go": "", OWNERS: "" })) {
      writeFileSync(join(folder, name), text);
    }
  }
}

async function millis(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
