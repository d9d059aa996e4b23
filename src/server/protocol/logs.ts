// What the server tells the extension about logs.
import { NotificationType, RequestType } from "vscode-languageserver";
import type { AnalysedFailure } from "../../core/report/analysedFailure";

/** Names a failure in requests, and as the first argument of every command that acts on one. */
export interface FailureRef {
  /** The URI of its log. */
  log: string;
  index: number;
}

export interface ReportedFailure extends AnalysedFailure {
  ref: FailureRef;
  fingerprint: string;
}

export interface LogReport {
  uri: string;
  name: string;
  failures: ReportedFailure[];
  complete: boolean;
  notes: string[];
  /** Whether the log held any test result, passing or failing. */
  sawTests: boolean;
  issuesChecked: boolean;
  /** Which issues were checked, or why some were not. */
  issuesNote?: string;
  /** Where the log came from, for one that was fetched. */
  origin?: LogOrigin;
}

export interface LogOrigin {
  url: string;
  /** The commit that the job ran on. */
  commit?: string;
  /** Why the download is partial, which the saved file does not show. */
  cutShort?: string;
}

export interface OpenLogParams {
  uri: string;
  name: string;
  origin?: LogOrigin;
  /** Whether the text comes from the editor's document of that URI, or from the disk. */
  from: "document" | "file";
}

/** Starts to follow a log. Answered once its first report has been sent. */
export const OpenLogRequest = new RequestType<OpenLogParams, null, void>("flakelens/openLog");

export const CloseLogNotification = new NotificationType<{ uri: string }>("flakelens/closeLog");

export const LogReportNotification = new NotificationType<LogReport>("flakelens/logReport");

/** How much of a file has been read, from 0 to 1. */
export const LogProgressNotification = new NotificationType<{ uri: string; fraction: number }>("flakelens/logProgress");
