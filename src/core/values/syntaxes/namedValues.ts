// How people print a few variables:  state=Idle gen=4 owner="a b"
import { container, leaf, type Value } from "../model";
import { unquote } from "../quotes";
import { looseWord } from "../words";

const PAIR = /([A-Za-z_][\w.]{0,60})=("(?:[^"\\\n]|\\.){0,2000}"|[^\s,="{[]*)(?:,? |$)/gy;

/** Undefined unless the whole text is two such pairs or more. */
export function parseNamedValues(text: string): Value | undefined {
  const pairs = Array.from(text.matchAll(PAIR));
  const last = pairs.at(-1);
  if (pairs.length < 2 || !last || last.index + last[0].length < text.length) return undefined;
  const fields = pairs.map(([, key, printed = ""]) => ({
    ...(printed[0] === '"' ? leaf("string", unquote(printed)) : looseWord(printed)),
    key,
  }));
  return container("struct", fields);
}
