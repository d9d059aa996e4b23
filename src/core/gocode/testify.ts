// Which of testify's assertions prints which words: `assert/assertions.go` and `assert/assertion_compare.go`.
import type { Call, GoFile } from "./goFile";
import type { PrintedMessage } from "./printedMessage";
import { stringOf } from "./syntax";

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
/** They can fail without printing a string that they were given. All others print it, as a value or as `Messages:`. */
const KEEPS_ARGUMENTS = /^(?:JSONEq|YAMLEq|EqualError|ErrorContains|IsType|Exactly|PanicsWith\w+)$/;
/** Others with an `Equal`, an `Error` or a `Contains`. */
const NOT_TESTIFY = /^(?:t|tb|b|err|bytes|reflect|cmp|strings|slices|maps)$/;

/** Judges a call against testify's own wording. Undefined where that says nothing of the call. */
export function testifyJudge(file: GoFile, message: PrintedMessage): (call: Call) => boolean | undefined {
  const assertions = WORDINGS.find(([says]) => says.test(message.head))?.[1];
  const printsItsStrings = (call: Call): boolean =>
    message.cut || call.arguments.every((value) => message.lengthShown(stringOf(file, value) ?? "") >= 0);

  return (call) => {
    const name = call.name.replace(/f$/, "");
    if (!assertions || !ASSERTIONS.has(name) || NOT_TESTIFY.test(call.qualifier ?? "")) return undefined;
    if (call.arguments.length === 0) return undefined;
    if (assertions.includes(name)) return KEEPS_ARGUMENTS.test(name) || printsItsStrings(call);
    // It passes on the failures of the assertions in its function.
    return name === "EventuallyWithT" ? undefined : false;
  };
}
