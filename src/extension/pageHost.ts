// The extension's side of a page in src/webview.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { describeError } from "../core/userError";
import type { HostMessage, PageMessage } from "../webview/common/envelope";

/** Loads the page into the panel, and answers its requests until the panel is closed. */
export function hostPage<Request>(
  panel: vscode.WebviewPanel,
  extensionUri: vscode.Uri,
  page: "diff" | "timeline",
  serve: (request: Request) => Promise<unknown>,
): void {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(extensionUri, "dist");
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = pageHtml(webview, dist, page);
  panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.png");

  const listener = webview.onDidReceiveMessage(async ({ id, request }: PageMessage<Request>) => {
    const reply: HostMessage = await serve(request).then(
      (result) => ({ id, result }),
      (error: unknown) => ({ id, error: describeError(error) }),
    );
    await webview.postMessage(reply).then(undefined, () => "The panel was closed meanwhile.");
  });
  panel.onDidDispose(() => listener.dispose());
}

/** The page's shell. It holds no log text: the page asks for that, and draws it as text. */
function pageHtml(webview: vscode.Webview, dist: vscode.Uri, page: string): string {
  const url = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${page}</title>
<link rel="stylesheet" href="${url(`${page}Page.css`)}">
</head>
<body><script nonce="${nonce}" src="${url(`${page}Page.js`)}"></script></body>
</html>`;
}
