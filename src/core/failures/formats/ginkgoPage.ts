// A failed spec as Prow's page shows it, which people paste whole or in part.
//
//   Pool Suite: [It] Pool counts expand_less 2s        e2e suite: Pool counts expand_less 2s
//   {Expected … failed [FAILED] Expected …             { Failure /src/pool_test.go:12
//   In [It] at: /src/pool_test.go:14 @ …               Expected …
//   }                                                  /src/pool_test.go:14}
import type { Line } from "../../log/lines";
import type { Failure } from "../../model";
import { readCutFailure, readFailureV1 } from "./ginkgoSpec";
import { openshiftFailureIn } from "./openshift";

const OPENS_V1 = /^\{ ?Failure \S+\.go:\d+$/;
const OPENS_V2 =
  /^\{(?: ?(?:failed|panicked|timedout) \[[A-Z]+\] |(?:Timed out|Failed) after \d|Expected\b|Unexpected error:)/;
const OPENS_OPENSHIFT = /^\{ {0,2}(?=fail \[\S+\.go:\d+\]: )/;
const SECOND_COPY = / (?:failed|panicked|timedout) \[[A-Z]+\] .*/;

/** The failure that starts at the first of these lines, where that opens one of Prow's blocks. */
export function readPageBlock(lines: Line[]): Failure | undefined {
  const [first, ...rest] = lines;
  const text = first?.text.trim() ?? "";
  if (OPENS_V1.test(text)) {
    const end = rest.findIndex((line) => /^\S.*\.go:\d+\}$/.test(line.text.trimEnd()));
    const own = end < 0 ? rest : rest.slice(0, end + 1);
    return readFailureV1(
      own.map((line, at) => (at === end ? { ...line, text: line.text.trimEnd().slice(0, -1) } : line)),
      "Failure",
    );
  }
  if (first && OPENS_OPENSHIFT.test(text)) {
    const own = rest.filter((line) => !/^(?:Ginkgo exit error |\}$)/.test(line.text));
    return openshiftFailureIn([{ ...first, text: text.replace(OPENS_OPENSHIFT, "") }, ...own]);
  }
  if (!first || !OPENS_V2.test(text)) return undefined;
  if (/^\{ ?\w+ \[/.test(text)) return readCutFailure(lines);
  // The page prints the message twice, and only the first copy is whole where the paste was cut.
  const own = [{ ...first, text: text.slice(1) }, ...rest];
  const end = own.findIndex((line) => SECOND_COPY.test(line.text));
  return readCutFailure(
    end < 0 ? own : own.slice(0, end + 1).map((line) => ({ ...line, text: line.text.replace(SECOND_COPY, "") })),
  );
}
