import * as vscode from "vscode";
import { clip } from "../../core/text/plainText";
import type { LogOrigin } from "../../server/protocol/logs";
import type { ViewKind } from "../../server/protocol/views";
import { VIEW_SCHEME } from "../names";

/** All that is needed to draw a view. It lies in the view's URI, so that its tab survives a reload. */
export interface ViewAddress {
  log: string;
  name: string;
  origin?: LogOrigin;
  view: ViewKind;
}

export function viewUri({ log, name, origin, view }: ViewAddress): vscode.Uri {
  const title = `${name} (${subtitle(view)})`.replace(/[/\\]/g, "∕");
  const query = Buffer.from(JSON.stringify({ log, name, origin, view })).toString("base64url");
  return vscode.Uri.from({ scheme: VIEW_SCHEME, path: `/${title}`, query });
}

export function viewAddress(uri: vscode.Uri): ViewAddress | undefined {
  if (uri.scheme !== VIEW_SCHEME) return undefined;
  try {
    const address = JSON.parse(Buffer.from(uri.query, "base64url").toString()) as ViewAddress;
    return typeof address.log === "string" && address.view.kind ? address : undefined;
  } catch {
    return undefined;
  }
}

/** The URI of the log that a document shows: its own, unless it is a view. */
export function logUriOf(document: vscode.Uri): string {
  return viewAddress(document)?.log ?? document.toString();
}

function subtitle(view: ViewKind): string {
  if (view.kind === "mentions") return clip(view.name, 40);
  return view.kind === "excerpt" ? `around line ${view.logLine}` : "failures";
}
