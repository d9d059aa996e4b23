// The only file that loads vscode-languageclient, which is too slow to load during activation.
import type * as vscode from "vscode";
import {
  CloseAction,
  type CloseHandlerResult,
  ErrorAction,
  type ErrorHandler,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
} from "vscode-languageclient/node";
import { HOVER_COMMANDS, LOG_LANGUAGE } from "./names";

const MOST_CRASHES = 5;
const CRASH_WINDOW_MILLISECONDS = 3 * 60_000;

export function createClient(module: string, output: vscode.LogOutputChannel, onStart: () => void): LanguageClient {
  const client = new LanguageClient(
    "flakelens",
    "Flakelens",
    { module, transport: TransportKind.ipc },
    {
      documentSelector: [{ language: LOG_LANGUAGE }],
      diagnosticCollectionName: "flakelens",
      outputChannel: output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      markdown: { isTrusted: { enabledCommands: HOVER_COMMANDS } },
      errorHandler: restartQuietly(),
    },
  );
  client.onDidChangeState(({ newState }) => {
    if (newState !== State.Running) return;
    output.info(`The language server is running as process ${client.serverProcess?.pid}.`);
    onStart();
  });
  return client;
}

/** Restarts a server that died, and tells the user only when it keeps dying. */
function restartQuietly(): ErrorHandler {
  let crashes: number[] = [];
  return {
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed(): CloseHandlerResult {
      const now = Date.now();
      crashes = [...crashes.filter((time) => now - time < CRASH_WINDOW_MILLISECONDS), now];
      if (crashes.length < MOST_CRASHES) return { action: CloseAction.Restart, handled: true };
      crashes = [];
      return {
        action: CloseAction.DoNotRestart,
        message: "Flakelens's language server keeps stopping. It will start again when you next open a log.",
      };
    },
  };
}
