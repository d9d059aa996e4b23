// Leaves that are printed without quotes.
import { leaf, Trait, type Value } from "./model";

export const NUMBER = /^[+-]?(?:\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|Inf|NaN)$/;
// Go prints a float64 with an exponent from a million up, and every number decoded from JSON is a float64.
const LARGE_FLOAT = /^-?\d(?:\.\d+)?e\+[01]\d$/;
const HEX = /^0x[\da-fA-F]{1,16}$/;
// Where Go's heap lay on amd64 and on arm64 until its base was randomised.
const HEAP_ADDRESS = /^0x(?:c|14)[\da-f]{9}$/;
export const ADDRESS = /^0x[\da-f]{6,12}$/;

/** A word of Go syntax, where hexadecimal means an unsigned number. */
export function goWord(word: string): Value {
  if (word === "nil" || word === "<nil>") return leaf("scalar", "nil", Trait.nil);
  if (word === "null") return leaf("scalar", word, Trait.nil);
  if (word.at(-3) === "+" && LARGE_FLOAT.test(word)) return leaf("scalar", String(Number(word)));
  if (word[1] !== "x" || !HEX.test(word)) return leaf("scalar", word);
  return HEAP_ADDRESS.test(word) ? leaf("scalar", word, Trait.address) : leaf("scalar", BigInt(word).toString());
}

/** What `%v` printed, where hexadecimal means a pointer and anything may be a string. */
export function looseWord(text: string): Value {
  if (text === "nil" || text === "<nil>") return leaf("scalar", "nil", Trait.nil | Trait.loose);
  if (text[1] === "x" && ADDRESS.test(text)) return leaf("scalar", text, Trait.address | Trait.loose);
  if (text.at(-3) === "+" && LARGE_FLOAT.test(text)) return leaf("scalar", String(Number(text)), Trait.loose);
  return leaf(text === "true" || text === "false" || NUMBER.test(text) ? "scalar" : "string", text, Trait.loose);
}
