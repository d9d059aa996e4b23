import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ZipFile } from "yazl";
import { flakelens } from "../../support/cli";
import { fixturePath, scratch } from "../../support/files";

/** What `go test` printed for test/fixtures/ci/fleet; record.sh says how. */
export const recorded = (name: string) => readFileSync(fixturePath("ci", "logs", `${name}.log`), "utf8");

/** As GitHub Actions stores a log. */
export const stamped = (text: string, time: string) => text.replace(/^(?=.)/gm, `${time}.0000000Z `);

const AMBIENT = /^(?:GH_|GITHUB_|GITLAB_|JENKINS_|FLAKELENS_|FORCE_COLOR|COLUMNS)/;

type Options = NonNullable<Parameters<typeof flakelens>[1]>;

/** Runs `flakelens explain` with none of the developer's tokens, remotes or cache. */
export function explain(args: string[], { cwd = scratch(), env, input }: Options = {}) {
  const unset = Object.keys(process.env).flatMap((name) => (AMBIENT.test(name) ? [[name, undefined]] : []));
  const own = { FLAKELENS_CACHE: scratch(), GH_CONFIG_DIR: scratch() };
  return flakelens(["explain", ...args], { cwd, input, env: { ...Object.fromEntries(unset), ...own, ...env } });
}

export async function explainJson(args: string[], options?: Options) {
  const finished = await explain([...args, "--json"], options);
  return { ...finished, ...JSON.parse(finished.stdout) };
}

export async function zipOf(files: Record<string, string | Buffer>): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  const chunks: Buffer[] = [];
  for await (const chunk of zip.outputStream) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks);
}

/** What `gh issue list --json` exports, with an issue for each log. */
export function exportOf(issues: { number: number; title: string; log: string; state?: string }[]): string {
  return JSON.stringify(
    issues.map(({ number, title, log, state = "OPEN" }) => ({
      number,
      title,
      state,
      author_association: "MEMBER",
      body: `Seen in CI:\n\n\`\`\`\n${log}\`\`\`\n`,
      url: `https://github.example/acme/fleet/issues/${number}`,
      labels: [{ name: "kind/flake" }],
      comments: [],
      createdAt: "2026-01-05T10:00:00Z",
      closedAt: state === "CLOSED" ? "2026-02-01T10:00:00Z" : null,
    })),
  );
}

/** Makes a folder a git checkout on the branch fix/pool, runs more of git's commands there, and returns its commit. */
export function commitAll(cwd: string, commands: string[][] = []): string {
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((each) => [
    "-c",
    each,
  ]);
  const git = (args: string[]) => execFileSync("git", [...settings, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
  const start = [
    ["init", "--initial-branch=fix/pool"],
    ["add", "."],
    ["commit", "--allow-empty", "-m", "Start"],
  ];
  for (const command of [...start, ...commands]) git(command);
  return git(["rev-parse", "HEAD"]).trim();
}
