// Goroutines that cannot go on: a deadlock's cycle, leaks, and suspicions of leaks.
import { count } from "../../core/text/count";
import { printable } from "../../core/text/plainText";
import type { BlockedGoroutine, Deadlock, Leak, Place } from "../../loop/detectors/model";
import type { Screen } from "../explain/screen";
import { shown } from "./excerpt";
import { type Block, MOST_ROWS } from "./page";

export function describeDeadlock(deadlock: Deadlock | undefined, screen: Screen): Block {
  if (!deadlock) return undefined;
  const { cycle, goroutines, certain } = deadlock;
  if (cycle.length === 0) {
    return listed(
      certain ? "The test can never go on. These goroutines were waiting:" : "These goroutines were waiting:",
      goroutines.map(describeWait),
      screen,
    );
  }
  const rows = cycle.map(
    ({ goroutine, holds }) => describeWait(goroutine) + (holds ? `, and holds the lock of ${placeOf(holds)}` : ""),
  );
  return listed(
    cycle.length > 1 ? "These goroutines wait for each other:" : "This goroutine waits for itself:",
    rows,
    screen,
  );
}

export function describeSuspicions(suspicions: Leak[], screen: Screen): Block {
  const rows = suspicions.map(
    (leak) => describeWait(leak) + (leak.count > 1 ? ` (${count(leak.count, "goroutine")})` : ""),
  );
  return listed(
    "These were left blocked. They may be leaks, but that is not proven, so they fail nothing:",
    rows,
    screen,
  );
}

function describeWait({ test, createdAt, waitsFor, at }: BlockedGoroutine): string {
  const who = test ?? (createdAt ? `the goroutine begun at ${placeOf(createdAt)}` : "a goroutine");
  return `${who} waits in ${waitsFor}${at ? ` at ${placeOf(at)}` : ""}`;
}

function placeOf({ file, line }: Place): string {
  return `${shown(file)}:${line}`;
}

function listed(title: string, rows: string[], { paint }: Screen): Block {
  const more = rows.length > MOST_ROWS ? [`… and ${rows.length - MOST_ROWS} more`] : [];
  return rows.length > 0 && [paint.bold(title), ...[...rows.slice(0, MOST_ROWS), ...more].map(printable)].join("\n  ");
}
