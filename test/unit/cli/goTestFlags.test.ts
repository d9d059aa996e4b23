import assert from "node:assert/strict";
import { Command } from "commander";
import { withGoTestFlagsMarked } from "../../../src/cli/goTestFlags";
import { addLoopCommands } from "../../../src/cli/loop/commands";

describe("arguments that came through PowerShell", () => {
  const program = new Command().enablePositionalOptions();
  addLoopCommands(program);
  const cases = [
    ["loop ./a --json -tags x", "loop ./a --json -- -tags x"],
    ["verify a.json -race=false", "verify a.json -- -race=false"],
    ["loop . --run ^TestA$ -ginkgo .focus=warms", "loop . --run ^TestA$ -- -ginkgo.focus=warms"],
    ["loop --ignore -race ./a"],
    ["loop ./a -- -tags x"],
    ["loop -h"],
    ["repeat go test -race"],
  ];
  for (const [given, expected = given] of cases) {
    it(given!, () => {
      const argv = withGoTestFlagsMarked(["node", "cli.js", ...given!.split(" ")], program);
      assert.equal(argv.slice(2).join(" "), expected);
    });
  }
});
