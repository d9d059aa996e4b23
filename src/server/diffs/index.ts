import type { Connection } from "vscode-languageserver";
import { diffsOf } from "../../core/diff/diffsOf";
import type { ObjectDiff } from "../../core/diff/model";
import { DiffView } from "../../core/diff/view/diffView";
import type { DiffQuery } from "../../core/diff/view/model";
import { compareSelections } from "../../core/diff/view/selections";
import type { Failure } from "../../core/model";
import { UserError } from "../../core/userError";
import type { Library } from "../logs/library";
import { CloseDiffRequest, DiffQueryRequest, type DiffSubject, OpenDiffRequest } from "../protocol/diffs";
import { withUserErrors } from "../userErrors";

/** Holds the trees behind the open diff panels. */
export function serveDiffs(connection: Connection, library: Library): void {
  const views = new Map<string, DiffView>();
  connection.onRequest(
    OpenDiffRequest,
    withUserErrors(({ panel, subject }) => {
      views.set(panel, viewOf(subject, library));
      return null;
    }),
  );
  connection.onRequest(
    DiffQueryRequest,
    withUserErrors(({ panel, query }) => answer(views.get(panel), query)),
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

function answer(view: DiffView | undefined, query: DiffQuery): unknown {
  if (!view) throw new UserError("This diff is no longer open.", { hint: "Open it again from its log." });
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
