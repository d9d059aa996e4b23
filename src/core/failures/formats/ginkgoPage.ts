// A failed spec as Prow's page shows it, which people paste whole or in part.
//
//   Pool Suite: [It] Pool counts expand_less 2s        e2e suite: Pool counts expand_less 2s
//   {Expected … failed [FAILED] Expected …             { Failure /src/pool_test.go:12
//   In [It] at: /src/pool_test.go:14 @ …               Expected …
//   }                                                  /src/pool_test.go:14}
import type { Line } from "../../log/lines";
import type { Failure } from "../../model";
import { placeIn } from "../stacks/frames";
import { readCutFailure, readFailureV1, specName } from "./ginkgoSpec";

/** A suite's name comes before a colon. People also quote Ginkgo's own line, in which `[It]` follows the containers. */
const TITLE =
  /^[\s`*-]*(?:(?:[^[\]<>]{1,150}: ?)?([^:<>]{0,500}\[It\] .{1,1000})|[^[\]<>]{1,150}: (.{1,1000} expand_(?:less|more).*))$/;
const AFTER_TITLE = /(?:\s+(?:expand_(?:less|more)|(?:\d+[hm])*\d+s))*[\s`]*$/;
const OPENS_V1 = /^\{ ?Failure \S+\.go:\d+$/;
const OPENS_V2 =
  /^\{(?: ?(?:failed|panicked|timedout) \[[A-Z]+\] |(?:Timed out|Failed) after \d|Expected\b|Unexpected error:)/;
const SECOND_COPY = / (?:failed|panicked|timedout) \[[A-Z]+\] .*/;

/** The spec that the page names last before a line. */
export function titleAbove(lines: Line[], logLine: number): string | undefined {
  const at = lines.findLastIndex((line) => line.logLine < logLine && TITLE.test(line.text));
  const title = lines[at];
  // In Ginkgo's own report, each container stands above its place.
  let start = at;
  while (start >= 2 && placeIn(lines[start - 1]?.text ?? "")) start -= 2;
  const containers = lines
    .slice(start, Math.max(0, at))
    .filter((_, index) => index % 2 === 0)
    .map(({ text }) => `${text.trim()} `)
    .join("");
  const [, marked, plain] = TITLE.exec(title?.text ?? "") ?? [];
  return (
    title &&
    specName({ ...title, text: containers + (marked ?? plain ?? "").replace(AFTER_TITLE, "") }, marked !== undefined)
  );
}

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
  if (!first || !OPENS_V2.test(text)) return undefined;
  if (/^\{ ?\w+ \[/.test(text)) return readCutFailure(lines);
  // The page prints the message twice, and only the first copy is whole where the paste was cut.
  const own = [{ ...first, text: text.slice(1) }, ...rest];
  const end = own.findIndex((line) => SECOND_COPY.test(line.text));
  return readCutFailure(
    end < 0 ? own : own.slice(0, end + 1).map((line) => ({ ...line, text: line.text.replace(SECOND_COPY, "") })),
  );
}
