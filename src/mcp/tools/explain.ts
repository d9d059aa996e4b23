import * as z from "zod";
import { read } from "../../cli/explain/explain";
import { inputsOf } from "../../cli/explain/inputs";
import { maskRun } from "../../cli/explain/maskedRun";
import { closingLine, remarksOf } from "../../cli/explain/outcome";
import { UserError } from "../../core/userError";
import { DEFAULT_LIMITS } from "../../io/ci/model";
import { openTracker } from "../../io/issues/tracker";
import { findingAnswer, notesAnswer } from "../answers";
import { defineTool } from "../tool";

export const explain = defineTool({
  name: "explain",
  title: "Explain a Go test log",
  description:
    "Says what failed in Go test logs: the test, its line, the changed fields, and the known issue. One entry for each flake, most frequent first. Runs nothing.",
  runsTests: false,
  input: {
    logs: z
      .array(
        z
          .string()
          .min(1)
          .refine((name) => name !== "-", "Save the output to a file, and name that."),
      )
      .min(1)
      .describe("Files, folders, globs, zips, or URLs of CI jobs."),
    issues: z
      .string()
      .optional()
      .describe("A folder or export of issues. Default: those that `flakelens sync` fetched."),
    maxFlakes: z.number().int().min(1).max(50).default(10),
  },
  async answer({ logs, issues, maxFlakes }, { root, secrets, signal, progress }) {
    progress("Reading the logs");
    const tracker = await openTracker({ path: issues, directory: root });
    const inputs = await inputsOf(logs, {
      maxSize: DEFAULT_LIMITS.megabytes,
      timeout: DEFAULT_LIMITS.silentSeconds,
      signal,
    });
    const run = maskRun(await read(inputs, { tracker, ranked: true, secrets, signal }), secrets);
    const unread = run.logs.flatMap(({ error }) => error ?? []);
    if (unread.length > 0 && unread.length === run.logs.length) throw new UserError(unread.join("\n"));
    const { rows, runs } = run.ranking;
    return {
      summary: closingLine(run),
      flakes: rows.slice(0, maxFlakes).map(({ flakes: [{ example, exampleRun }], occurrences, verdict }) => ({
        ...findingAnswer(run.findingOf(example)),
        count: occurrences.length,
        alsoPassed: verdict === "flaky" || undefined,
        log: `${runs[exampleRun]?.name}:${example.logLine}`,
      })),
      moreFlakes: rows.length > maxFlakes ? rows.length - maxFlakes : undefined,
      issuesChecked: run.issuesChecked,
      notes: notesAnswer([...unread, ...remarksOf(run), ...run.issueNotes]),
      next: rows.length > 0 ? "Call loop with a flake's `log` as `hunt`." : "There is nothing to reproduce.",
    };
  },
});
