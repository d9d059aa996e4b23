// Credentials that only a value's place in a parsed object, or in a comparison, gives away.
import type { Change, DiffNode, ObjectDiff } from "../diff/model";
import { isContainer, type Value } from "../values/model";
import { decodeUtf8 } from "../values/quotes";
import { isPasswordName, isSecretName, isValue, looksGenerated } from "./names";

/** A node of a printed value, or of one side of a diff. */
interface Node {
  key: string | undefined;
  kind: Value["kind"];
  text: string;
  type?: string;
  change?: Change;
  children: readonly Node[];
}

/** The fields of a wrapper, such as `sql.NullString`, that hold what it wraps. */
const CONTENT = /^(?:value|val|v|data|raw|key|string|bytes|plain|plaintext|inner|\d+)$/i;
const DATA = /^(?:string)?data$/i;

export interface Found {
  value: string;
  /** In a diff: the changes within it, such as single bytes. */
  changes: Change[];
}

/** One entry for each secret leaf, or list of bytes. */
export function secretsInValue(node: Node, isSecret = false): Found[] {
  const value = isSecret ? (isContainer(node) ? bytesOf(node) : node.text) : undefined;
  if (value !== undefined && node.kind !== "elided") {
    return isValue(value) ? [{ value, changes: [node, ...node.children].flatMap(({ change }) => change ?? []) }] : [];
  }
  const textOf = (key: RegExp): string => node.children.find((child) => key.test(child.key ?? ""))?.text ?? "";
  const isSecretObject =
    /\bSecret$/.test(node.type ?? "") ||
    textOf(/^kind$/i) === "Secret" ||
    /^(?:Opaque|kubernetes\.io\/[\w-]+)$/.test(textOf(/^type$/i));
  const isSecretEntry = isSecretName(textOf(/^(?:name|key)$/i));
  return node.children.flatMap((child, at) => {
    const key = child.key ?? "";
    if (isSecretObject && DATA.test(key)) return child.children.flatMap((entry) => secretsInValue(entry, true));
    const inherits = isSecret && (node.kind === "list" || key === "" || CONTENT.test(key) || isMapOfSecrets(node));
    const previous = node.children[at - 1]?.text ?? "";
    const followsFlag = /^--?[\w-]+$/.test(previous) && isSecretName(previous) && !child.text.startsWith("-");
    const secrets = secretsInValue(
      child,
      inherits || followsFlag || isSecretName(key) || (isSecretEntry && /^value$/i.test(key)),
    );
    return /tokens$/i.test(key) ? secrets.filter(({ value }) => looksGenerated(value)) : secrets;
  });
}

/** `Passwords: map[ann:x]`, but not a JSON object that merely refers to a Kubernetes Secret. */
function isMapOfSecrets({ kind, key = "" }: Node): boolean {
  return kind === "map" && /s$/i.test(key);
}

function bytesOf({ kind, children }: Node): string | undefined {
  const isByte = ({ kind, text }: Node): boolean => kind === "scalar" && Number(text) >= 0 && Number(text) < 256;
  if (kind !== "list" || children.length < 2 || !children.every(isByte)) return undefined;
  const bytes = children.map(({ text }) => Number(text));
  return decodeUtf8(bytes) ?? bytes.join(" ");
}

/** `lead` is what the message says before its values: `wrong password: got …`. */
export function secretsInDiff({ root }: ObjectDiff, lead: string): Found[] {
  const sides = [sideOf(root, "a"), sideOf(root, "b")].flatMap((side) => side ?? []);
  const name = lead.match(/[A-Za-z][\w-]*(?: [Kk]ey)?/g)?.findLast(isSecretName);
  const isNamed = (side: Node): boolean =>
    name !== undefined &&
    !isContainer(side) &&
    !/^[\d.]+[a-zµ]{0,2}$|\s/.test(side.text) &&
    (isPasswordName(name) || looksGenerated(side.text));
  return sides.flatMap((side) => secretsInValue(side, isNamed(side)));
}

function sideOf(node: DiffNode, side: "a" | "b"): Node | undefined {
  const cell = node[side];
  return (
    cell && {
      ...cell,
      key: node.key,
      change: node.change,
      children: node.children.flatMap((child) => sideOf(child, side) ?? []),
    }
  );
}

/** Every string of both sides, whole and without escapes, where the printer showed it in pieces. */
export function stringsInDiff(node: DiffNode): string[] {
  const own = [node.a, node.b].flatMap((cell) => (cell?.kind === "string" ? cell.text : []));
  return [...own, ...node.children.flatMap(stringsInDiff)];
}
