// Activation in a real editor; the language server while a 10 MB log is typed in; its memory after 200 logs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectRoot } from "../scripts/project";
import { analyse } from "../src/core/failures/reader";
import { ViewLineRequest } from "../src/server/protocol/views";
import { Editor } from "../test/support/editor";
import { scratch } from "../test/support/files";
import { type RunningServer, startServer } from "./editorServer";

const quick = Boolean(process.env.FLAKELENS_BENCH_QUICK);
const examples = join(projectRoot, "examples");

const NEXT_FRAME = "new Promise(requestAnimationFrame)";

type Row = [what: string, measured: string, beside: string];

export async function run(): Promise<void> {
  const server = await startServer();
  const rows: Row[] = [];
  try {
    rows.push(...(await memory(server)), ...(await typing(server)));
  } finally {
    server.stop();
  }
  if (!quick) rows.push(await activation(), await keystrokes());
  console.log("| | measured | in the same run |\n| --- | --- | --- |");
  for (const row of rows) console.log(`| ${row.join(" | ")} |`);
}

/** Passing tests with a controller's chatter, and the example's three failures after each megabyte. */
function logOf(megabytes: number, salt: number): string {
  const failures = readFileSync(join(examples, "logs", "unit-tests.log"), "utf8");
  const passing = (test: number): string => {
    const name = `TestSync${salt}x${test}`;
    const chatter = `I0301 10:00:00.000000    4211 sync.go:${test % 900}] "Synced" key="shop/web-${test}" took="4ms"\n`;
    return `=== RUN   ${name}\n${chatter.repeat(11)}--- PASS: ${name} (0.01s)\n`;
  };
  const megabyte = `${Array.from({ length: 1000 }, (_, test) => passing(test)).join("")}${failures}`;
  return megabyte.repeat(megabytes);
}

async function memory(server: RunningServer): Promise<Row[]> {
  const logs = quick ? 20 : 200;
  const uriOf = (index: number): string => `untitled:${index}`;
  await server.open(uriOf(-1), logOf(1, 0));
  await server.close(uriOf(-1));
  const before = await server.heap();
  for (let index = 0; index < logs; index++) await server.open(uriOf(index), logOf(1, index));
  const open = await server.heap();
  for (let index = 0; index < logs; index++) await server.close(uriOf(index));
  const beside = `${megabytes(before)} before, ${megabytes(open)} with all open`;
  return [[`The server's heap after ${logs} logs of 1 MB are closed`, megabytes(await server.heap()), beside]];
}

async function typing(server: RunningServer): Promise<Row[]> {
  const { connection } = server;
  const size = quick ? 2 : 10;
  const [uri, text] = ["untitled:typed", logOf(size, 0)];
  await server.open(uri, text);
  analyse(text);
  const read = `one whole read takes ${milliseconds(await timed(async () => analyse(text)))}`;

  const waits: number[] = [];
  let done = false;
  const asking = (async () => {
    for (; !done; await sleep(5))
      waits.push(await timed(() => connection.sendRequest(ViewLineRequest, { uri: "", logLine: 1 })));
  })();
  const top = { line: 0, character: 0 };
  for (let version = 1; version <= (quick ? 10 : 60); version++) {
    // Some pauses are long enough for a read to begin, which the next key cancels.
    await sleep(version % 5 === 0 ? 230 : 90);
    const contentChanges = [{ range: { start: top, end: top }, text: "x" }];
    await connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
  }
  const fresh = await timed(() => connection.sendRequest("textDocument/codeLens", { textDocument: { uri } }));
  done = true;
  await asking;

  const spread = spreadOf(waits, [0.5, 0.99, 1]);
  return [
    [`Wait for the server while typing in ${size} MB: median, 99th percentile, longest`, spread, read],
    ["From the last key to fresh lenses", milliseconds(fresh), read],
  ];
}

/** As the editor reports it, which includes loading the code. A window that is starting keeps the cores busy. */
async function activation(): Promise<Row> {
  const editor = await Editor.open({ folder: examples, file: "logs/unit-tests.log" });
  try {
    await editor.lens("Go to source").waitFor();
    await editor.run("Developer: Show Running Extensions");
    const timeOf = async (name: RegExp): Promise<string> => {
      const row = editor.page.locator(".extension", { has: editor.page.locator(".name", { hasText: name }) });
      return `${/\d+/.exec(await row.locator(".activation-time").innerText())} ms`;
    };
    return [
      "Activation as the window starts",
      await timeOf(/^Flakelens$/),
      `the built-in Emmet takes ${await timeOf(/^Emmet$/)}`,
    ];
  } finally {
    await editor.close();
  }
}

/** In the real editor, beside the same file in VS Code's own Log language. */
async function keystrokes(): Promise<Row> {
  const sentence = "the quick brown fox jumps over the lazy dog and back";
  const typeWith = async (detectLogs: boolean): Promise<string> => {
    const folder = scratch({ "ten.log": logOf(10, 0) });
    const settings = { "flakelens.detectLogs": detectLogs, "workbench.editorLargeFileConfirmation": 100 };
    const editor = await Editor.open({ folder, settings });
    try {
      await editor.openFile("ten.log", 2);
      if (detectLogs) await editor.page.locator('.activitybar .badge[aria-label*="failures"]').waitFor();
      await sleep(20_000);
      const waits: number[] = [];
      for (const key of sentence) {
        await sleep(100);
        waits.push(await timed(() => editor.page.keyboard.type(key).then(() => editor.page.evaluate(NEXT_FRAME))));
      }
      await editor.line(sentence).waitFor();
      return spreadOf(waits, [0.5, 1]);
    } finally {
      await editor.close();
    }
  };
  const what = "From a key to the next frame in 10 MB: median, longest";
  return [what, await typeWith(true), `as a plain Log: ${await typeWith(false)}`];
}

function spreadOf(waits: number[], shares: number[]): string {
  const sorted = waits.toSorted((first, second) => first - second);
  return shares.map((share) => milliseconds(sorted[Math.ceil(sorted.length * share) - 1] ?? 0)).join(", ");
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const milliseconds = (amount: number): string => `${amount.toFixed(amount < 10 ? 1 : 0)} ms`;
const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;
