import { splitWords } from "../../identity/words";

/** A test's name, as far as it says which code ran. */
export interface TestName {
  printed: string;
  /** The test function, a suite's method, or a spec's text. Empty for a suite by itself. */
  key: string;
  /** The subtests below it, joined by `/`. */
  row: string;
  /** The suite that runs it, where the name shows one. */
  suite?: string;
  /** A Ginkgo spec or an Ansible task: words, not an identifier. */
  isPhrase: boolean;
}

export type TestRelation = "same" | "table" | "other";

/** grpc's `Test`, testify's `TestXSuite`, and the usual names of a function that only runs other tests. */
const SUITE = /^Test(?:|_?(?:All|APIs?|E2[Ee]|Integration|Scripts?|Acceptance|Conformance|Main|Controllers)|\w*Suite)$/;
const GO_NAME = /^(?:Test|Benchmark|Fuzz|Example)[^\s.]*(?:\/|$)/;
const GOCHECK_NAME = /^(\w+)\.(Test\w*)$/;
/**
 * One spec's text matches the end of another's only if it has more words than this: "should be created once" fits many.
 */
const SHORTEST_PHRASE = 4;

export function testNameOf(printed: string): TestName {
  const [, gocheckSuite, method] = GOCHECK_NAME.exec(printed) ?? [];
  if (method)
    return { printed, key: method, row: "", suite: gocheckSuite?.replace(/^(?!Test)/, "Test"), isPhrase: false };
  if (!GO_NAME.test(printed)) return { printed, key: phraseOf(printed), row: "", isPhrase: true };

  const [top = "", ...below] = printed.replace(/#\d+(?=\/|$)/g, "").split("/");
  const [second = "", ...rest] = below;
  if (!SUITE.test(top) && !/^Test[A-Z_]/.test(second))
    return { printed, key: top, row: below.join("/"), isPhrase: false };
  // grpc prints its method TestFoo as Test/Foo, and people write either.
  const key = second === "" || second.startsWith("Test") ? second : `Test${second}`;
  return { printed, key, row: rest.join("/"), suite: top, isPhrase: false };
}

export function relateTests(a: TestName, b: TestName): TestRelation {
  if (a.printed === b.printed) return "same";
  if (a.key === "" || b.key === "" || (a.suite && b.suite && a.suite !== b.suite)) return "other";
  if (a.isPhrase && b.isPhrase) return endsWithPhrase(a.key, b.key) || endsWithPhrase(b.key, a.key) ? "same" : "other";
  if (a.key !== b.key) return "other";
  return a.row === b.row ? "same" : "table";
}

/** A spec's words without its tags, which Kubernetes adds, drops and reorders. */
export function phraseOf(text: string): string {
  return splitWords(text.replace(/\[[^[\]]*\]/g, " ")).join(" ") || text;
}

function endsWithPhrase(whole: string, end: string): boolean {
  return whole === end || (whole.endsWith(` ${end}`) && end.split(" ").length > SHORTEST_PHRASE);
}

/** Whether two import paths or folders can be one package. Undefined where either is unknown. */
export function mayBeOnePackage(a: string | undefined, b: string | undefined): boolean | undefined {
  const [ours, theirs] = [lastSteps(a), lastSteps(b)];
  if (ours.length === 0 || theirs.length === 0) return undefined;
  return ours.every((step, at) => step === (theirs[at] ?? step));
}

/** Only the end of a path: modules get renamed, vendored and checked out anywhere. Innermost first. */
function lastSteps(path = ""): string[] {
  if (path === "command-line-arguments") return [];
  const steps = path
    .replace(/_test$|\.test$/, "")
    .split(/[\\/.]/)
    .filter((step) => !/^(?:v\d+|pkg|internal|)$/.test(step));
  return steps.slice(-2).reverse();
}
