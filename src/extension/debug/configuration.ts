// A launch as Delve's debug adapter takes it. The Go extension's debugger and ours read the same fields.
import type { DebugConfiguration } from "vscode";
import { UserError } from "../../core/userError";
import type { DebugLaunch } from "../../loop/debug/launch";

/** `type` is `go` for the Go extension's debugger. `env` is what the Go settings add to the editor's environment. */
export function configurationOf(
  launch: DebugLaunch,
  type: string,
  title: string,
  env: Record<string, string>,
): DebugConfiguration {
  const { program, args, cwd, sources } = launch;
  const configuration = {
    ...{ type, name: `Replay ${title}`, request: "launch", mode: "exec", debugAdapter: "dlv-dap" },
    ...{ program, args, cwd, env: { ...env, ...launch.env } },
    substitutePath: sources.map(({ path, inBinary }) => ({ from: path, to: inBinary })),
    hideSystemGoroutines: true,
    // The Go extension shows the test's output by itself.
    ...(type !== "go" && { outputMode: "remote" }),
  };
  // The editor expands `${command:…}` in every field by running the command, and a replay file is untrusted.
  const variable = /\$\{.*?\}/.exec(JSON.stringify(configuration));
  if (!variable) return configuration;
  throw new UserError(
    `The editor would take ${variable[0].slice(0, 60)} in this test's name or flags for a variable.`,
    {
      hint: "Debug it in a terminal: flakelens replay FILE --debug",
    },
  );
}
