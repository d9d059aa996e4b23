import * as vscode from "vscode";
import { type DeclaredTest, subtestsIn, testsIn } from "../../core/gocode/tests";
import { parseGo } from "../../io/workspace/parseGo";

/** The argument of `flakelens.loop` and `flakelens.measureRate` that names a test in the source. */
export interface TestInFile extends Omit<DeclaredTest, "line"> {
  file: string;
}

export async function testLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const settings = vscode.workspace.getConfiguration("flakelens.loop", document);
  if (!settings.get("testLens")) return [];
  const file = await parseGo(document.getText());
  const lens = ({ line, ...test }: DeclaredTest, title: string): vscode.CodeLens =>
    new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), {
      title,
      tooltip: `Run ${test.unnamed ? "this subtest" : test.name} again and again, with its choices forced, until it fails`,
      command: "flakelens.loop",
      arguments: [{ file: document.uri.fsPath, ...test } satisfies TestInFile],
    });
  const subtests = settings.get("subtestLens") ? subtestsIn(file) : [];
  // Where several share a line, a lens could not show which is meant.
  const alone = subtests.filter(({ line }, at) => subtests[at - 1]?.line !== line && subtests[at + 1]?.line !== line);
  // In small letters, like the Go extension's "run test" beside them.
  return [
    ...testsIn(file).map((test) => lens(test, "loop until it fails")),
    ...alone.map((test) => lens(test, "loop this subtest")),
  ];
}
