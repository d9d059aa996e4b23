import { RequestType } from "vscode-languageserver";
import type { Dump } from "../../core/model";

export interface DumpPair {
  /** The earlier dump. */
  a: Dump;
  b: Dump;
  /** The URI of the log, which a view's own URI is not. */
  log: string;
}

/** The dump at a 0-based line of a document, and the previous dump of that object from the same log site. */
export const DumpPairRequest = new RequestType<{ uri: string; line: number }, DumpPair | null, void>(
  "flakelens/dumpPair",
);
