// Answers each language request about a document from that document's `Page`.
import {
  CodeLensRefreshRequest,
  type Connection,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import type { Dump } from "../core/model";
import { diagnosticsOf } from "./features/diagnostics";
import { foldsOf } from "./features/folding";
import { hoverAt } from "./features/hover";
import { lensesOf } from "./features/lenses";
import { linksOf } from "./features/links";
import { outlineOf } from "./features/outline";
import { lineShowing, logLineAt, type Page, placementAt } from "./features/page";
import type { Library } from "./logs/library";
import { signalOf } from "./logs/slices";
import type { Pages } from "./pages";
import { DumpPairRequest } from "./protocol/dumps";
import { DrawViewRequest, FailureAtRequest, LogLineRequest, ViewLineRequest } from "./protocol/views";
import { withUserErrors } from "./userErrors";
import { dumpPairAt } from "./views/dumpPair";

export const capabilities: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  codeLensProvider: {},
  documentLinkProvider: {},
  documentSymbolProvider: { label: "Flakelens" },
  foldingRangeProvider: true,
  hoverProvider: true,
};

export function servePages(connection: Connection, pages: Pages, library: Library): void {
  const ofPage =
    <Params extends { textDocument: { uri: string } }, Result>(feature: (page: Page, params: Params) => Result) =>
    async (params: Params): Promise<Result | null> => {
      const page = await pages.settled(params.textDocument.uri);
      return page ? feature(page, params) : null;
    };

  connection.onCodeLens(ofPage(lensesOf));
  connection.onDocumentLinks(ofPage(linksOf));
  connection.onDocumentSymbol(ofPage(outlineOf));
  connection.onFoldingRanges(ofPage(foldsOf));
  connection.onHover(ofPage((page, { position }) => hoverAt(page, position)));

  pages.onDidChange((uri) => {
    const page = pages.get(uri);
    void connection.sendDiagnostics({ uri, diagnostics: page ? diagnosticsOf(page) : [] });
    // The issues can change a lens without any edit.
    if (page) connection.sendRequest(CodeLensRefreshRequest.type).catch(() => {});
  });

  connection.onRequest(
    DrawViewRequest,
    withUserErrors(({ uri, log, view }, token) => pages.draw(uri, log, view, token)),
  );
  connection.onRequest(ViewLineRequest, ({ uri, logLine }) => {
    const page = pages.get(uri);
    return (page && lineShowing(page, logLine)) ?? null;
  });
  connection.onRequest(FailureAtRequest, async ({ uri, line }) => {
    const page = await pages.settled(uri);
    return (page && placementAt(page, line)?.reported.ref.index) ?? null;
  });
  connection.onRequest(DumpPairRequest, async ({ uri, line }, token) => {
    const page = await pages.settled(uri);
    const logLine = page && logLineAt(page, line);
    const text = page && library.get(page.report.uri)?.text;
    if (!page || !text || !logLine) return null;
    // On a logged error, such as a conflict, the dumps are those before and after it.
    const around = page.report.failures.find(({ failure }) => failure.logLine === logLine)?.failure.dumps?.[0];
    const pair = (await dumpPairAt(text, logLine, signalOf(token))) ?? around;
    if (!pair) return null;
    const [a, b] = [pair.a, pair.b].map((dump) => ({ ...dump, label: `line ${dump.logLine}` })) as [Dump, Dump];
    return { a, b, log: page.report.uri };
  });
  connection.onRequest(LogLineRequest, async ({ uri, line }) => {
    const page = await pages.settled(uri);
    return (page && logLineAt(page, line)) ?? null;
  });
}
