// Which object a dump is of, so that `web-1` is never compared with `db-0`.
import type { Value } from "./model";
import { parseValue } from "./parse";

/** What a log entry says of the object that it prints. */
export interface ObjectIdentity {
  name?: string;
  namespace?: string;
  id?: string;
}

const METADATA = /^(?:object)?meta(?:data)?$/i;
/** `default/web-1` as klog writes it, or a quoted name. */
const NAME_IN_WORDS = /(?<![\w./-])(?:([a-z\d][\w-]{0,62})\/|")([a-z\d][\w.-]{0,252}?)(?=\\?"|[.:,]?(?:\s|$))/g;
const UID = /\b[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}\b/;

/** `words` are the rest of the entry, which may name the object where `%v` has left out the fields' names. */
export function identityOf(dump: string, words: string): ObjectIdentity {
  const root = parseValue(dump);
  const holders = root ? [...root.children.filter(({ key }) => METADATA.test(key ?? "")), root] : [];
  const field = (name: RegExp): string | undefined =>
    holders.flatMap(({ children }) => children).find((child) => name.test(child.key ?? "") && child.text)?.text;
  const id = field(/^(?:u?uid|id)$/i) ?? UID.exec(dump)?.[0];
  const name = field(/^(?:name|key)$/i);
  if (name) return { name, namespace: field(/^namespace$/i), id };
  // A quoted word counts only where the dump holds it too: structured klog also quotes its message.
  const named = [...words.matchAll(NAME_IN_WORDS)].find(([, space, word = ""]) => space || dump.includes(word));
  return { name: named?.[2] ?? firstWordOf(root), namespace: named?.[1], id };
}

/** Without names for its fields, a struct most often starts with the object's own name. */
function firstWordOf(value: Value | undefined): string | undefined {
  if (!value || value.key !== undefined) return undefined;
  if (value.kind === "struct") return value.children.map(firstWordOf).find(Boolean);
  return /^[a-z][\w.-]*$/.test(value.text) && !/^(?:true|false)$/.test(value.text) ? value.text : undefined;
}

/** An object that was deleted and made again keeps its name. Dumps that name nothing are taken for one object's. */
export function isSameObject(a: ObjectIdentity, b: ObjectIdentity): boolean {
  return a.name || b.name ? a.name === b.name && a.namespace === b.namespace : a.id === b.id;
}
