// A page's only way out: requests that the extension answers, and state that outlives a hide or a reload.
import type { HostMessage, PageMessage } from "./envelope";

export interface Channel<Request, Saved> {
  ask<Result>(request: Request): Promise<Result>;
  saved(): Saved;
  save(part: Partial<Saved>): void;
}

declare function acquireVsCodeApi<Request, Saved>(): {
  postMessage(message: PageMessage<Request>): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

/** A page may open only one. */
export function openChannel<Request, Saved>(unsaved: Saved): Channel<Request, Saved> {
  const vscode = acquireVsCodeApi<Request, Saved>();
  const waiting = new Map<number, (reply: HostMessage) => void>();
  let lastId = 0;

  window.addEventListener("message", ({ data }: MessageEvent<HostMessage>) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  });

  const saved = (): Saved => vscode.getState() ?? unsaved;
  return {
    ask: <Result>(request: Request) =>
      new Promise<Result>((resolve, reject) => {
        waiting.set(++lastId, (reply) =>
          "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as Result),
        );
        vscode.postMessage({ id: lastId, request });
      }),
    saved,
    save: (part) => vscode.setState({ ...saved(), ...part }),
  };
}
