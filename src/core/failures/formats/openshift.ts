// openshift-tests runs each spec in a process of its own, and prints its output whole once it has ended:
//
//   fail [example.com/pool/pool.go:88]: Unexpected error: …
//
//   failed: (1m2s) 2021-03-04T10:11:12 "[sig-apps] Pool frees a slot"
import type { Line } from "../../log/lines";
import type { Failure } from "../../model";
import type { Format, FormatReader } from "../scan/stream";
import { bareFailure, failureOf } from "../settle/findings";
import { UNSHOWN } from "../settle/halves";
import { collect } from "./collect";

const FAILURE = /^fail \[(\S{1,1000}\.go):(\d+)\]: (.*)/;
const OUTCOME = /^(passed|failed|skipped): \([\dhms.]+\) [\dT:-]{19} "(.*)"$/;
const AFTER_MESSAGE = /^(?:(?:started|passed|failed|skipped): |Ginkgo exit error )/;

export const openshift: Format = {
  starts: "fps",
  open(stream): FormatReader {
    /** The failure that waits for its name. */
    let unnamed: Failure | undefined;
    let lastOutcome = 0;
    const add = (failure: Failure, test: string | undefined): void => {
      // Newer releases print Ginkgo's own report as well.
      const reported = stream.record.others.at(-1);
      if (reported?.framework && reported.logLine > lastOutcome) return;
      stream.add({
        ...failure,
        test,
        framework: "ginkgo",
        before: stream.journal.eventsIn(lastOutcome, failure.logLine),
      });
    };
    return {
      read(text, line): boolean {
        const [, outcome, name] = OUTCOME.exec(text) ?? [];
        if (!outcome && !FAILURE.test(text)) return false;
        stream.endBlock();
        stream.findings.sawTests = true;
        if (outcome) {
          if (outcome === "failed") add(unnamed ?? bareFailure("assertion", UNSHOWN, line.logLine), name);
          unnamed = undefined;
          lastOutcome = line.logLine;
        } else {
          const read = (lines: Line[]): void => {
            if (unnamed) add(unnamed, undefined);
            lastOutcome = unnamed?.span.end ?? lastOutcome;
            unnamed = openshiftFailureIn(lines);
          };
          collect(stream, line, (next) => !AFTER_MESSAGE.test(next) && !FAILURE.test(next), read);
        }
        return true;
      },
      finish(): void {
        if (unnamed) add(unnamed, undefined);
      },
    };
  },
};

export function openshiftFailureIn(lines: Line[]): Failure {
  const [first, ...rest] = lines as [Line, ...Line[]];
  const [, file = "", line, words] = FAILURE.exec(first.text.trim()) ?? [];
  return failureOf("assertion", {
    text: [words, ...rest.map(({ text }) => text)].join("\n").trim(),
    role: "failure",
    location: { file, line: Number(line) },
    logLine: first.logLine,
    endLogLine: (rest.findLast(({ text }) => text.trim() !== "") ?? first).logLine,
  });
}
