import type { CancellationToken, Connection } from "vscode-languageserver";
import { diffsOf } from "../../core/diff/diffsOf";
import { findingOf } from "../../core/report/analysedFailure";
import { describeRow } from "../../core/report/ranking";
import type { Ranking } from "../../core/triage/model";
import { Triage } from "../../core/triage/triage";
import { UserError } from "../../core/userError";
import { readLogFile } from "../../io/logs/read";
import { LogFinder } from "../../io/many/findLogs";
import type { FoundLog, Inputs, LogInput } from "../../io/many/model";
import { readEach } from "../../io/many/readEach";
import type { IssueService } from "../issues";
import { signalOf } from "../logs/slices";
import {
  ForgetRankingRequest,
  type RankedLogs,
  RankingChangedNotification,
  RankLogsRequest,
  type RankParams,
  RankProgressNotification,
  type SavedLog,
} from "../protocol/many";
import { withUserErrors } from "../userErrors";
import { workspaceRoots } from "../workspaceRoots";

type Held = Ranking<FoundLog> & Pick<RankedLogs, "logCount" | "problems">;

const PROGRESS_MS = 200;

/** Holds one ranking, with its examples, so that it can be matched again when the issues change. */
export function serveManyLogs(connection: Connection, issues: IssueService): void {
  let held: Held | undefined;
  const described = ({ rows, ...rest }: Held): RankedLogs => ({
    ...rest,
    rows: rows.map((row) => describeRow(row, (failure) => findingOf(failure, diffsOf(failure), issues.match(failure)))),
    issuesChecked: issues.checked(),
  });

  connection.onRequest(
    RankLogsRequest,
    withUserErrors(async (params: RankParams, token: CancellationToken) => {
      const signal = signalOf(token);
      held = await rank(await find(params, signal), connection, signal);
      return described(held);
    }),
  );
  connection.onRequest(ForgetRankingRequest, () => {
    held = undefined;
    return null;
  });
  issues.onDidChange(() => {
    if (held) void connection.sendNotification(RankingChangedNotification, described(held));
  });
}

async function find({ names, directory, saved = [] }: RankParams, signal: AbortSignal): Promise<Inputs> {
  const finder = new LogFinder({ directory, signal });
  for (const name of names) await finder.add(name);
  finder.include({ logs: saved.map(inputOf), notes: [] });
  return finder.found();
}

function inputOf(log: SavedLog): LogInput {
  return {
    ...log,
    read: async (how) => {
      const analysis = await readLogFile(log.place.path, how);
      return log.cutShort ? { ...analysis, complete: false, notes: [...analysis.notes, log.cutShort] } : analysis;
    },
  };
}

async function rank({ logs, notes }: Inputs, connection: Connection, signal: AbortSignal): Promise<Held> {
  const triage = new Triage<FoundLog>();
  const problems: string[] = [];
  let errors = 0;
  let nextReport = 0;
  const onStart = (_log: FoundLog, read: number): void => {
    if (performance.now() < nextReport) return;
    nextReport = performance.now() + PROGRESS_MS;
    void connection.sendNotification(RankProgressNotification, { read, total: logs.length });
  };
  const roots = await workspaceRoots(connection);
  for await (const { log, analysis, error } of readEach(logs, { roots, signal, onStart, onPass: triage.onPass })) {
    triage.add(log, analysis);
    if (error) errors++;
    if (!analysis.complete) problems.push(error ?? `${log.name}: ${analysis.notes.join(" ")}`);
  }
  if (errors === logs.length) throw new UserError(problems[0] ?? "There is no log to read.");
  const ranking = triage.rank();
  return { ...ranking, notes: [...notes, ...ranking.notes], logCount: logs.length, problems };
}
