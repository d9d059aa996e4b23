// Which of testify's assertions prints which words: `assert/assertions.go` and `assert/assertion_compare.go`.
import type { Call } from "./goFile";
import { importPathOf } from "./helpers";
import type { PrintedMessage } from "./printedMessage";
import { passesTest } from "./reporters";
import { stringOf, textOf } from "./syntax";

const WORDINGS: [says: RegExp, assertions: string[]][] = [
  [/^Not equal\b/, ["Equal", "EqualValues", "Exactly", "JSONEq", "YAMLEq", "EqualExportedValues"]],
  [/^Should not be: /, ["NotEqual", "NotEqualValues"]],
  [/^Not same: /, ["Same"]],
  [/^Expected and actual point to the same object/, ["NotSame"]],
  [/^Should be true/, ["True"]],
  [/^Should be false/, ["False"]],
  [/^Received unexpected error/, ["NoError"]],
  [/^An error is expected but got nil/, ["Error", "EqualError", "ErrorContains", "ErrorIs", "ErrorAs"]],
  [/^Error message not equal/, ["EqualError"]],
  [/^Error ".*" does not contain "/, ["ErrorContains"]],
  [/^Target error should be in err chain/, ["ErrorIs"]],
  [/^Expected nil, but got/, ["Nil"]],
  [/^Expected value not to be nil/, ["NotNil"]],
  [/^Should be empty, but was/, ["Empty"]],
  [/^Should NOT be empty, but was/, ["NotEmpty"]],
  [/^Should be zero, but was/, ["Zero"]],
  [/^Should not be zero, but was/, ["NotZero"]],
  [/^Condition never satisfied/, ["Eventually", "EventuallyWithT"]],
  [/^Condition satisfied/, ["Never"]],
  [/^elements differ/, ["ElementsMatch"]],
  [/^Object expected to be of type /, ["IsType"]],
  [/^Max difference between /, ["WithinDuration", "InDelta"]],
  [/^func \S+ should panic/, ["Panics", "PanicsWithValue", "PanicsWithError"]],
  [/^func \S+ should not panic/, ["NotPanics"]],
  [/^".*" is not greater than or equal to "/, ["GreaterOrEqual"]],
  [/^".*" is not greater than "/, ["Greater"]],
  [/^".*" is not less than or equal to "/, ["LessOrEqual"]],
  [/^".*" is not less than "/, ["Less"]],
  [/" should have \d+ item\(s\), but has /, ["Len"]],
  [/^.*["})] does not contain /, ["Contains", "Subset"]],
  [/^.*["})] should not contain /, ["NotContains"]],
];

const ASSERTIONS = new Set(WORDINGS.flatMap(([, names]) => names));
/** These can fail without printing a string that they were given. All others print it, as a value or as `Messages:`. */
const KEEPS_ARGUMENTS = /^(?:JSONEq|YAMLEq|EqualError|ErrorContains|IsType|Exactly|PanicsWith\w+)$/;
const TESTIFY = "github.com/stretchr/testify";
/** Values of other types that have an `Equal`, an `Error` or a `Contains`. */
const NOT_TESTIFY = /^(?:t|tb|b|err|bytes|reflect|cmp|strings|slices|maps)$/;

export function isTestifyWording({ head }: PrintedMessage): boolean {
  return WORDINGS.some(([says]) => says.test(head));
}

/** Judges a call against testify's own wording. Undefined where that says nothing of the call. */
export function testifyJudge(message: PrintedMessage): (call: Call) => boolean | undefined {
  const assertions = WORDINGS.find(([says]) => says.test(message.head))?.[1];
  const printsItsStrings = (call: Call): boolean =>
    message.cut || call.arguments.every((value) => message.lengthShown(stringOf(call.file, value) ?? "") >= 0);

  return (call) => {
    const name = call.name.replace(/f$/, "");
    if (!assertions || !ASSERTIONS.has(name) || call.arguments.length === 0 || !mayBeTestify(call)) return undefined;
    if (assertions.includes(name)) return KEEPS_ARGUMENTS.test(name) || printsItsStrings(call);
    // EventuallyWithT passes on the failures of the assertions in its function.
    return name === "EventuallyWithT" || !isSurelyTestify(call) ? undefined : false;
  };
}

function mayBeTestify(call: Call): boolean {
  return isSurelyTestify(call) || (!importPathOf(call) && !passesTest(call) && !NOT_TESTIFY.test(call.qualifier ?? ""));
}

/** A project's own `Same` or `Equal` may wrap any assertion. */
function isSurelyTestify(call: Call): boolean {
  const { file, operand, qualifier } = call;
  if (!qualifier) return [...file.imports.keys()].some((name) => name.startsWith(`.${TESTIFY}`));
  return (
    importPathOf(call)?.startsWith(TESTIFY) ??
    /(?:^|\.)(?:assert|require|Assert\(\)|Require\(\))$/.test(textOf(file, operand))
  );
}
