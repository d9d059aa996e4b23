// The String method of a protocol buffer:  name:"web" port:{number:80} port:{number:443}
// Older generators write `port:<number:80 >`. The spacing varies on purpose.
import { container, leaf, MAX_DEPTH, type Value } from "../model";
import { endOfQuoted, unquote } from "../quotes";

const FIELD = /\s*([a-zA-Z_]\w*)(?:: ?| ?(?=[{<]))/y;
const WORD = /[\w.+-]+(?=[\s}>]|$)/y;
const CLOSER = /\s*[}>]/y;

export function parseProtoText(text: string): Value | undefined {
  if (!/^[a-z_]\w*:\S/.test(text) || !/["{<]| \w+:/.test(text)) return undefined;
  const open: Value[][] = [[]];
  const keys: string[] = [];
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  while (at < text.length) {
    if (keys.length > 0 && take(CLOSER)) {
      const message = messageOf(open.pop() ?? []);
      open.at(-1)?.push({ ...message, key: keys.pop() });
      continue;
    }
    const key = take(FIELD)?.[1];
    if (key === undefined || keys.length > MAX_DEPTH / 2) return undefined;
    if (take(/[{<]/y)) {
      keys.push(key);
      open.push([]);
    } else if (text[at] === '"') {
      const end = endOfQuoted(text, at);
      if (end < 0) return undefined;
      open.at(-1)?.push({ ...leaf("string", unquote(text.slice(at, end))), key });
      at = end;
    } else {
      const word = take(WORD);
      if (!word) return undefined;
      open.at(-1)?.push({ ...leaf("scalar", word[0]), key });
    }
  }
  return keys.length === 0 ? messageOf(open[0] ?? []) : undefined;
}

/** A field that comes several times is a list. */
function messageOf(fields: readonly Value[]): Value {
  const byKey = new Map<string | undefined, Value[]>();
  for (const field of fields) {
    const earlier = byKey.get(field.key);
    if (earlier) earlier.push(field);
    else byKey.set(field.key, [field]);
  }
  const children = [...byKey].flatMap(([key, values]) => {
    if (values.length === 1) return values;
    return {
      ...container(
        "list",
        values.map((value) => ({ ...value, key: undefined })),
      ),
      key,
    };
  });
  return container("struct", children);
}
