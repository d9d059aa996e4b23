// GoConvey prints its failures to standard output, and fails the test without a message.
//
//   Failures:                      Errors:
//
//     * /src/pool_test.go            * /src/pool_test.go
//     Line 16:                       Line 20: - runtime error: …
//     Expected: 4                    goroutine 7 [running]:
//     Actual:   3
import type { Line } from "../../log/lines";
import { dedent, indentOf, isBlank } from "../../log/text";
import type { TestMessage } from "../messages/messages";
import type { Format } from "../scan/stream";
import { GOROUTINE_HEADER } from "../stacks/goroutines";
import { collect, GO_TEST_LINE } from "./collect";

const FILE = /^\* (\S.{0,1000}\.go) *$/;
// A word processor turns the hyphen into a dash.
const LINE = /^Line (\d+):(?: [-–] (.*)| *)$/;
const END = /^(?:(?:Failures|Errors):|\d+ (?:total )?assertions?\b.*|```) *$/;

export const convey: Format = {
  starts: "*",
  open: (stream) => ({
    read(text, line, indent): boolean {
      const file = FILE.exec(text)?.[1];
      if (!file) return false;
      let count = 0;
      const belongs = (next: string, _line: Line, depth: number): boolean =>
        count++ === 0
          ? LINE.test(next)
          : !FILE.test(next) && !END.test(next) && !GO_TEST_LINE.test(next) && (next === "" || depth >= indent);
      collect(stream, line, belongs, (lines) => {
        const message = messageOf(file, lines);
        if (message) stream.addMessage(message);
      });
      return true;
    },
  }),
};

function messageOf(file: string, [first, second, ...rest]: Line[]): TestMessage | undefined {
  const [, line, panic] = LINE.exec(second?.text.trim() ?? "") ?? [];
  if (!first || !second || !line) return undefined;
  // Older releases print the stack of a failed assertion too.
  const stack = panic === undefined ? rest.findIndex(({ text }) => GOROUTINE_HEADER.test(text.trim())) : -1;
  const own = stack < 0 ? rest : rest.slice(0, stack);
  const lines = own.map(({ text }) => dedent(text, indentOf(second.text)));
  return {
    text: [...(panic === undefined ? [] : [`panic: ${panic.trim()}`]), ...lines].join("\n").trim(),
    role: "context",
    certainty: "library",
    location: { file, line: Number(line) },
    logLine: first.logLine,
    endLogLine: (own.findLast(({ text }) => !isBlank(text)) ?? second).logLine,
  };
}
