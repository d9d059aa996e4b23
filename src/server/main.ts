import { createConnection, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { serveDiffs } from "./diffs";
import { serveDrafts } from "./drafts";
import { createIssueService } from "./issues";
import { Library } from "./logs/library";
import { serveManyLogs } from "./many";
import { Pages } from "./pages";
import { capabilities, servePages } from "./servePages";

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const issues = createIssueService(connection);
const library = new Library(connection, documents, issues);
servePages(connection, new Pages(library, documents), library);
serveDiffs(connection, library);
serveDrafts(connection, library);
serveManyLogs(connection, issues);

connection.onInitialize(() => ({ capabilities }));
documents.listen(connection);
connection.listen();
