import { createConnection, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createIssueService } from "./issues";
import { Library } from "./logs/library";

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const issues = createIssueService(connection);
new Library(connection, documents, issues);

connection.onInitialize(() => ({ capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental } }));
documents.listen(connection);
connection.listen();
