// Which event of another goroutine each event follows from, by the address of its channel, lock or WaitGroup.
import type { Trace } from "../../choices/model";
import type { Draft } from "./operations";

export function addArrows(drafts: Draft[], { goroutines }: Trace): void {
  const seen = new Set<number>();
  /** By goroutine and line: the `go` statements whose goroutine has not been seen yet. */
  const spawns = new Map<string, Draft[]>();
  /** By object. */
  const sent = new Map<number, Draft[]>();
  const released = new Map<number, Draft>();
  const push = <Key>(queues: Map<Key, Draft[]>, key: Key, draft: Draft): void =>
    void (queues.get(key)?.push(draft) ?? queues.set(key, [draft]));

  for (const draft of drafts) {
    const { kind, file, line } = draft.operation;
    const follow = (from: Draft | undefined, kind: NonNullable<Draft["arrow"]>["kind"]): void => {
      if (from && from.goroutine !== draft.goroutine) draft.arrow ??= { from, kind };
    };
    if (!seen.has(draft.goroutine)) {
      seen.add(draft.goroutine);
      const { parent, createdAt } = goroutines.get(draft.goroutine) ?? {};
      // `WaitGroup.Go` and its kin start the goroutine on a line of their own.
      const waiting = spawns.get(`${parent} ${createdAt?.file}:${createdAt?.line}`) ?? spawns.get(`${parent} call`);
      follow(waiting?.shift(), "spawn");
    }
    if (kind === "go") {
      const isStatement = draft.event?.site.statement.startsWith("go ");
      push(spawns, `${draft.goroutine} ${isStatement ? `${file}:${line}` : "call"}`, draft);
    }

    const object = draft.event?.object;
    if (object === undefined) continue;
    if (kind === "send") push(sent, object, draft);
    else if (kind === "receive") follow(sent.get(object)?.shift() ?? released.get(object), "channel");
    else if (kind === "lock") follow(released.get(object), "lock");
    else if (kind === "wait") follow(released.get(object), "wait");
    if (kind === "close" || kind === "lock" || kind === "unlock" || kind === "signal") released.set(object, draft);
  }
}
