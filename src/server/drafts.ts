import type { Connection } from "vscode-languageserver";
import { draftComment, draftIssue } from "../core/report/outputs/draft";
import { Secrets } from "../core/secrets/mask";
import { UserError } from "../core/userError";
import type { Library } from "./logs/library";
import { batchesOf } from "./logs/lines";
import { signalOf } from "./logs/slices";
import { DraftRequest } from "./protocol/drafts";
import { withUserErrors } from "./userErrors";

export function serveDrafts(connection: Connection, library: Library): void {
  connection.onRequest(
    DraftRequest,
    withUserErrors(async ({ ref, kind }, token) => {
      const { text, reading } = library.get(ref.log) ?? {};
      const reported = reading?.report.failures[ref.index];
      if (!text || !reading || !reported) throw new UserError("That failure is no longer in an open log.");
      const secrets = new Secrets().learn([process.env, reading.analysis.failures]);
      for await (const { lines } of batchesOf(text, signalOf(token))) secrets.skim(lines.join("\n"));
      const context = { secrets, logUrl: reading.report.origin?.url, related: reported.knownIssues };
      return (kind === "issue" ? draftIssue : draftComment)(reported.failure, context);
    }),
  );
}
