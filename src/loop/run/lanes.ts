import { setMaxListeners } from "node:events";

/** Runs `count` copies of `work` at once. If one throws, the others are told to stop and are waited for. */
export async function inLanes(
  count: number,
  work: (lane: number, failed: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = sharedController();
  const lanes = Array.from({ length: count }, (_, lane) =>
    work(lane, failure.signal).catch((error) => failure.abort(error)),
  );
  await Promise.all(lanes);
  failure.signal.throwIfAborted();
}

/** A controller to which every worker may listen without a warning from Node, and which follows `parents`. */
export function sharedController(...parents: (AbortSignal | undefined)[]): AbortController & { release(): void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parents.find((parent) => parent?.aborted)?.reason);
  if (parents.some((parent) => parent?.aborted)) follow();
  for (const parent of parents) parent?.addEventListener("abort", follow);
  return Object.assign(controller, {
    release(): void {
      for (const parent of parents) parent?.removeEventListener("abort", follow);
    },
  });
}
