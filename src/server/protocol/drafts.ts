import { RequestType } from "vscode-languageserver";
import type { FailureRef } from "./logs";

/** The Markdown of a new issue, or of a comment, about a failure. Secrets from anywhere in its log are masked. */
export const DraftRequest = new RequestType<{ ref: FailureRef; kind: "issue" | "comment" }, string, void>(
  "flakelens/draft",
);
