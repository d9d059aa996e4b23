// A Ginkgo failure without its header, as report pages show it and people quote it:
//
//   /src/pool_test.go:12
//   Expected
//       <int>: 0
//   to equal
//       <int>: 1
//   /src/pool_test.go:14
//
// A whole log streams such lines too, so they count only where nothing else tells of a test.
import type { Line } from "../../log/lines";
import { isBlank } from "../../log/text";
import type { Failure } from "../../model";
import type { Format } from "../scan/stream";
import { placeIn } from "../stacks/frames";
import { readPageBlock, titleAbove } from "./ginkgoPage";
import { readCutFailure, readFailureV1, specName } from "./ginkgoSpec";

const GOMEGA =
  /^(?:Expected(?: error:| success, but.*)?|Unexpected error:|(?:Timed out|Failed) after [\d.]+s\.|\[FAILED\] \S.*)$/;
const GOMEGA_VALUE = /^\s*<.{1,300}>: ?/;
/** How Kubernetes' e2e framework stamps a failure. */
const STAMPED = /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d\.\d{3}: (?!INFO:|WARNING:)/;
const LINES_SEARCHED = 2000;
const MAX_MESSAGE_LINES = 200;

export const ginkgoExcerpt: Format = {
  starts: "",
  open: (stream) => ({
    read: () => false,
    finish(): void {
      if (stream.findings.sawTests || stream.tests.open.size > 0 || stream.record.others.length > 0) return;
      const lines = stream.journal.after(0, LINES_SEARCHED);
      // Gomega in a plain test, pasted without its indentation.
      if (lines.some(({ text }) => /^\S+_test\.go:\d+:/.test(text))) return;
      for (const failure of excerptsIn(lines)) {
        stream.add({ ...failure, framework: "ginkgo" });
        stream.findings.sawTests = true;
      }
    },
  }),
};

function excerptsIn(printed: Line[]): Failure[] {
  const lines = printed.filter(({ text }) => !isBlank(text));
  const isPlace = (line: Line | undefined): boolean => !line?.text.includes(" +0x") && !!placeIn(line?.text ?? "");
  const failures: Failure[] = [];
  for (let at = 0; at < lines.length; at++) {
    const text = lines[at]?.text.trim() ?? "";
    const rest = lines.slice(at, at + MAX_MESSAGE_LINES);
    const pasted = text.startsWith("{") ? pageBlockAt(printed, rest[0] as Line) : [];
    const block = readPageBlock(pasted);
    if (block) {
      failures.push({ ...block, test: titleAbove(printed, block.logLine) });
      at += pasted.filter((line) => !isBlank(line.text)).length - 1;
      continue;
    }
    const underPlace = isPlace(lines[at - 1]);
    if (!GOMEGA.test(text) && !(underPlace && STAMPED.test(text))) continue;
    const length = rest.findIndex(isPlace) + 1;
    const own = length > 0 ? rest.slice(0, length) : withoutProse(rest);
    const isGomegas = /after [\d.]+s\.$/.test(text) && text.startsWith("[FAILED]");
    if (length === 0 && !underPlace && !isGomegas && !own.some((line) => GOMEGA_VALUE.test(line.text))) continue;
    const heading = underPlace ? lines[at - 2] : undefined;
    const failure = length > 0 ? readFailureV1(own, "Failure") : readCutFailure(own);
    const test = heading?.text.includes("[It]") ? specName(heading, false) : titleAbove(printed, own[0]?.logLine ?? 0);
    if (failure) failures.push({ ...failure, test });
    at += own.length - 1;
  }
  return failures;
}

/** With no place to end it, a message ends at the first gap in the log. */
function withoutProse(lines: Line[]): Line[] {
  const gap = lines.findIndex(({ logLine }, index) => logLine > (lines[0]?.logLine ?? 0) + index);
  return gap < 0 ? lines : lines.slice(0, gap);
}

/** Up to the brace that closes it, or the end of the paste. */
function pageBlockAt(printed: Line[], first: Line): Line[] {
  const from = printed.indexOf(first);
  const lines = withoutProse(printed.slice(from, from + MAX_MESSAGE_LINES));
  const end = lines.findIndex(({ text }) => /^\}$|\.go:\d+\}$/.test(text.trimEnd()));
  return end < 0 ? lines : lines.slice(0, end + 1);
}
