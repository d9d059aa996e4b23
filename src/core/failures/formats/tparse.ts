// tparse reprints a panic under a banner, which alone names its test.
//
//   ┃   PANIC  package: example.com/pool • TestFree   ┃
import type { Format } from "../scan/stream";

const BANNER = /^┃\s+PANIC\s+package: \S+ • (\S+)\s+┃/;

export const tparse: Format = {
  starts: "┃",
  open: (stream) => ({
    read(text, line): boolean {
      const test = BANNER.exec(text)?.[1];
      if (test) stream.start(test, line.logLine);
      return test !== undefined;
    },
  }),
};
