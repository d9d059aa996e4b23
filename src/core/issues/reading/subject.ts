// What an issue is about, by its title, labels and prose.

import { isErrorWord, isFiller, isStock, splitWords, wordsOf } from "../../identity/words";
import type { FailureKind } from "../../model";
import type { Issue } from "../model";
import { type TestName, testNameOf } from "../traits/testName";
import { statementsIn } from "./sentences";
import type { ProseLine } from "./thread";

export interface Mention {
  test: TestName;
  /** As in `pkg/crane.TestX`, or a title that starts `pkg/crane:`. */
  package?: string;
  line: number;
  /** The issue is about this test; it does not just refer to it. */
  isSubject: boolean;
}

export interface IssueSubject {
  /** It says that something fails; a request or a question does not. */
  isReport: boolean;
  /** A list of many flakes. */
  isUmbrella: boolean;
  mentions: Mention[];
  /** The kinds of failure that it speaks of. */
  kinds: FailureKind[];
  /** It says that the failure strikes whichever test is running. */
  isAboutAnyTest: boolean;
  /** What its title, or an error quoted in its body, says goes wrong. */
  symptom: string[];
  /** Its title or body gives an error word for word. */
  quotesError: boolean;
}

export const FLAKE_LABEL = /flak|intermittent|(?:test|ci)s?[-_ /:]*fail|fail\w*[-_ /:]*test|unstable[-_ ]test/i;
const FAILS =
  /flak|\bfail|intermittent|sporadic|unstable|unreliable|\brac[ey]|\bpanic|\bhang|tim(?:es?|ed|ing) ?out|deadlock|\bleak|sometimes|occasional|\bbroken|\bred\b/i;
const REQUEST_LABEL = /feature|enhancement|cleanup|clean-up|documentation|\bdocs?\b|proposal|refactor|question|chore/i;
const REQUEST_TITLE =
  /^(?:[\w/.-]+: )?(?:add|move|rename|remove|delete|document|refactor|support|speed|split|replace|migrate|rewrite|port|convert|improve|make|use|run|extend|proposal)\b/i;
const UMBRELLA =
  /umbrella|(?:^|[/[:] ?)track(?:ing|er)\b|tracking (?:issue|bug)|flak\w+ (?:tests? )?tracker|\bmeta\b|\bepic\b|flak\w+ (?:tests? )?(?:report|list|summary)|list of|top \w* ?flak|weekly/i;
const ANY_TEST =
  /\b(?:any|whichever|various|random|several|many|different|always the same) (?:\w+ )?(?:test|spec)s?\b|\b(?:shared|common) (?:\w+ )?(?:helper|fixture|harness|set-?up|code)|\btests (?:\w+ )?share\b/i;
/** An issue that names more tests than this is a list of them. A title may name one more. */
const MAX_SUBJECTS = 2;
const MAX_MENTIONS = 200;
const MENTION =
  /(?:(?<![\w./-])([\w./-]{1,200})(?:\.|: ?| ))?\b((?:Test|Fuzz|Benchmark|Example)(?:[A-Z_\d]\w*|(?=\/\w))(?:\/[^\s`"'*|<>]+)?)/g;
const PACKAGE_PATH =
  /(?<![\w./:-])(?:\.\/)?((?:[\w.-]+\/)*(?:pkg|internal|cmd|tests?|staging)(?:\/[a-z][\w-]*(?![\w-]|\.\w))+)/;
const NO_PACKAGE = /^(?:linux|windows|darwin|kind|sig|area|ci|and)\/|\.\w{2,4}$/;
const TITLE_PREFIX = /^([a-z][\w.-]*(?:\/[\w.-]+)+): /;
const FORM_QUESTION = /which tests?\b|(?:failing|flak\w+) tests?:|test name/i;
const QUOTED_ERROR = /"([^"]{12,200})"|`([^`]{12,200})`/g;
const CODE = /^(?:go|make|stress|bazel|gotestsum|ginkgo)\b|\s-{1,2}\w|^\S+$|^[\w.]+\(.*\)$/;
const KINDS: [FailureKind, RegExp][] = [
  ["race", /data[- ]race|race detect/i],
  ["panic", /\bpanic|nil pointer|segfault|SIGSEGV|fatal error|\bcrash/i],
  ["timeout", /\bhang(?:s|ing)?\b|\bhung\b|deadlock|(?<![-.])\btim(?:es?|ed|ing) ?outs?\b/i],
  ["leak", /goleak|goroutine leak|leak\w* (?:a )?goroutine/i],
];
/** "… fails in the merge queue", "… is flaky since the upgrade": when it fails, and not how. */
const CIRCUMSTANCE =
  /(?<=\b(?:fail|flak)\w{0,6}(?: again)?) (?:in|on|under|after|since|when|during|around)\b(?:(?! with | because )[^:"`(])*$/i;
/** How often it fails: `22/10k:`, `3 in 1000`, `0.4%`. */
const RATE = /(?<= )[[(]?~?\d[\d.]{0,8}(?:%|(?:\/| in | out of )\d[\d,]{0,8}[kKM]?)[\])]?:? /;
const THE_TIME_LIMIT = /\b(?:the|its) (?:\w+ ){0,2}time-?outs?\b/gi;
/** A title's ways of saying that, when and where a test fails, without saying how. */
const SAYS_ONLY_FLAKY = new Set(
  splitWords(`flakey flakiness deflake intermittent intermittently sporadic sporadically occasional occasionally sometimes
  often rarely frequently random randomly unstable unreliable racy broken red seems very fix investigate bug issue ci unit
  integration job jobs build builder run runs runner nightly periodic presubmit main master branch release pr pull kind sig
  linux windows macos darwin arm amd github actions prow jenkins travis new now recently lately since seen keeps load slow
  machine stress race mode suite spec case pkg package skip skipped disabled enable re`),
);

export function subjectOf(issue: Issue, prose: ProseLine[], showsLog: boolean): IssueSubject {
  const { title, labels } = issue;
  const body = prose.filter(({ inComment }) => !inComment);
  const bodyText = body.map(({ text }) => text).join("\n");
  const labelled = labels.some((label) => FLAKE_LABEL.test(label));
  const isRequest = labels.some((label) => REQUEST_LABEL.test(label)) || REQUEST_TITLE.test(title);
  const isReport =
    labelled ||
    showsLog ||
    (isRequest ? /flak/i.test(title) : FAILS.test(title) || /flak|intermittent/i.test(bodyText));

  const inTitle = mentionsIn({ text: withTestPrefix(title), line: 1, inComment: false });
  const inBody = body.flatMap(mentionsIn);
  const tests = new Set([...inTitle, ...inBody].map(({ test }) => test.key)).size;
  const saysUmbrella = [title, ...labels].some((text) => UMBRELLA.test(text));
  const isUmbrella = inTitle.length > 0 ? inTitle.length > MAX_SUBJECTS + 1 : saysUmbrella || tests > MAX_SUBJECTS;
  const subjects = isReport && !isUmbrella ? (inTitle.length > 0 ? inTitle : subjectsOfBody(body, inBody)) : [];
  const titlePackage = [TITLE_PREFIX, PACKAGE_PATH].map((form) => form.exec(title)?.[1]).find(isPackage);
  for (const mention of subjects) {
    mention.isSubject = true;
    mention.package ??= inBody.find((other) => other.package && other.test.key === mention.test.key)?.package;
    mention.package ??= titlePackage;
  }
  const errors = body.flatMap(({ text }) => errorsIn(text));
  const inComments = prose.filter(({ inComment }) => inComment).flatMap(mentionsIn);
  return {
    isReport,
    isUmbrella,
    mentions: [...inTitle, ...inBody, ...inComments].slice(0, MAX_MENTIONS),
    kinds: kindsIn(title) ?? kindsIn(statementsIn(bodyText).join("\n").replace(THE_TIME_LIMIT, "")) ?? [],
    isAboutAnyTest: [title, ...prose.map(({ text }) => text)].some((text) => ANY_TEST.test(text)),
    quotesError: errors.length > 0 || quotedErrors(title).length > 0,
    symptom: symptomOf(withTestPrefix(title), errors),
  };
}

/** The packages that prose names by a path. */
export function packagesIn(lines: string[]): string[] {
  return lines.flatMap((text) => PACKAGE_PATH.exec(text)?.[1] ?? []);
}

/** With no test in the title: the answer to an issue form's question, or one that is said to fail or stands alone. */
function subjectsOfBody(body: ProseLine[], mentions: Mention[]): Mention[] {
  return mentions.filter(({ line, test }) => {
    const at = body.findIndex((other) => other.line === line);
    const text = body[at]?.text ?? "";
    const standsAlone = text.replace(/\S*\/\S*|\W/g, "").length <= test.printed.length;
    // "Found while fixing the flaky TestX (#5)" leaves that test to the other issue.
    const saidToFail = FAILS.test(text) && !text.includes(`${test.printed} (#`);
    return standsAlone || saidToFail || FORM_QUESTION.test(`${body[at - 1]?.text} ${text}`);
  });
}

/** "Flaky test: ResolverClose" is how grpc's reports name the method `TestResolverClose`. */
function withTestPrefix(title: string): string {
  return title
    .replace(RATE, "")
    .replace(/(?<=\b[Ff]lak\w+ [Tt]est:? `?)(?!Test)(?=[A-Z][A-Za-z\d]*[a-z][A-Z_])/, "Test");
}

function mentionsIn({ text, line }: ProseLine): Mention[] {
  if (!/Test|Fuzz|Benchmark|Example/.test(text)) return [];
  return [...text.matchAll(MENTION)].flatMap(([whole, before = "", name = ""]) => {
    const test = testNameOf(name.replace(/[.,:;)\]]+$/, ""));
    const isQualified = isPackage(before) && (PACKAGE_PATH.test(before) || whole[before.length] === ".");
    return test.key && name !== "TestGrid"
      ? { test, package: isQualified ? before : undefined, line, isSubject: false }
      : [];
  });
}

function isPackage(path = ""): boolean {
  return /^[a-z.][^A-Z]*$|^[a-z.].*\//.test(path) && !NO_PACKAGE.test(path);
}

function kindsIn(text: string): FailureKind[] | undefined {
  const kinds = KINDS.filter(([, pattern]) => pattern.test(text)).map(([kind]) => kind);
  return kinds.length > 0 ? kinds : undefined;
}

function quotedErrors(text: string): string[] {
  return [...text.matchAll(QUOTED_ERROR)].map(([, a, b]) => a ?? b ?? "").filter((quoted) => !CODE.test(quoted));
}

/** What a line says the test fails with, or the line itself where it is nothing but a stock error. */
function errorsIn(line: string): string[] {
  const quoted = quotedErrors(line);
  if (quoted.length > 0) return quoted;
  const words = wordsOf(line);
  return words.every(isStock) && words.filter(isErrorWord).length >= 2 && !/flak|fail/i.test(line) ? [line] : [];
}

function symptomOf(title: string, errors: string[]): string[] {
  const said = [title.replace(CIRCUMSTANCE, "").replace(/^(?:[\w./-]+: )+|\[[^[\]]*\]|\S*\/\S*/g, " "), ...errors].join(
    " ",
  );
  const words = wordsOf(said.replace(MENTION, " ").replace(/\b(?:in|on|under) [\w-]+$/, ""));
  return [...new Set(words)].filter((word) => !SAYS_ONLY_FLAKY.has(word) && !isFiller(word));
}
