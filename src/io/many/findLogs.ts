import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { isAbsolute, join, resolve, sep } from "node:path";
import { count } from "../../core/text/count";
import { UserError } from "../../core/userError";
import { readLogFile, readLogStream } from "../logs/read";
import { type Inputs, type LogInput, unreadable } from "./model";
import { type Candidate, isZip, logsAmong, naturalOrder } from "./names";

/** Files that were copied or downloaded together have times that say nothing about their runs. */
const TELLING_SPREAD_MS = 5 * 60_000;

export interface FindOptions {
  /** Where a relative name starts. The current directory unless given. */
  directory?: string;
  signal?: AbortSignal;
}

/** Collects the logs that files, folders, zips and globs stand for. What cannot be opened becomes a log that says so. */
export class LogFinder {
  private readonly logs: LogInput[] = [];
  private readonly notes: string[] = [];
  private readonly savedAt = new Map<LogInput, number>();
  private readonly seen = new Set<string>();

  constructor(private readonly options: FindOptions = {}) {}

  async add(name: string): Promise<void> {
    this.options.signal?.throwIfAborted();
    const path = resolve(this.options.directory ?? ".", name);
    // Two globs, or a folder and a file in it, must not count a run twice.
    if (this.seen.has(path)) return;
    this.seen.add(path);
    const stats = await stat(path).catch(() => undefined);
    try {
      if (stats?.isDirectory()) await this.addFolder(name, path);
      else if (stats && isZip(name)) await this.addZip(name, path);
      else if (!stats && /[*?[{]/.test(name)) await this.addGlob(name);
      else this.addFile(name, path, stats?.mtimeMs);
    } catch (error) {
      this.options.signal?.throwIfAborted();
      this.logs.push(unreadable(name, error));
    }
  }

  /** Adds logs that are not on disk. */
  include({ logs, notes }: Inputs): void {
    this.logs.push(...logs);
    this.notes.push(...notes);
  }

  found(): Inputs {
    const times = [...this.savedAt.values()].sort((a, b) => a - b);
    if ((times.at(-1) ?? 0) - (times[0] ?? 0) >= TELLING_SPREAD_MS) {
      for (const [log, time] of this.savedAt) log.time = new Date(time).toISOString();
    }
    return { logs: this.logs, notes: this.notes };
  }

  async addZip(name: string, path: string): Promise<void> {
    const { listZip } = await import("./zip");
    for (const { path: entry, bytes } of await this.choose(name, await listZip(path))) {
      this.logs.push({ name: `${name}/${entry}`, place: { path, entry }, read: (how) => readLogStream(bytes(), how) });
    }
  }

  private addFile(name: string, path: string, savedAt: number | undefined): void {
    const given = this.options.directory ? path : name;
    const log: LogInput = { name, place: { path }, read: (how) => readLogFile(given, how) };
    this.logs.push(log);
    if (savedAt !== undefined) this.savedAt.set(log, savedAt);
  }

  private async addGlob(pattern: string): Promise<void> {
    // Its ES module needs `import.meta.url`, which a CommonJS bundle lacks.
    const { glob } = require("tinyglobby") as typeof import("tinyglobby");
    const { directory: cwd, signal } = this.options;
    const how = { cwd, signal, absolute: isAbsolute(pattern), expandDirectories: false };
    const matches = await glob(pattern.replaceAll(sep, "/"), how);
    if (matches.length === 0) throw new UserError(`No file matches ${pattern}.`);
    for (const match of matches.sort(naturalOrder())) await this.add(match);
  }

  private async addFolder(name: string, path: string): Promise<void> {
    const files = (await this.filesUnder(name, path, "")).map((file) => ({
      path: file,
      bytes: () => createReadStream(join(path, file)),
    }));
    for (const log of await this.choose(name, files)) await this.add(join(name, log.path));
  }

  private async choose(name: string, files: Candidate[]): Promise<Candidate[]> {
    const { logs, others } = await logsAmong(files, this.options.signal);
    if (logs.length === 0) {
      throw new UserError(`${name} holds no log.`, {
        hint: "To read a file whatever its name, name it or use a glob.",
      });
    }
    if (others > 0) this.notes.push(`${name}: left out ${count(others, "file")} with no log's name or content.`);
    return logs;
  }

  /** Links to files count, as Bazel makes them; links to folders are not followed, since they can loop. */
  private async filesUnder(name: string, root: string, folder: string): Promise<string[]> {
    this.options.signal?.throwIfAborted();
    const files: string[][] = [];
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const path = `${folder}${entry.name}`;
      if (entry.isDirectory()) {
        if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
        try {
          files.push(await this.filesUnder(name, root, `${path}/`));
        } catch (error) {
          this.logs.push(unreadable(join(name, path), error));
        }
      } else if (entry.isFile() || (entry.isSymbolicLink() && (await isFileOrMissing(join(root, path))))) {
        files.push([path]);
      }
    }
    return files.flat();
  }
}

function isFileOrMissing(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isFile(),
    () => true,
  );
}
