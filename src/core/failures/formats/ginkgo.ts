//   • [FAILED] [0.003 seconds]                 • Failure [0.003 seconds]
//   Pool [It] frees a slot                     Pool
//   /src/pool_test.go:12                       /src/pool_test.go:10
//                                                frees a slot [It]
//     [FAILED] Expected …                        /src/pool_test.go:12
//     In [It] at: /src/pool_test.go:14 @ …
//   ------------------------------
import type { Line } from "../../log/lines";
import { copyOf } from "../../log/text";
import type { Failure, SourceLocation } from "../../model";
import type { Format, FormatReader, Stream } from "../scan/stream";
import { bareFailure } from "../settle/findings";
import { UNSHOWN } from "../settle/halves";
import { placeIn } from "../stacks/frames";
import { collect, GO_TEST_LINE, RUNTIME_LINE } from "./collect";
import { excerptsIn } from "./ginkgoExcerpt";
import {
  FAILED_AT,
  kindOf,
  opensFailure,
  readCutFailure,
  readFailuresV2,
  readFailureV1,
  readHeading,
  readTimeline,
  specName,
} from "./ginkgoSpec";
import { titleAbove, titleBelow } from "./ginkgoTitles";

const RULE = "-".repeat(30);
const HEADER_V2 =
  /^(?:[•+↺RSP]+!? |(\[[\w ()]+\]) )\[(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED|FLAKEY TEST)[^\]]{0,60}\](?: \[[\w .-]{1,60}\])*$/;
const HEADER_V1 = /^(?:[•+SP]*[•+](?:!|\.\.\.)? )?(Failure|Panic|Timeout)(?: in Spec \w+ \(\w+\))? \[[\d.]+ seconds\]$/;
const SUMMARY_ENTRY = /^\[(Fail|FAIL|Panic!|PANICKED!|Timeout\.\.\.|TIMEDOUT|INTERRUPTED|ABORTED)\] (.+)/;
const TOTALS = /^(?:(FAIL|SUCCESS)! (?:- .{0,200})?-- \d+ Passed|Ran \d+ of \d+ Specs in |Summarizing \d+ Failures?:)/;
const SKIPPED = /^\s*(?:S+ |\[[\w ]+\] )?\[SKIPPED\]/;

export const ginkgo: Format = { starts: "-•+[FPTSRI:EABJD", open: (stream) => new GinkgoReader(stream) };

class GinkgoReader implements FormatReader {
  /** The lines of the last two rows of dashes. A spec's output may stand above the row that opens its report. */
  private rules = [0, 0];
  /** What a summary will repeat: the failed specs, and by its place each failure that has no name. */
  private readonly failedSpecs = new Set<string>();
  private readonly nameless = new Map<string, Failure>();
  /** Whether `In [It] at:` came without a `• [FAILED]` header: under -v it follows, and an excerpt lacks it. */
  private headless = false;

  constructor(private readonly stream: Stream) {}

  read(spaced: string, line: Line, indent: number): boolean {
    if ("I:EABJD".includes(spaced.charAt(0))) {
      // Spares klog's `I0102` and `E0102` lines the search.
      this.headless ||= spaced.charAt(1) > "9" && FAILED_AT.test(spaced.trimEnd());
      return false;
    }
    const text = withBullets(spaced.trimEnd());
    const totals = TOTALS.exec(text);
    if (text === RULE || totals) {
      this.stream.endBlock();
      this.finish();
      this.rules = [this.rules[1] ?? 0, line.logLine];
      if (totals) this.stream.findings.sawTests = true;
      if (totals?.[1] === "FAIL") this.stream.findings.raiseAlarm("assertion", text, line.logLine);
      return true;
    }
    const v2 = HEADER_V2.exec(text)?.[2];
    const state = v2 ?? HEADER_V1.exec(text)?.[1];
    if (state) this.beginSpec(line, indent, state, v2 !== undefined);
    return state !== undefined || this.readSummaryEntry(text, line);
  }

  finish(): void {
    const lines = this.headless ? this.prelude() : [];
    this.headless = false;
    // A skipped spec's reason also ends in `In [It] at:`.
    if (lines.some(({ text }) => SKIPPED.test(text))) return;
    const { others } = this.stream.record;
    for (const failure of readFailuresV2(lines, "FAILED")) {
      // People quote the header in one place and the message in another.
      const last = others.at(-1);
      const header = last?.message === UNSHOWN && !last.location && last.span.end === this.rules[1] && others.pop();
      const title = titleAbove(lines, failure.logLine) ?? titleBelow(lines, failure.logLine);
      this.add({
        ...failure,
        test: streamedName(lines) ?? title ?? (header ? header.test : undefined),
      });
    }
  }

  private prelude(): Line[] {
    return this.stream.journal.after(this.rules[1] ?? 0);
  }

  private beginSpec(header: Line, indent: number, state: string, v2: boolean): void {
    const { stream } = this;
    stream.endBlock();
    const prelude = v2 ? this.prelude() : [];
    const [before = 0, last = 0] = this.rules;
    const start = !v2 && header.logLine - last <= 1 ? before : last;
    this.headless = false;
    const belongs = (text: string, line: Line, depth: number): boolean => {
      const ends =
        text.trimEnd() === RULE ||
        TOTALS.test(text) ||
        GO_TEST_LINE.test(text) ||
        RUNTIME_LINE.test(text) ||
        HEADER_V1.test(withBullets(text)) ||
        HEADER_V2.test(text);
      if (ends && depth <= indent) return false;
      stream.journal.add(line);
      return true;
    };
    collect(stream, header, belongs, (lines) => {
      const heading = readHeading(lines.slice(1), v2);
      const { rest } = heading;
      const name = heading.name ?? streamedName(prelude);
      const end = lines.findLast(({ text }) => text.trim() !== "")?.logLine ?? header.logLine;
      const failures = v2 ? attemptsOf(prelude, rest, state) : [readFailureV1(rest, state) ?? []].flat();
      if (failures.length === 0) failures.push(bareFailure(kindOf(state), UNSHOWN, header.logLine));
      const events = stream.journal.eventsIn(start, end);
      for (const failure of failures) {
        const span = failures.length === 1 ? { start: Math.min(header.logLine, failure.logLine), end } : failure.span;
        this.add({ ...failure, test: name, span, before: events });
      }
      this.rules = [last, end];
    });
  }

  private readSummaryEntry(text: string, line: Line): boolean {
    const [, state, spec] = SUMMARY_ENTRY.exec(text) ?? [];
    if (!state || !spec) return false;
    let taken = 0;
    const belongs = (next: string): boolean => taken++ === 0 && placeIn(next) !== undefined;
    // `[TIMEDOUT] …` also opens a streamed message, which the header after it will want.
    if (!/^(?:Fail|FAIL|Panic!|PANICKED!)$/.test(state)) this.stream.journal.add(line);
    collect(this.stream, line, belongs, ([, next]) => {
      const location = next && placeIn(next.text);
      if (!location && !(/^fail$/i.test(state) && spec.includes("[It]"))) return;
      const name = specName({ ...line, text: spec }, state === state.toUpperCase());
      const test = /^\[\w+Suite\]/.test(name) ? undefined : name;
      if (test && this.failedSpecs.has(test)) return;
      const nameless = location ? this.nameless.get(keyOf(location)) : this.onlyNameless();
      if (nameless) {
        nameless.test ??= test && copyOf(test);
        return;
      }
      const failure = this.cutReport(location) ?? bareFailure(kindOf(state), UNSHOWN, line.logLine);
      this.add({ ...failure, test, location: location ?? failure.location });
    });
    return true;
  }

  private onlyNameless(): Failure | undefined {
    const [only] = this.nameless.size === 1 ? this.nameless.values() : [];
    return only?.test ? undefined : only;
  }

  /** A paste may begin inside the report of the first spec that its summary lists. */
  private cutReport(location: SourceLocation | undefined): Failure | undefined {
    if (this.failedSpecs.size > 0) return undefined;
    return excerptsIn(this.stream.journal).find(
      (excerpt) => !location || !excerpt.location || keyOf(excerpt.location) === keyOf(location),
    );
  }

  private add(failure: Failure): void {
    this.stream.findings.sawTests = true;
    const kept = this.stream.add({ ...failure, framework: "ginkgo" });
    if (kept?.test) this.failedSpecs.add(kept.test);
    else if (kept) this.nameless.set(keyOf(kept.location), kept);
  }
}

function keyOf(location: SourceLocation | undefined): string {
  return `${location?.file}:${location?.line}`;
}

/** A page that shows UTF-8 as Windows-1252 spoils the bullet. */
function withBullets(text: string): string {
  return text.startsWith("â€¢") ? text.replaceAll("â€¢", "•") : text;
}

/** A failure for each failed attempt. Earlier ones may show only in the timeline, which -v streams before the header. */
function attemptsOf(prelude: Line[], report: Line[], state: string): Failure[] {
  const inReport = readFailuresV2(report, state);
  const whole = inReport.length > 0 ? inReport : readFailuresV2(prelude, state);
  // A paste may end before the line that closes the message.
  const opening = whole.length === 0 ? report.findLastIndex(({ text }) => opensFailure(text)) : -1;
  const cut = opening < 0 ? undefined : readCutFailure(report.slice(opening));
  const timeline = readTimeline([...prelude, ...report]);
  if (cut) return [{ ...cut, location: timeline.at(-1)?.location ?? cut.location }];
  return [...timeline.slice(0, Math.max(0, timeline.length - whole.length)), ...whole];
}

/** With -v a spec is named before it runs, and a report may then leave the name out. */
function streamedName(lines: Line[]): string | undefined {
  return placeIn(lines[1]?.text ?? "") ? readHeading(lines, true).name : undefined;
}
