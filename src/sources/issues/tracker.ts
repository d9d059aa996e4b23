import type { KnownIssue } from "../../core/issues/model";
import type { Failure } from "../../core/model";

export interface TrackerOptions {
  path?: string;
  repositories?: string[];
  directory: string;
}

export interface Tracker {
  checked: boolean;
  notes: string[];
  match(failure: Failure): KnownIssue[];
}

export async function openTracker(_options: TrackerOptions): Promise<Tracker> {
  return { checked: false, notes: [], match: () => [] };
}
