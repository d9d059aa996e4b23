import type { Value } from "../model";
import { parseGoLiteral } from "./goLiteral";

/** Undefined unless the text is an object or an array of strict JSON. Numbers keep their digits, and keys their order. */
export function parseJson(text: string): Value | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  return parseGoLiteral(text);
}
