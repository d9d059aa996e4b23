import * as vscode from "vscode";
import { testsIn } from "../../core/gocode/tests";
import { parseGo } from "../../io/workspace/parseGo";

/** The argument of `flakelens.loop` and `flakelens.measureRate` that names a test in the source. */
export interface TestInFile {
  file: string;
  name: string;
  suite?: string;
}

export async function testLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  if (!vscode.workspace.getConfiguration("flakelens.loop", document).get("testLens")) return [];
  return testsIn(await parseGo(document.getText())).map(({ name, suite, line }) => {
    const test: TestInFile = { file: document.uri.fsPath, name, suite };
    // In small letters, like the Go extension's "run test" beside it.
    return new vscode.CodeLens(document.lineAt(line - 1).range, {
      title: "loop until it fails",
      tooltip: "Run this test again and again, with goroutines made late, until it fails",
      command: "flakelens.loop",
      arguments: [test],
    });
  });
}
