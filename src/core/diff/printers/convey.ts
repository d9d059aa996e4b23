//   Expected: pool.Size{N:4}        Expected: '4'
//   Actual:   pool.Size{N:3}        Actual:   '3'
//   (Should equal)!                 (Should be equal)
//   Diff:     '…'
import { type Comparison, compareTexts } from "../comparison";

const COMPARISON = /^Expected: (.*?)\nActual: {1,3}(.*?)\n\(Should (?:be )?(?:equal|resemble)/s;

/** GoConvey's `Diff:` row shows its changes by colour alone, so only the two values are read. */
export function readConvey(message: string): Comparison[] | undefined {
  const [, expected, actual] = (message.startsWith("Expected: ") && COMPARISON.exec(message)) || [];
  if (expected === undefined || actual === undefined) return undefined;
  const unquoted = (text: string): string => text.replace(/^'(.*)'$/s, "$1");
  return [compareTexts(unquoted(expected), unquoted(actual), { a: "Expected", b: "Actual" }, "GoConvey")];
}
