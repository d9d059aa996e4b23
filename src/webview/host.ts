// The page's only way out.
import type { DiffQueries, DiffQuery } from "../core/diff/view/model";
import type { HostMessage, PageMessage, PageRequest, SavedPage } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): SavedPage | undefined;
  setState(state: SavedPage): void;
};

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (reply: HostMessage) => void>();
let lastId = 0;

window.addEventListener("message", ({ data }: MessageEvent<HostMessage>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
});

export function ask<Result>(request: PageRequest): Promise<Result> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, (reply) =>
      "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as Result),
    );
    vscode.postMessage({ id: lastId, request });
  });
}

export function query<Name extends keyof DiffQueries>(
  name: Name,
  ...args: Parameters<DiffQueries[Name]>
): Promise<ReturnType<DiffQueries[Name]>> {
  return ask({ type: "query", query: { name, args } as DiffQuery });
}

export function savedPage(): SavedPage {
  return vscode.getState() ?? { version: 1, panel: "", swapped: false, raw: false, scrollTop: 0 };
}

export function save(part: Partial<SavedPage>): void {
  vscode.setState({ ...savedPage(), ...part });
}
