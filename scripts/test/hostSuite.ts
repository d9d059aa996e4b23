// Runs inside the extension host.
import { appendFileSync } from "node:fs";
import type { HostEvent } from "./hostEvents";

function report(event: HostEvent): void {
  appendFileSync(process.env.FLAKELENS_HOST_EVENTS ?? "", `${JSON.stringify(event)}\n`);
}

const reportFailure = (title: string, error: Error): void =>
  report({ type: "fail", title, error: error.stack?.includes(error.message) ? error.stack : error.message });

export async function runSuite(loadTests: () => void): Promise<void> {
  try {
    const { default: Mocha } = await import("mocha");
    const mocha = new Mocha({ timeout: 120_000, reporter: "min", forbidPending: true, grep: process.env.GREP });
    mocha.suite.emit("pre-require", globalThis, "host", mocha);
    loadTests();
    await new Promise((done) =>
      mocha
        .run(done)
        .on("pass", (test) => report({ type: "pass", title: test.fullTitle() }))
        .on("fail", (test, error) => reportFailure(test.fullTitle(), error)),
    );
  } catch (error) {
    reportFailure("loading the tests", error as Error);
  }
  report({ type: "end" });
}
