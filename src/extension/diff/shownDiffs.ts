// What each open panel shows, kept in the workspace's state so that a reload can bring it back without its log.
import type * as vscode from "vscode";
import type { DiffSubject } from "../../server/protocol/diffs";

export interface ShownDiff {
  version: 1;
  subject: DiffSubject;
  title: string;
  /** The URI of the log that it came from. */
  log?: string;
  /** Tells the paste that two dumps came from apart from a later one of the same name. */
  paste?: string;
  /** The log line of the diff to open on, where the failure has several. */
  firstShown?: number;
}

const PREFIX = "diff:";
/** A panel that the editor never restored leaves its entry behind, so the oldest go. */
const MOST_KEPT = 20;

export class ShownDiffs {
  constructor(private readonly state: vscode.Memento) {}

  get(panel: string): ShownDiff | undefined {
    return this.state.get(PREFIX + panel);
  }

  keep(panel: string, shown: ShownDiff): void {
    void this.state.update(PREFIX + panel, shown);
    const keys = this.state.keys().filter((key) => key.startsWith(PREFIX));
    for (const key of keys.slice(0, -MOST_KEPT)) void this.state.update(key, undefined);
  }

  forget(panel: string): void {
    void this.state.update(PREFIX + panel, undefined);
  }
}
