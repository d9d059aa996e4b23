import assert from "node:assert/strict";
import { configurationOf } from "../../../src/extension/debug/configuration";

const launch = {
  ...{ folder: "/cache/r", program: "/cache/r/loop.test", cwd: "/m/pool", moduleRoot: "/m", summary: "" },
  args: ["-test.run=^TestPool$"],
  env: { FLAKELENS_PLAN: "/cache/r/plan" },
  sources: [{ path: "/extension/go/hook", inBinary: "/m/flakelenshook" }],
};

describe("a debug configuration", () => {
  it("has the Go extension run the built binary, with the plan and the user's variables", () => {
    const { type, mode, program, env, substitutePath } = configurationOf(launch, "go", "TestPool", {
      KUBECONFIG: "/k",
    });
    assert.deepEqual(
      { type, mode, program, env, substitutePath },
      {
        ...{ type: "go", mode: "exec", program: "/cache/r/loop.test" },
        env: { KUBECONFIG: "/k", FLAKELENS_PLAN: "/cache/r/plan" },
        substitutePath: [{ from: "/extension/go/hook", to: "/m/flakelenshook" }],
      },
    );
  });

  it("refuses a replay's text that the editor would run as a command", () => {
    const args = [`-test.run=TestPool|\${command:workbench.action.quit}`];
    assert.throws(() => configurationOf({ ...launch, args }, "go", "TestPool", {}), /for a variable/);
  });
});
