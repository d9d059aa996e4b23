// What a branch has changed, and a copy of the code before it. Nothing here writes to the user's repository.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../../core/userError";
import { capture } from "../exec/process";

export interface Base {
  /** As a person would name it: `origin/main`. */
  ref: string;
  /** The merge base of `ref` and HEAD. */
  commit: string;
}

export interface ChangedFile {
  path: string;
  /** The old text of a Go file, a go.mod or a go.work. Empty for a new one. */
  before: string;
}

const REMOTE_DEFAULTS = ["upstream", "origin"].flatMap((remote) =>
  ["HEAD", "main", "master"].map((branch) => `${remote}/${branch}`),
);
const LOCAL_DEFAULTS = ["main", "master", "trunk"];
const COMPARED_BY_TEXT = /(?:\.go|(?:^|\/)go\.(?:mod|work))$/;
const FILES_AT_ONCE = 8;
const FETCH_HINT = "In CI, fetch the history: for actions/checkout, set fetch-depth: 0.";

export class Repository {
  private constructor(
    readonly root: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Undefined outside a checkout, or without git. */
  static async around(directory: string, signal?: AbortSignal): Promise<Repository | undefined> {
    const root = await new Repository(directory, signal).tryGit("rev-parse", "--show-toplevel").catch(() => {});
    return root ? new Repository(resolve(root), signal) : undefined;
  }

  /** Without `ref`, the base is the pull request's target in CI, and else the default branch. */
  async baseOf(ref: string | undefined, env = process.env): Promise<Base> {
    const target = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
    const named = ref ?? (env.PULL_BASE_SHA || (target && `origin/${target}`));
    for (const refs of named ? [[named]] : [REMOTE_DEFAULTS, LOCAL_DEFAULTS]) {
      const bases = (await Promise.all(refs.map((each) => this.mergeBase(each)))).filter((base) => base !== undefined);
      // A fork's default branch is often far behind its upstream's.
      const [nearest] = bases.sort((a, b) => a.behind - b.behind);
      if (nearest) return { ref: nearest.ref, commit: nearest.commit };
    }
    if ((await this.tryGit("rev-parse", "--is-shallow-repository")) === "true") {
      throw new UserError(`This shallow clone does not reach back to ${named || "the default branch"}.`, {
        hint: FETCH_HINT,
      });
    }
    throw new UserError(
      named ? `${named} is no commit that shares history with HEAD.` : "No default branch was found.",
      {
        hint: "Name the base, as in --changed=origin/develop.",
      },
    );
  }

  /** Compares the working tree, with its untracked files. */
  async changesSince({ commit }: Base): Promise<ChangedFile[]> {
    const [tracked, untracked] = await Promise.all([
      this.names("diff", "--name-only", "--no-renames", "--no-relative", "-z", commit, "--"),
      this.names("ls-files", "--others", "--exclude-standard", "-z"),
    ]);
    const queue = [...new Set([...tracked, ...untracked])];
    const changes: ChangedFile[] = [];
    const read = async (): Promise<void> => {
      for (let name = queue.pop(); name !== undefined; name = queue.pop())
        changes.push(...(await this.changeOf(name, commit)));
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, read));
    return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Writes the files of the base to `scratch/tree`, and returns that. */
  async checkOut({ commit }: Base, scratch: string): Promise<string> {
    const tree = join(scratch, "tree");
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await this.git(["read-tree", commit], env);
    await this.git(["checkout-index", "--all", `--prefix=${tree}/`], env);
    return tree;
  }

  private async changeOf(name: string, commit: string): Promise<ChangedFile[]> {
    const path = join(this.root, name);
    if (existsSync(join(path, ".git"))) {
      // A submodule. Its history may not be here, so all of it counts as new.
      const inside = await new Repository(path, this.signal).names("ls-files", "-z");
      return inside.map((each) => ({ path: join(path, each), before: "" }));
    }
    const isCompared = COMPARED_BY_TEXT.test(name) && !/(?:^|\/)vendor\//.test(name);
    return [{ path, before: (isCompared && (await this.tryGit("cat-file", "blob", `${commit}:${name}`))) || "" }];
  }

  private async mergeBase(ref: string): Promise<(Base & { behind: number }) | undefined> {
    const commit = await this.tryGit("merge-base", "--end-of-options", "HEAD", ref);
    if (!commit) return undefined;
    const name = ref.endsWith("/HEAD") ? await this.tryGit("rev-parse", "--abbrev-ref", ref) : ref;
    return { ref: name ?? ref, commit, behind: Number(await this.tryGit("rev-list", "--count", `${commit}..HEAD`)) };
  }

  private async names(...args: string[]): Promise<string[]> {
    return (await this.git(args)).split("\0").filter(Boolean);
  }

  private async git(args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const { code, stdout, stderr } = await this.run(args, env);
    if (code !== 0) throw new UserError(`git ${args[0]} failed in ${this.root}: ${stderr.trim()}`);
    return stdout;
  }

  private async tryGit(...args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.run(args);
    return code === 0 ? stdout.trimEnd() : undefined;
  }

  private run(args: string[], env: NodeJS.ProcessEnv = {}): ReturnType<typeof capture> {
    // Without GIT_OPTIONAL_LOCKS=0, even a diff rewrites the index.
    const quiet = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };
    return capture("git", args, { cwd: this.root, env: { ...process.env, ...quiet, ...env }, signal: this.signal });
  }
}
