import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** The page's shell. It holds no log text: the page asks for that, and draws it as text. */
export function pageHtml(webview: vscode.Webview, dist: vscode.Uri): string {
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
<title>Diff</title>
<link rel="stylesheet" href="${url("webview.css")}">
</head>
<body><script nonce="${nonce}" src="${url("webview.js")}"></script></body>
</html>`;
}
