// The race detector and the hook make a test slower, and make it allocate. This runs one as the user's `go test` would.
import type { TestFlags } from "../build/flags";
import type { Toolchain } from "../build/toolchain";
import { executableName, withVariables } from "../exec/platform";
import { capture } from "../exec/process";
import { Scratch } from "../exec/scratch";
import type { SelectedTest } from "./selection";

export class StockBuilds {
  private readonly scratch = new Scratch();
  /** By the package's directory. Undefined where it does not build. */
  private readonly programs = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly toolchain: Toolchain,
    private readonly flags: TestFlags,
  ) {}

  async passes({ run, flags }: SelectedTest, directory: string, limitMillis: number): Promise<boolean> {
    const built = this.programs.get(directory) ?? this.build(directory);
    this.programs.set(directory, built);
    const program = await built;
    if (!program) return false;
    const { testEnv, signal } = this.toolchain;
    const own = [`-test.run=${run}`, `-test.timeout=${Math.ceil(limitMillis)}ms`, "-test.paniconexit0", ...flags];
    const env = withVariables(testEnv, { PWD: directory });
    return (await capture(program, [...own, ...this.flags.binary], { cwd: directory, env, signal })).code === 0;
  }

  dispose(): void {
    this.scratch.remove();
  }

  private async build(directory: string): Promise<string | undefined> {
    const { build, race, overlay } = this.flags;
    const path = executableName(this.scratch.newPath());
    const asked = [...build, ...(race ? ["-race"] : []), ...(overlay ? [`-overlay=${overlay}`] : [])];
    const { code } = await this.toolchain.go(["test", "-c", "-vet=off", ...asked, "-o", path, directory]);
    return code === 0 ? path : undefined;
  }
}
