// Finds or installs the Delve that the debugger's tests run.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../src/core/userError";
import { INSTALL_DELVE } from "../src/loop/debug/delve";
import { executableName } from "../src/loop/exec/platform";
import { toolsDirectory } from "./editor/provision";
import { onPath, succeeds } from "./project";

const VERSION = "1.26.0";

/** A Delve that is already here, else conda-forge's, else one built by `go install`. */
export function provideDelve(): string {
  const prefix = join(toolsDirectory, `delve-${VERSION}`);
  const installed = join(prefix, "bin", executableName("dlv"));
  const found = existsSync(installed) ? installed : onPath("dlv");
  if (found) return found;

  console.error(`Installing Delve ${VERSION} in ${toolsDirectory}`);
  rmSync(prefix, { recursive: true, force: true });
  const micromamba = onPath("micromamba");
  if (micromamba) succeeds(micromamba, ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", `delve=${VERSION}`]);
  else {
    const env = { ...process.env, GOBIN: join(prefix, "bin") };
    succeeds("go", ["install", `github.com/go-delve/delve/cmd/dlv@v${VERSION}`], { env });
  }
  if (existsSync(installed)) return installed;
  throw new UserError("The debugger's tests need Delve, which could not be installed.", {
    hint: `Install it with: ${INSTALL_DELVE}`,
  });
}
