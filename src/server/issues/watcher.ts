import { type FSWatcher, statSync, unwatchFile, watch, watchFile } from "node:fs";

const POLL_MS = 1000;
const SETTLE_MS = 300;

/** Reports changes to files and to what folders hold. The paths need not exist yet. */
export class PathWatcher {
  private readonly polled = new Set<string>();
  private folders: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Replaces what is watched. */
  watch(paths: string[]): void {
    for (const path of this.polled) {
      if (paths.includes(path)) continue;
      unwatchFile(path, this.changed);
      this.polled.delete(path);
    }
    // Polling sees a file appear, and be replaced by a rename; only events show an edit inside a folder.
    for (const path of paths.filter((one) => !this.polled.has(one))) {
      watchFile(path, { interval: POLL_MS, persistent: false }, this.changed);
      this.polled.add(path);
    }
    const old = this.folders;
    this.folders = paths.flatMap((path) => this.watchFolder(path) ?? []);
    for (const folder of old) folder.close();
  }

  private watchFolder(path: string): FSWatcher | undefined {
    try {
      if (!statSync(path).isDirectory()) return undefined;
      return watch(path, { persistent: false, recursive: true }, this.changed).on("error", this.changed);
    } catch {
      // Absent, or the system has no watches left. Polling still sees files come and go.
      return undefined;
    }
  }

  private readonly changed = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onChange, SETTLE_MS).unref();
  };
}
