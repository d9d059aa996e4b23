import assert from "node:assert/strict";
import { type ChildProcess, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { analyse } from "../../../src/core/failures/reader";
import type { LoopEvent } from "../../../src/loop/events";
import { cliPath, run } from "../../support/cli";
import { scratch } from "../../support/files";
import { cacheEnv, checkout } from "./support";

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 90_000; !(await holds()); await sleep(50)) assert.ok(Date.now() < end, what);
}

/** A process that nobody has reaped yet has ended too. */
async function isRunning(pid: string): Promise<boolean> {
  const { stdout } = await run("ps", ["-o", "stat=", "-p", pid]);
  return /^\s*[^Z\s]/.test(stdout);
}

describe("a loop that is stopped midway", () => {
  const cwd = checkout();
  const args = ["loop", "./forever"];
  const direct = (env: NodeJS.ProcessEnv) => spawn(process.execPath, [cliPath, ...args], { cwd, env, stdio: "ignore" });
  const forked = (env: NodeJS.ProcessEnv) => fork(cliPath, args, { cwd, env, execArgv: [], stdio: "ignore" });
  const inShell = (env: NodeJS.ProcessEnv) =>
    spawn("sh", ["-c", '"$@"; true', "sh", process.execPath, cliPath, ...args], { cwd, env, stdio: "ignore" });
  const ways: [string, typeof direct, (child: ChildProcess) => unknown][] = [
    ["Ctrl-C", direct, (child) => child.kill("SIGINT")],
    ["SIGTERM", direct, (child) => child.kill("SIGTERM")],
    ["a request", forked, (child) => child.send({ type: "cancel" })],
    ["a parent that disconnects", forked, (child) => child.disconnect()],
    ["a parent that is killed", inShell, (child) => child.kill("SIGKILL")],
  ];
  for (const [way, start, stop] of ways) {
    it(`by ${way} leaves no process and no temporary file`, async () => {
      const [pids, temporary] = [scratch(), scratch()];
      const child = start({ ...process.env, ...cacheEnv, PID_DIRECTORY: pids, TMPDIR: temporary });
      try {
        await until("the test never started", () => readdirSync(pids).length >= 2);
        assert.notDeepEqual(readdirSync(temporary), []);
        stop(child);
        for (const pid of readdirSync(pids)) await until(`${pid} still runs`, async () => !(await isRunning(pid)));
        await until("temporary files are left", () => readdirSync(temporary).length === 0);
        await until("the loop still runs", () => child.exitCode !== null || child.signalCode !== null);
      } finally {
        child.kill();
      }
    });
  }
});

describe("a forked loop", () => {
  const cwd = checkout();

  async function eventsOf(args: string[], onEvent: (event: LoopEvent, child: ChildProcess) => void, first?: object) {
    const child = fork(cliPath, args, { cwd, env: { ...process.env, ...cacheEnv }, execArgv: [], stdio: "ignore" });
    const events: LoopEvent[] = [];
    child.on("message", (event: LoopEvent) => {
      events.push(event);
      onEvent(event, child);
    });
    if (first) child.send(first);
    await Promise.all([once(child, "exit"), once(child, "disconnect")]);
    return events;
  }

  it("hunts the failure that it is sent, reports another, and gives its counts when cancelled", async () => {
    const [failure] = analyse(
      "--- FAIL: TestDraw (0.00s)\n    twofold_test.go:99: the table is on fire\nFAIL\n",
    ).failures;
    const events = await eventsOf(
      ["loop", "./twofold", "--hunt-from-parent"],
      (event, child) => event.type === "searching" && event.runs > 40 && child.send({ type: "cancel" }, () => {}),
      { type: "hunt", failure },
    );
    const last = events.at(-1);
    assert.deepEqual(events[0], { type: "building", test: { package: "./twofold", run: "^TestDraw$" } });
    assert.ok(events.some(({ type }) => type === "otherFailure"));
    assert.ok(last?.type === "loopResult");
    assert.deepEqual([last.result.outcome, last.result.cancelled], ["passed", true]);
    assert.match(readFileSync(last.result.rates[0]!.log!, "utf8"), /--- FAIL: TestDraw/);
  });

  it("keeps the failure and a replay when cancelled while it shrinks", async () => {
    const events = await eventsOf(
      ["loop", "./relay"],
      ({ type }, child) => type === "shrinking" && child.send({ type: "cancel" }, () => {}),
    );
    const last = events.at(-1);
    assert.ok(last?.type === "loopResult" && last.result.replay);
    assert.match(last.result.notes.join(), /Shrinking was stopped/);
  });

  it("sends an error with its hint", async () => {
    const [error] = await eventsOf(["verify", "go.mod"], () => {});
    assert.deepEqual(error, {
      type: "error",
      message: "go.mod is not a Flakelens replay.",
      hint: "`flakelens loop` writes one.",
    });
  });
});
