// A leak check in TestMain prints after `PASS`:
//
//   goleak: Errors on successful test run: found unexpected goroutines:
//   [Goroutine 7 in state chan send, with example.com/pool.fill on top of the stack:
import { asLeak, isLeakReport } from "../messages/assertions";
import type { Format } from "../scan/stream";
import { failureOf } from "../settle/findings";
import { collect, GO_TEST_LINE } from "./collect";

const START = /^(?:goleak: Errors|found unexpected goroutines|(?:Unexpected|Too many) goroutines running after)/;

export const leak: Format = {
  starts: "gfUT",
  // Kubernetes' integration tests pass goleak's report to klog.
  mayBeLogged: true,
  open: (stream) => ({
    read(text, line, indent): boolean {
      // Inside a test it is part of a message.
      if (!START.test(text) || !isLeakReport(text) || (indent > 0 && stream.tests.owner)) return false;
      let closed = false;
      const belongs = (next: string): boolean => {
        if (closed || GO_TEST_LINE.test(next)) return false;
        closed = next.trimEnd() === "]";
        return true;
      };
      collect(stream, line, belongs, (lines) => {
        const report = lines.map((each) => each.text.trim()).join("\n");
        const endLogLine = lines.at(-1)?.logLine ?? line.logLine;
        const message = { text: report, role: "failure" as const, logLine: line.logLine, endLogLine };
        stream.add({ ...asLeak(failureOf("leak", message), [message]), messages: [] });
      });
      return true;
    },
  }),
};
