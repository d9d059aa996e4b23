// The goroutines of a dump, one by one: who waits for whom needs their ids, which a log's groups do not keep.
import { isOwnFrame, isUserFrame } from "../../core/failures/stacks/frames";
import { GOROUTINE_HEADER, goroutinesIn, isWaitingTest } from "../../core/failures/stacks/goroutines";
import type { Frame } from "../../core/model";
import type { Binary } from "../build/model";
import type { BlockedGoroutine, Place } from "./model";

export interface DumpedGoroutine {
  goroutine: BlockedGoroutine;
  /** Whether the runtime proved that it waits for ever. */
  proven: boolean;
  /** A test that only waits for its subtests, or for its turn. */
  waitsForTests: boolean;
  /** Its part of the dump. */
  text: string;
}

const LEAKED = " (leaked)";
const BUSY = /^(?:running|runnable)/;

export function goroutinesOf(dump: string, { module }: Pick<Binary, "module">): DumpedGoroutine[] {
  // Under -trimpath a file is named by its import path.
  const placeOf = ({ func, file, line }: Frame): Place => ({
    func,
    file: file.startsWith(`${module.path}/`) ? module.root + file.slice(module.path.length) : file,
    line,
  });
  return dump.split(/^(?=goroutine \d+ )/m).flatMap((part) => {
    const text = part.split("\n\n", 1)[0]?.trimEnd() ?? "";
    const [group] = GOROUTINE_HEADER.test(text) ? goroutinesIn(text, 1, 1) : [];
    if (!group) return [];
    const at = group.stack.find(isOwnFrame) ?? group.stack.find(isUserFrame);
    const goroutine: BlockedGoroutine = {
      id: Number(text.split(" ", 2)[1]),
      waitsFor: group.state.replace(LEAKED, ""),
      ...(at && { at: placeOf(at) }),
      ...(group.createdBy && { createdAt: placeOf(group.createdBy) }),
      ...(group.test && { test: group.test }),
      stack: group.stack.map(placeOf),
    };
    return { goroutine, text, proven: group.state.includes(LEAKED), waitsForTests: isWaitingTest(group) };
  });
}

export function isBlocked({ waitsFor }: BlockedGoroutine): boolean {
  return !BUSY.test(waitsFor);
}
