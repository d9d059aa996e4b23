// What an assertion compared, in the terms that stay the same from one run to the next.
import { diffsInMessage } from "../diff/diffsOf";
import type { Change, DiffNode } from "../diff/model";
import { rejoinSplitMessages } from "../diff/parts/splitMessages";
import type { Failure } from "../model";
import { maskVolatile } from "./volatile";

export interface Compared {
  paths: string[];
  /** Set where two plain values were compared, and the log says which is which. */
  want?: string;
  got?: string;
  /** Whether both sides hold the same elements in another order. Undefined where nothing was compared. */
  reordered?: boolean;
}

const MAX_PATHS = 40;
const STEP_LENGTH = 100;
const FIELD_NAME = /^[A-Z]\w*$/;
const TEXT_LINE = /^line \d+$/;
/**
 * The keys of such a map are data, and are left out of paths. Those of JSON, YAML and `map[string]any` are field names.
 */
const TYPED_MAP = /^\**map\[[\w.]+\](?!interface|any\b)/;

/** From the failure's own message alone: the source, which may name more fields, is not on every machine. */
export function comparisonIn({ kind, messages, message, logLine }: Failure): Compared {
  if (kind !== "assertion") return { paths: [] };
  const text = rejoinSplitMessages(messages).find((each) => each.text.includes(message))?.text ?? message;
  const diffs = diffsInMessage(text, logLine);
  const changed = diffs.flatMap(({ root, format }) => [...changesBelow(root, [], format.startsWith("%"))]);
  // A time stamp or a UID differs beside the real change in some runs, and not in others.
  const lasting = changed.filter(({ change }) => !change.volatile);
  const paths = new Set((lasting.length > 0 ? lasting : changed).map(({ path }) => path));
  paths.delete("");
  const plain = diffs[0]?.labels || /\bwant\b/.test(text) ? diffs[0]?.root.change : undefined;
  return {
    paths: [...paths].sort().slice(0, MAX_PATHS),
    got: plain?.b ?? undefined,
    want: plain?.a ?? undefined,
    reordered: changed[0] && changed.every(({ change }) => change.subtlety === "order"),
  };
}

function* changesBelow(node: DiffNode, steps: string[], byFmt: boolean): Generator<{ path: string; change: Change }> {
  if (node.change && !node.change.noise) yield { path: steps.join("."), change: node.change };
  const cell = node.a ?? node.b;
  const holdsData = cell?.kind === "list" || (cell?.kind === "map" && (cell.type ? TYPED_MAP.test(cell.type) : byFmt));
  for (const child of node.children) {
    const isData = holdsData || child.key === "" || TEXT_LINE.test(child.key);
    yield* changesBelow(child, isData ? steps : [...steps, stepOf(child.key)], byFmt);
  }
}

/** `%v` prints no field names, so a position stands for one. */
function stepOf(key: string): string {
  return FIELD_NAME.test(key) || /^\d{1,2}$/.test(key) ? key : maskVolatile(key.slice(0, STEP_LENGTH));
}
