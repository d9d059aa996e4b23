import * as vscode from "vscode";
import type { LanguageClient, NotificationType, RequestType } from "vscode-languageclient/node";
import type { Server } from "./app";

type Subscription = (client: LanguageClient) => vscode.Disposable;

/** The language server's process. Neither it nor the client library is loaded before the first request. */
export class LanguageServer implements Server, vscode.Disposable {
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private client: LanguageClient | undefined;
  private loading: Promise<LanguageClient> | undefined;
  private readonly subscriptions = new Map<Subscription, vscode.Disposable | undefined>();

  constructor(
    private readonly module: string,
    private readonly output: vscode.LogOutputChannel,
  ) {}

  get running(): boolean {
    return this.client?.isRunning() ?? false;
  }

  get processId(): number | undefined {
    return this.client?.serverProcess?.pid;
  }

  async request<Params, Result, Fault>(
    type: RequestType<Params, Result, Fault>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    const client = await this.start();
    return client.sendRequest<Result>(type.method, params, ...(token ? [token] : []));
  }

  /** Does not start the server: one that is not running has no state to correct. */
  notify<Params>(type: NotificationType<Params>, params: Params): void {
    if (!this.running) return;
    this.client?.sendNotification(type.method, params).catch((error) => this.output.warn(String(error)));
  }

  onNotification<Params>(type: NotificationType<Params>, handler: (params: Params) => void): vscode.Disposable {
    const subscribe: Subscription = (client) => client.onNotification(type.method, handler);
    this.subscriptions.set(subscribe, this.client && subscribe(this.client));
    return new vscode.Disposable(() => {
      this.subscriptions.get(subscribe)?.dispose();
      this.subscriptions.delete(subscribe);
    });
  }

  async dispose(): Promise<void> {
    this.started.dispose();
    if (this.running) await this.client?.dispose();
  }

  private async start(): Promise<LanguageClient> {
    this.loading ??= this.load();
    const client = await this.loading;
    await client.start();
    return client;
  }

  private async load(): Promise<LanguageClient> {
    const { createClient } = await import("./languageClient");
    const client = createClient(this.module, this.output, () => this.started.fire());
    for (const subscribe of this.subscriptions.keys()) this.subscriptions.set(subscribe, subscribe(client));
    this.client = client;
    return client;
  }
}
