import { setImmediate as nextTurn } from "node:timers/promises";
import { type CancellationToken, LSPErrorCodes, ResponseError } from "vscode-languageserver";

const SLICE_MILLISECONDS = 10;

/** Returns a function to await inside a long loop: it lets messages through, and throws once `signal` aborts. */
export function slicer(signal: AbortSignal): () => Promise<void> {
  let began = performance.now();
  return async () => {
    if (performance.now() - began >= SLICE_MILLISECONDS) {
      await nextTurn();
      began = performance.now();
    }
    signal.throwIfAborted();
  };
}

const CHUNK_LENGTH = 1 << 16;

export function* chunksOf(text: string): Iterable<string> {
  for (let start = 0; start < text.length; start += CHUNK_LENGTH) yield text.slice(start, start + CHUNK_LENGTH);
}

export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort(new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled")));
  return controller.signal;
}
