// Many logs, ranked in the server.
import { NotificationType, RequestType } from "vscode-languageserver";
import type { DescribedRow } from "../../core/report/ranking";
import type { FoundLog, LogPlace } from "../../io/many/model";

/** A log that is on disk, and may have come from elsewhere. */
export interface SavedLog extends FoundLog {
  place: LogPlace;
  /** Why the file is not the whole log. */
  cutShort?: string;
}

export interface RankParams {
  /** Files, folders, zips and globs. */
  names: string[];
  /** Where a relative name starts. */
  directory?: string;
  saved?: SavedLog[];
}

export interface RankedLogs {
  runs: FoundLog[];
  rows: DescribedRow[];
  logCount: number;
  /** One for each log that could not be read, or not to its end. */
  problems: string[];
  notes: string[];
  issuesChecked: boolean;
}

/** Replaces the ranking that the server holds. */
export const RankLogsRequest = new RequestType<RankParams, RankedLogs, void>("flakelens/rankLogs");

export const RankProgressNotification = new NotificationType<{ read: number; total: number }>("flakelens/rankProgress");

/** The same ranking, after the known issues have changed. */
export const RankingChangedNotification = new NotificationType<RankedLogs>("flakelens/rankingChanged");

export const ForgetRankingRequest = new RequestType<object, null, void>("flakelens/forgetRanking");
