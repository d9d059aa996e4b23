// Why a pattern runs no test.
import { basename } from "node:path";
import { runPatternOf, shellCommand } from "../../core/reproduce";
import type { ListedPackage } from "./listing";
import { NamePattern } from "./patterns";

export interface NoMatch {
  reason: "build-tag" | "other-system" | "suite" | "ginkgo";
  /** The reason as a sentence. */
  text: string;
  /** What would run the test. */
  tags?: string[];
  run?: string;
  focus?: string;
}

export type Audience = "terminal" | "editor";

/** Tags that the toolchain sets. `go tool dist list` has more systems; these are those that tests ask for. */
const NOT_A_CHOICE =
  /^(?:linux|darwin|windows|unix|\w+bsd|android|ios|js|wasip1|wasm|plan9|solaris|aix|amd64|386|arm(?:64)?|s390x|ppc64(?:le)?|riscv64|cgo|race|go1\.\d+)$/;

export function whyNoMatch(packages: ListedPackage[], run = ""): NoMatch | undefined {
  const pattern = new NamePattern(run);
  const excluded = packages.flatMap((each) => each.excluded).find(({ name }) => pattern.touches(name));
  if (excluded) {
    const { name, file, constraint = "" } = excluded;
    const wanted = (constraint.replace(/!\([^)]*\)/g, "").match(/!?[\w.]+/g) ?? []).filter((tag) => tag[0] !== "!");
    const tags = wanted.filter((tag) => !NOT_A_CHOICE.test(tag));
    const built = constraint ? `only with //go:build ${constraint}` : "only for another system";
    const text = `${name} is in ${basename(file)}, which is built ${built}.`;
    return tags.length > 0 ? { reason: "build-tag", text, tags } : { reason: "other-system", text };
  }
  const tests = packages.flatMap((each) => each.tests);
  const method = tests.find(({ kind, name }) => kind === "suite-method" && pattern.touches(name.replace(/.*\//, "")));
  if (method) {
    const [host, own] = method.name.split("/");
    return {
      reason: "suite",
      text: `${own} is a method of the suite that ${host} runs.`,
      run: runPatternOf(method.name),
    };
  }
  const host = tests.find(({ kind }) => kind === "ginkgo");
  if (!host || /^\^?(?:Test|Example|Fuzz)/.test(run)) return undefined;
  return {
    reason: "ginkgo",
    text: `Ginkgo's specs are no tests of their own: ${host.name} runs them all.`,
    focus: run,
  };
}

/** The reason, and what to do about it. The editor names suites and specs rightly by itself. */
export function describeNoMatch({ text, tags, run, focus }: NoMatch, audience: Audience): string {
  if (audience === "editor") return tags ? `${text} Add ${tags.join(",")} to the setting go.testTags.` : text;
  if (tags) return `${text} Add: -- -tags ${tags.join(",")}`;
  if (run) return `${text} Give: ${shellCommand(["--run", run])}`;
  return focus ? `${text} In place of --run, give: ${shellCommand(["--", `-ginkgo.focus=${focus}`])}` : text;
}
