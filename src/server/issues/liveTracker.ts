// The issues of all workspace folders in one index, kept up to date.
import { join } from "node:path";
import { IssueIndex } from "../../core/issues/matching/issueIndex";
import { describeError } from "../../core/userError";
import { findCheckout } from "../../io/github/remotes";
import { distinctRepositories } from "../../io/github/repository";
import { cacheFileOf } from "../../io/issues/cache";
import { decisionsFileOf } from "../../io/issues/decisionsFile";
import { loadDecisions, loadIssues, localPathOf } from "../../io/issues/load";
import type { LoadedIssues } from "../../io/issues/loaded";
import { repositoriesFor, type TrackerOptions } from "../../io/issues/scope";
import { type Tracker, trackerOf } from "../../io/issues/tracker";
import { slicer } from "../logs/slices";
import type { IssueStatus } from "../protocol/issues";
import { PathWatcher } from "./watcher";

export class LiveTracker {
  index = new IssueIndex();
  /** The last one that was read whole. It answers while the next is being read. */
  tracker: Tracker = trackerOf(this.index, [], [], []);
  private folders: TrackerOptions[] = [];
  private running: Promise<unknown> = Promise.resolve();
  private queued: Promise<IssueStatus> | undefined;
  private readonly watcher = new PathWatcher(() => this.load().catch(this.events.onError));

  constructor(private readonly events: { onChange(): void; onError(error: unknown): void }) {}

  /** One read at a time, so that a sync that keeps writing cannot keep the index from ever being finished. */
  load(folders = this.folders): Promise<IssueStatus> {
    this.folders = folders;
    this.queued ??= this.running.then(() => {
      this.queued = undefined;
      return this.read(this.folders);
    });
    this.running = this.queued.catch(() => {});
    return this.queued;
  }

  dispose(): void {
    this.watcher.watch([]);
  }

  private async read(folders: TrackerOptions[]): Promise<IssueStatus> {
    const faults: string[] = [];
    const failed = (error: unknown): LoadedIssues[] => {
      faults.push(describeError(error));
      return [{ issues: [], complete: false, notes: [] }];
    };
    const named = await Promise.all(folders.map((folder) => repositoriesFor(folder).catch(() => [])));
    const repositories = distinctRepositories(named.flat());
    this.watcher.watch([...repositories.map(cacheFileOf), ...(await Promise.all(folders.map(pathsOf))).flat()]);

    const sources = (
      await Promise.all(folders.map((folder) => loadIssues(folder, repositories.length).catch(failed)))
    ).flat();
    const decided = await Promise.all(folders.map(loadDecisions));
    faults.push(...decided.flatMap(({ notes }) => notes));
    const index = new IssueIndex();
    const pause = slicer(new AbortController().signal);
    for (const issue of sources.flatMap(({ issues }) => issues)) {
      index.add(issue, this.index);
      await pause();
    }
    this.index = index;
    this.tracker = trackerOf(
      index,
      sources,
      decided.flatMap(({ decisions }) => decisions),
      faults,
    );
    this.events.onChange();
    return { issues: index.size, checked: this.tracker.checked, notes: this.tracker.notes, faults };
  }
}

async function pathsOf(folder: TrackerOptions): Promise<string[]> {
  const { directory } = folder;
  const checkout = directory && (await findCheckout(directory));
  const paths = [
    localPathOf(folder),
    directory && (await decisionsFileOf(directory)),
    checkout && join(checkout.gitDirectory, "config"),
  ];
  return paths.flatMap((path) => path || []);
}
