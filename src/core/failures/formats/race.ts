//   WARNING: DATA RACE
//   Read at 0x00c0000941c8 by goroutine 8:
//     example.com/pool.(*Pool).Free()
//         /src/pool/pool.go:10 +0xc4
//   Previous write at 0x00c0000941c8 by main goroutine:
//   Goroutine 8 (running) created at:
//   ==================
import type { Line } from "../../log/lines";
import type { Frame, RaceAccess } from "../../model";
import { shortFunction } from "../../text/phrases";
import type { Incident } from "../scan/process";
import type { Block, Format, Stream } from "../scan/stream";
import { bareFailure } from "../settle/findings";
import { isUserFrame, topUserFrame } from "../stacks/frames";
import { FrameReader } from "../stacks/goroutines";

const ACCESS = /^(Previous )?(?:[Aa]tomic )?([Rr]ead|[Ww]rite) (?:at 0x[\da-f]+ )?by (goroutine \d+|main goroutine):/;
const ORIGIN = /^Goroutine (\d+) \(\w+\) created at:/;
const RULE = "==================";
/** Lines of other output after which a report is taken to have been cut. */
const PATIENCE = 100;
const MAX_FRAMES = 200;

export const race: Format = {
  starts: "WRP=",
  open: (stream) => ({
    read(text, line): boolean {
      if (text === RULE) return true;
      if (!text.startsWith("WARNING: DATA RACE") && !ACCESS.test(text)) return false;
      stream.endBlock();
      if (!stream.findings.admits(line.logLine)) return true;
      const report = new RaceReport(stream, line);
      stream.begin(report);
      if (ACCESS.test(text)) report.take(text, line);
      return true;
    },
  }),
};

class RaceReport implements Block {
  readonly interleaves = true;
  private readonly incident: Incident;
  private readonly accesses: RaceAccess[] = [];
  private readonly frames = new FrameReader();
  /** Frames above any access, as where a paste left out the line that names it. */
  private readonly headless: Frame[] = [];
  private stack = this.headless;
  private strays = 0;

  constructor(
    private readonly stream: Stream,
    { logLine }: Line,
  ) {
    this.incident = stream.incident(bareFailure("race", "data race", logLine));
  }

  take(spaced: string, { logLine }: Line): boolean {
    const text = spaced.trimEnd();
    if (text === "") return true;
    const [, previous, op, goroutine] = ACCESS.exec(text) ?? [];
    const created = ORIGIN.exec(text)?.[1];
    if (op && goroutine) {
      if (this.accesses.length > (previous ? 1 : 0)) return false;
      this.stack = [];
      this.accesses.push({
        op: /^r/i.test(op) ? "read" : "write",
        goroutine,
        stack: this.stack,
        originStack: [],
        logLine,
      });
    } else if (created) {
      this.stack = this.accesses.find((access) => access.goroutine === `goroutine ${created}`)?.originStack ?? [];
    } else if (text !== RULE) {
      const frame = this.frames.read(text, logLine);
      if (frame === false) {
        if (++this.strays > PATIENCE) this.stream.endBlock();
        return false;
      }
      if (frame !== true && this.stack.length < MAX_FRAMES) this.stack.push(frame);
    }
    this.strays = 0;
    this.incident.failure.span.end = logLine;
    if (text === RULE) this.stream.endBlock();
    return true;
  }

  finish(): void {
    const accesses = this.accesses.map((access) => ({
      ...access,
      frame: access.stack.find(isUserFrame),
      origin: originIn(access.originStack),
    }));
    const frame = topUserFrame([...this.headless, ...accesses.flatMap(({ stack }) => stack)]);
    // The two swap places between runs, so the message has them in an order of its own.
    const parts = accesses.map(describe).sort().reverse();
    if (parts.length === 0 && frame) parts.push(`in ${shortName(frame)}`);
    const failure = this.stream.findings.keep({
      ...this.incident.failure,
      message: parts.length > 0 ? `data race: ${parts.join(", ")}` : "data race",
      location: frame && { file: frame.file, line: frame.line },
      accesses,
    });
    this.stream.findings.sawRace = true;
    this.stream.record.races.push({ ...this.incident, failure });
  }
}

/** Below `testing.tRunner` lies what runs every test, such as a `TestMain`, and not what began this goroutine. */
function originIn(stack: Frame[]): Frame | undefined {
  const runner = stack.findIndex(({ func }) => func === "testing.tRunner");
  return topUserFrame(runner < 0 ? stack : stack.slice(0, runner));
}

function describe({ op, stack }: RaceAccess): string {
  const frame = topUserFrame(stack) ?? stack[0];
  return frame?.func ? `${op} in ${shortName(frame)}` : op;
}

function shortName({ func }: Frame): string {
  return shortFunction(func)
    .replace(/\[.*\]/, "")
    .replace(/(?:\.(?:func|gowrap|deferwrap)?\d+)+$/, "");
}
