// Which assertion prints which words: stretchr/testify `assert/assertions.go`, onsi/gomega `matchers/`.
import type { Call, GoFile } from "./goFile";

type Wording = [says: RegExp, assertions: string[]];

const TESTIFY: Wording[] = [
  [/^Not equal\b/, ["Equal", "EqualValues", "Exactly", "JSONEq", "YAMLEq", "EqualExportedValues"]],
  [/^Should not be: /, ["NotEqual", "NotEqualValues"]],
  [/^Should be true/, ["True"]],
  [/^Should be false/, ["False"]],
  [/^Received unexpected error/, ["NoError"]],
  [/^An error is expected but got nil/, ["Error", "EqualError", "ErrorContains", "ErrorIs", "ErrorAs"]],
  [/^Error message not equal/, ["EqualError"]],
  [/^Target error should be in err chain/, ["ErrorIs"]],
  [/^Expected nil, but got/, ["Nil"]],
  [/^Expected value not to be nil/, ["NotNil"]],
  [/^Should be empty, but was/, ["Empty"]],
  [/^Should NOT be empty, but was/, ["NotEmpty"]],
  [/^Should be zero, but was/, ["Zero"]],
  [/^Condition never satisfied/, ["Eventually", "EventuallyWithT"]],
  [/^Condition satisfied/, ["Never"]],
  [/^elements differ/, ["ElementsMatch"]],
  [/" should have \d+ item\(s\), but has /, ["Len"]],
];

const GOMEGA: Wording[] = [
  [/^(?:not )?to equal\b/m, ["Equal"]],
  [/^(?:not )?to be true$/m, ["BeTrue"]],
  [/^(?:not )?to be false$/m, ["BeFalse"]],
  [/^(?:not )?to be nil$/m, ["BeNil"]],
  [/^(?:not )?to be empty$/m, ["BeEmpty"]],
  [/^(?:not )?to have length\b/m, ["HaveLen"]],
  [/^(?:not )?to contain substring$/m, ["ContainSubstring"]],
  [/^(?:not )?to consist of$/m, ["ConsistOf"]],
  [/^Unexpected error:$/m, ["HaveOccurred"]],
];

const GOMEGA_VERBS = new Set(["To", "ToNot", "NotTo", "Should", "ShouldNot"]);
const TESTIFY_NAMES = new Set(TESTIFY.flatMap(([, names]) => names));
const GOMEGA_NAMES = new Set(GOMEGA.flatMap(([, names]) => names));

/** Judges a call against a library's own wording. Undefined where the call is no assertion that is known here. */
export function assertionJudge(file: GoFile, message: string): (call: Call) => boolean | undefined {
  const testify = TESTIFY.find(([says]) => says.test(message))?.[1];
  const gomega = GOMEGA.filter(([says]) => says.test(message)).flatMap(([, names]) => names);

  return (call) => {
    if (GOMEGA_VERBS.has(call.name)) {
      const matcher = /^\(\s*(?:\w+\.)?(\w+)\(/.exec(file.code.slice(call.start, call.start + 100))?.[1] ?? "";
      if (gomega.includes(matcher)) return true;
      // An assertion inside Eventually's function fails in its own words, at the line of the outer matcher.
      const polled = call.name.startsWith("Should");
      return !polled && gomega.length > 0 && GOMEGA_NAMES.has(matcher) ? false : undefined;
    }
    const name = call.name.replace(/f$/, "");
    if (!testify || !TESTIFY_NAMES.has(name) || /^(?:t|tb|b|err|bytes|reflect|cmp)$/.test(call.qualifier ?? "")) {
      return undefined;
    }
    return testify.includes(name) || (name === "EventuallyWithT" ? undefined : false);
  };
}
