// A swept test's finding as messages of the editor's test UI: one on the blamed line, one where it fails.
import * as vscode from "vscode";
import type { SourceLocation } from "../../core/model";
import { describeIssue } from "../../core/report/standing";
import { placeOf } from "../../core/text/phrases";
import { clip, codeBlock, commandLink, escapeMarkdown, oneLine } from "../../core/text/plainText";
import { blamedLineOf, failingLineOf } from "../../loop/sweep/places";
import type { SweptTest } from "../../loop/sweep/result";
import { summaryOf } from "../../loop/sweep/sentences";
import { openedPath } from "../loop/asOpened";
import { rangeOf } from "./testTree";

const MOST_OF_A_MESSAGE = 4000;

export function messagesOf(test: SweptTest): vscode.TestMessage[] {
  const { failures, replay, log, knownIssues = [], alsoOnBase } = test;
  const [blamed, failing] = [blamedLineOf(test), failingLineOf(test)];
  const [failure] = failures;
  const actions = [
    ...(replay
      ? [commandLink("Replay", "replayFinding", replay.file), commandLink("Verify Fix", "verifyFinding", replay.file)]
      : []),
    ...(log ? [commandLink("Open the failing run", "openLog", vscode.Uri.file(log))] : []),
  ].join(" · ");
  const summary = escapeMarkdown(`${alsoOnBase ? "Also on the base. " : ""}${summaryOf(test)}`);
  const said = failure
    ? codeBlock(
        clip(`${failure.location ? `${placeOf(failure.location)}: ` : ""}${failure.message}`, MOST_OF_A_MESSAGE),
      )
    : "";
  const issues = knownIssues.slice(0, 2).map((issue) => escapeMarkdown(describeIssue(issue)));
  const main = messageAt(blamed ?? failing ?? test, [summary, actions, said, ...issues]);
  if (!failure || !blamed || !failing || (blamed.file === failing.file && blamed.line === failing.line)) return [main];
  return [main, messageAt(failing, [escapeMarkdown(oneLine(failure.message, 200)), actions, summary])];
}

/** The editor draws the first paragraph on the line. */
function messageAt(place: SourceLocation, paragraphs: string[]): vscode.TestMessage {
  const text = new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
  text.isTrusted = { enabledCommands: ["flakelens.replayFinding", "flakelens.verifyFinding", "flakelens.openLog"] };
  const message = new vscode.TestMessage(text);
  message.location = locationOf(place);
  return message;
}

export function locationOf({ file, line }: SourceLocation): vscode.Location {
  return new vscode.Location(vscode.Uri.file(openedPath(file)), rangeOf(line));
}
