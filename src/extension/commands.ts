import * as vscode from "vscode";
import { withoutLinks } from "../core/text/plainText";
import { describeError, UserError } from "../core/userError";

/** LSP's codes for a request that the client, or the server, cancelled. */
const CANCELLED_CODES: unknown[] = [-32800, -32802];

export function isCancellation(error: unknown): boolean {
  if (error instanceof vscode.CancellationError) return true;
  if (!(error instanceof Error)) return false;
  return error.name === "AbortError" || ("code" in error && CANCELLED_CODES.includes(error.code));
}

/** Registers `flakelens.NAME`, and shows the user what its handler throws. */
export function registerCommand<Args extends unknown[]>(
  output: vscode.LogOutputChannel,
  name: string,
  handler: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`flakelens.${name}`, async (...args: Args) => {
    try {
      return await handler(...args);
    } catch (error) {
      if (isCancellation(error)) return undefined;
      const detail = error instanceof Error && !(error instanceof UserError) ? error.stack : describeError(error);
      output.error(`${name}: ${detail}`);
      void vscode.window.showErrorMessage(withoutLinks(describeError(error)));
      return undefined;
    }
  });
}
