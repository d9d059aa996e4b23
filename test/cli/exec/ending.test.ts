import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cliPath, run } from "../../support/cli";
import { scratch } from "../../support/files";
import { endings } from "./support";

async function until(holds: () => boolean | Promise<boolean>) {
  while (!(await holds())) await sleep(20);
}

/** A zombie has ended: it only waits for a parent that collects it. */
async function hasEnded(pid: string) {
  return /^(Z.*)?$/.test((await run("ps", ["-o", "stat=", "-p", pid])).stdout.trim());
}

describe("a loop that is ended", () => {
  /** Gives what it left in its temporary directory, once the test and the test's child have gone. */
  async function endBy(signal: NodeJS.Signals): Promise<string[]> {
    const [TMPDIR, PIDS] = [scratch(), join(scratch(), "pids")];
    const loop = spawn(process.execPath, [cliPath, "loop", "--run", "TestStartsChild"], {
      cwd: endings,
      env: { ...process.env, TMPDIR, PIDS },
      stdio: "ignore",
    });
    await until(() => existsSync(PIDS));
    loop.kill(signal);
    await once(loop, "exit");
    for (const pid of readFileSync(PIDS, "utf8").split(" ")) await until(() => hasEnded(pid));
    return readdirSync(TMPDIR);
  }

  it("by Ctrl-C leaves no process and no temporary file", async () => assert.deepEqual(await endBy("SIGINT"), []));

  it("by SIGKILL leaves no process, though it had no time to clean up", async () =>
    assert.notDeepEqual(await endBy("SIGKILL"), []));
});
