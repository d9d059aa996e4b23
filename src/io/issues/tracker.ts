import type { Decision } from "../../core/issues/decisions";
import { IssueIndex } from "../../core/issues/matching/issueIndex";
import { matchFailure } from "../../core/issues/matching/match";
import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";
import { loadDecisions, loadIssues } from "./load";
import type { LoadedIssues } from "./loaded";
import { profilesOf } from "./profileCache";
import type { TrackerOptions } from "./scope";

export type { TrackerOptions };

export interface Tracker {
  /** False while the tracker is absent, empty or partly synced: then no failure can be called new. */
  checked: boolean;
  /** Where it is checked, against what. No sync holds a whole tracker, so "new" claims no more than this. */
  scope?: string;
  notes: string[];
  index: IssueIndex;
  decisions: Decision[];
  match(failure: Failure): KnownIssue[];
}

/** Works offline, from a folder, an export or the synced cache. */
export async function openTracker(options: TrackerOptions): Promise<Tracker> {
  const [sources, { decisions, notes }] = await Promise.all([loadIssues(options), loadDecisions(options)]);
  const index = new IssueIndex();
  for (const profile of await profilesOf(sources.flatMap(({ issues }) => issues))) index.addProfile(profile);
  return trackerOf(index, sources, decisions, notes);
}

export function trackerOf(index: IssueIndex, sources: LoadedIssues[], decisions: Decision[], notes: string[]): Tracker {
  const checked = index.size > 0 && sources.every(({ complete }) => complete);
  const scopes = new Set(sources.flatMap(({ scope }) => scope ?? []));
  return {
    checked,
    scope: checked ? `Checked against ${[...scopes].join(", and ")}.` : undefined,
    index,
    decisions,
    notes: [...new Set([...sources.flatMap((source) => source.notes), ...notes])],
    match: (failure) => (index.size > 0 ? matchFailure(failure, index, decisions) : []),
  };
}
