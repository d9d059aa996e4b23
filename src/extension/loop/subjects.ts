// Which test a command is meant for.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { GoFile } from "../../core/gocode/goFile";
import { specAt, suiteHostsIn, testAt, testsIn } from "../../core/gocode/tests";
import type { Failure } from "../../core/model";
import { loopArgumentsOf } from "../../core/reproduce";
import { oneLine, withoutIcons } from "../../core/text/plainText";
import { UserError } from "../../core/userError";
import { filesIn, readSource } from "../../io/workspace/files";
import { parseGo } from "../../io/workspace/parseGo";
import type { App } from "../app";
import { refIn } from "../logs/choose";
import { pickPath } from "../source/showSource";
import { sourcesOf } from "../source/workspaceSources";
import type { LoopedTest } from "./state";
import { subtestFromRun } from "./subtests";
import type { TestInFile } from "./testLenses";

export interface Chosen {
  subject: LoopedTest;
  /** The failure of a log that the loop is to find again. */
  hunt?: Failure;
}

/** From a lens's test or a failure; without either, from the cursor. */
export async function chooseSubject(app: App, argument: unknown): Promise<Chosen | undefined> {
  if (refIn(argument)) return ofFailure(app, argument);
  const editor = activeGoEditor();
  let subject: LoopedTest | undefined;
  if (isTestInFile(argument)) subject = await ofTest(argument);
  else if (editor) subject = await ofCursor(editor, () => pickTestIn(dirname(editor.document.uri.fsPath)));
  else if (app.logs.all().some(({ failures }) => failures.length > 0)) return ofFailure(app, undefined);
  else
    throw new UserError("There is no test here to loop.", {
      hint: "Put the cursor in a Go test, or open a failing log.",
    });
  return subject && { subject };
}

export function activeGoEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === "file" && editor.document.uri.path.endsWith(".go") ? editor : undefined;
}

export async function ofCursor(
  { document, selection }: vscode.TextEditor,
  otherwise: () => Promise<LoopedTest | undefined>,
): Promise<LoopedTest | undefined> {
  const file = await parseGo(document.getText());
  const [line, offset] = [selection.active.line + 1, document.offsetAt(selection.active)];
  const directory = dirname(document.uri.fsPath);
  const spec = specAt(file, line, offset);
  if (spec) {
    const host = (await testFilesIn(directory)).flatMap((each) =>
      each.calls.filter(({ name }) => name === "RunSpecs").map((call) => testAt(each, call.line, call.start)?.name),
    );
    return subjectOf(directory, { test: spec, framework: "ginkgo", hostTest: host[0] });
  }
  const test = testAt(file, line, offset);
  return test ? ofTest({ ...test, file: document.uri.fsPath }) : otherwise();
}

/** An item's id is its file's URI, with its kind as the query and its name as the fragment (vscode-go, `goTest/utils.ts`). */
export async function ofTestItem({ id, uri }: vscode.TestItem): Promise<LoopedTest | undefined> {
  const { query: kind, fragment, fsPath } = vscode.Uri.parse(id);
  const path = uri?.fsPath ?? fsPath;
  if (kind === "benchmark") throw new UserError("A benchmark cannot be looped.");
  if (kind === "file") {
    const names = testsIn(await parseGo((await readSource(path)) ?? "")).flatMap(({ name, suite }) =>
      suite ? [] : [name],
    );
    if (names.length === 0) return pickTestIn(dirname(path));
    return {
      directory: dirname(path),
      title: basename(path),
      options: [`--run=^(${names.join("|")})$`],
      goTestFlags: [],
    };
  }
  if (!fragment) return wholePackage(path);
  const [, suite, name = fragment] = /^\(\*?([^()]+)\)\.(.+)$/.exec(fragment) ?? [];
  return ofTest({ file: path, name, suite });
}

export async function pickTestIn(directory: string): Promise<LoopedTest | undefined> {
  const tests = (await testFilesIn(directory)).flatMap((file) =>
    testsIn(file).map((test) => ({ ...test, file: file.path })),
  );
  if (tests.length === 0) {
    throw new UserError(`${vscode.workspace.asRelativePath(directory)} has no tests.`, {
      hint: "Put the cursor in the test to loop.",
    });
  }
  const items = tests.map((test) => ({
    label: test.name,
    description: test.suite ?? withoutIcons(basename(test.file)),
    test,
  }));
  const all = { label: "All tests of the package", test: undefined };
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick([...items, all], { placeHolder: "Which test?" });
  return picked && (picked.test ? ofTest(picked.test) : wholePackage(directory));
}

async function ofFailure(app: App, argument: unknown): Promise<Chosen | undefined> {
  const reported = await app.logs.choose(argument, ({ failure }) => loopArgumentsOf(failure) !== undefined);
  if (!reported) return undefined;
  const { failure, ref } = reported;
  if (!loopArgumentsOf(failure)) throw new UserError("This failure names no Go test to run.");
  const sources = sourcesOf(app);
  const folders = await sources.insist(() => sources.packageFolders(ref.log, failure));
  const name = oneLine([failure.test, failure.package].filter(Boolean).join(" of "), 300);
  if (folders.length === 0)
    throw new UserError(`${name} is not in this workspace.`, { hint: "Open the folder of its module." });
  const directory = await pickPath(folders, `Which package's ${name}?`);
  if (!directory) return undefined;
  if (folders.length > 1) sources.prefer(ref.log, directory);
  return { subject: subjectOf(directory, failure), hunt: failure };
}

async function ofTest(test: TestInFile): Promise<LoopedTest | undefined> {
  const directory = dirname(test.file);
  const name = await fullNameOf(test);
  const subtest = name && test.unnamed ? await subtestFromRun(directory, name, test.unnamed.place) : name;
  return subtest ? subjectOf(directory, { test: subtest }) : undefined;
}

/** A suite's method has the name of the test that runs the suite before its own. */
export async function fullNameOf({ file, name, suite }: TestInFile): Promise<string | undefined> {
  if (!suite) return name;
  const hosts = (await testFilesIn(dirname(file))).flatMap((each) => suiteHostsIn(each, suite));
  const naming = hosts.filter(({ namesSuite }) => namesSuite);
  const names = [...new Set((naming.length > 0 ? naming : hosts).map((host) => host.name))];
  if (names.length === 0) throw new UserError(`No test in this package runs ${suite} with suite.Run.`);
  const host =
    names.length === 1
      ? names[0]
      : await vscode.window.showQuickPick(names, { placeHolder: `Under which test is ${suite} to run?` });
  return host && `${host}/${name}`;
}

function subjectOf(directory: string, named: Parameters<typeof loopArgumentsOf>[0]): LoopedTest {
  const loop = loopArgumentsOf(named);
  if (!loop) throw new UserError(`${oneLine(named.test ?? "That", 200)} is no test that can be looped.`);
  return { directory, title: named.test ?? basename(directory), options: loop.options, goTestFlags: loop.goTestFlags };
}

function wholePackage(directory: string): LoopedTest {
  return { directory, title: basename(directory), options: [], goTestFlags: [] };
}

async function testFilesIn(directory: string): Promise<(GoFile & { path: string })[]> {
  const files = [];
  for (const path of await filesIn(directory, "_test.go"))
    files.push({ ...(await parseGo((await readSource(path)) ?? "")), path });
  return files;
}

function isTestInFile(argument: unknown): argument is TestInFile {
  const { file, name } = (argument ?? {}) as Partial<TestInFile>;
  return typeof file === "string" && typeof name === "string";
}
