//   ==================== Test output for //pool:pool_test:
//   //pool:pool_test                    FAILED in 0.4s
import { copyOf } from "../../log/text";
import type { Failure } from "../../model";
import type { Format, FormatReader } from "../scan/stream";
import { bareFailure } from "../settle/findings";

const OUTPUT = /^={20} Test output for (\S+?)(?: \(.*\))?:$/;
const SUMMARY = /^(@{0,2}[\w.~+-]*\/\/\S+) +(?:\(.{1,30}\) )?(PASSED|FAILED TO BUILD|FAILED|TIMEOUT|FLAKY|NO STATUS)\b/;
const END = "=".repeat(80);

export const bazel: Format = {
  starts: "=/@",
  open(stream): FormatReader {
    const { findings } = stream;
    const explained = new Set<string>();
    const unexplained = new Map<string, Failure>();
    let output: { target: string; failuresBefore: number } | undefined;
    const endOutput = (logLine: number): void => {
      stream.endProcess({ logLine });
      if (output && findings.failures.size > output.failuresBefore) explained.add(output.target);
      output = undefined;
    };
    let sawOutput = false;
    return {
      read(text, { logLine }): boolean {
        const target = OUTPUT.exec(text)?.[1];
        if (target || (output && text === END)) {
          endOutput(logLine);
          if (target) output = { target: copyOf(target), failuresBefore: findings.failures.size };
          sawOutput = true;
          return true;
        }
        const [, name, status] = SUMMARY.exec(text) ?? [];
        if (!name) return false;
        endOutput(logLine);
        findings.sawTests = true;
        if (status === "FAILED TO BUILD") findings.raiseAlarm("build", text, logLine);
        // With --test_output=streamed, Bazel does not say which target printed a failure.
        const mayBeShown = explained.has(name) || (!sawOutput && findings.failures.size > 0);
        if ((status === "FAILED" || status === "TIMEOUT") && !mayBeShown && findings.admits(logLine)) {
          const message = copyOf(`${name} ${status === "FAILED" ? "failed" : "timed out"} without a test result.`);
          unexplained.set(copyOf(name), {
            ...bareFailure(status === "FAILED" ? "panic" : "timeout", message, logLine),
            endedRun: true,
          });
        }
        return true;
      },
      finish(): void {
        for (const failure of unexplained.values()) findings.failures.add(failure);
      },
    };
  },
};
