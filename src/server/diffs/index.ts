import type { Connection } from "vscode-languageserver";
import { diffsOf } from "../../core/diff/diffsOf";
import type { ObjectDiff } from "../../core/diff/model";
import { DiffView } from "../../core/diff/view/diffView";
import type { DiffQuery } from "../../core/diff/view/model";
import { compareSelections } from "../../core/diff/view/selections";
import type { Failure } from "../../core/model";
import { changesMarkdown } from "../../core/report/outputs/changes";
import { Secrets } from "../../core/secrets/mask";
import { UserError } from "../../core/userError";
import type { Library } from "../logs/library";
import {
  CloseDiffRequest,
  DiffMarkdownRequest,
  DiffQueryRequest,
  type DiffSubject,
  OpenDiffRequest,
} from "../protocol/diffs";
import { withUserErrors } from "../userErrors";

/** Holds the trees behind the open diff panels. */
export function serveDiffs(connection: Connection, library: Library): void {
  const views = new Map<string, { view: DiffView; subject: DiffSubject }>();
  const opened = (panel: string): { view: DiffView; subject: DiffSubject } => {
    const found = views.get(panel);
    if (!found) throw new UserError("This diff is no longer open.", { hint: "Open it again from its log." });
    return found;
  };
  connection.onRequest(
    OpenDiffRequest,
    withUserErrors(({ panel, subject }) => {
      views.set(panel, { view: viewOf(subject, library), subject });
      return null;
    }),
  );
  connection.onRequest(
    DiffQueryRequest,
    withUserErrors(({ panel, query }) => answer(opened(panel).view, query)),
  );
  connection.onRequest(
    DiffMarkdownRequest,
    withUserErrors(({ panel, state, ...heading }) => {
      const { view, subject } = opened(panel);
      const { diff, labels, changes } = view.listed(state);
      const secrets = new Secrets().learn([process.env, subject]).learnDiff(diff);
      return changesMarkdown({ ...heading, labels, changes }, secrets);
    }),
  );
  connection.onRequest(CloseDiffRequest, ({ panel }) => {
    views.delete(panel);
    return null;
  });
}

function viewOf(subject: DiffSubject, library: Library): DiffView {
  const diffsFor = (failure: Failure): ObjectDiff[] =>
    library
      .all()
      .map((log) => log.largestDiffs.find(failure))
      .find(Boolean) ?? diffsOf(failure);
  const [first, ...others] =
    "failure" in subject ? diffsFor(subject.failure) : [compareSelections(subject.a, subject.b)];
  if (!first) throw new UserError("This failure prints no two values to compare.");
  return new DiffView([first, ...others]);
}

function answer(view: DiffView, query: DiffQuery): unknown {
  switch (query.name) {
    case "act":
      return view.act(...query.args);
    case "summary":
      return view.summary(...query.args);
    case "rows":
      return view.rows(...query.args);
    case "text":
      return view.text(...query.args);
  }
}
