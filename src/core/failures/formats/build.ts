//   # example.com/pool [example.com/pool.test]
//   pool/pool.go:5:24: undefined: size

import type { Format } from "../scan/stream";
import { BUILD_ERROR } from "../settle/builds";
import { collect, GO_TEST_LINE, RUNTIME_LINE } from "./collect";

const HEADER = /^# (?:([\w.~/+-]+)|\[([\w.~/+-]+)\])(?: \[([\w.~/+-]+)\.test\])?$/;
const REMARK =
  /^(?:package |imports |note: |too many errors|vet: |\S*link(?:\.exe)?: |\S*\bld: |collect2: |go get |pattern |no Go files|found packages|stat |cannot find |no required |build constraints )/;

const MAX_LINES = 500;
const BAZEL_LOOK_BACK = 50;

export const build: Format = {
  starts: "#c",
  open: (stream) => ({
    read(text, line, indent): boolean {
      // Bazel's rules_go prints no header, and ends with this.
      if (text.startsWith("compilepkg: ")) {
        const errors = stream.journal
          .after(line.logLine - BAZEL_LOOK_BACK)
          .filter((each) => BUILD_ERROR.test(each.text));
        stream.builds.addErrors(undefined, errors);
        return errors.length > 0;
      }
      const [, name, vetted, tested] = HEADER.exec(text.trimEnd()) ?? [];
      const pkg = tested ?? (name ?? vetted)?.replace(/(?:\.test|_test)$/, "");
      if (!pkg) return false;
      let count = 0;
      const belongs = (next: string, _line: unknown, depth: number): boolean => {
        if (next === "" || next.startsWith("# ") || GO_TEST_LINE.test(next) || RUNTIME_LINE.test(next)) return false;
        if (next.startsWith("compilepkg: ") || ++count > MAX_LINES) return false;
        return (
          BUILD_ERROR.test(next) ||
          REMARK.test(next) ||
          (count > 1 && depth > indent) ||
          (count === 1 && pkg.includes("/"))
        );
      };
      collect(stream, line, belongs, (lines) => stream.builds.addErrors(pkg, lines.slice(1)));
      return true;
    },
  }),
};
