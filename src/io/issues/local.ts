// Issues on disk: a folder with a file for each, or the JSON that `gh issue list` exports.
import { readdir, readFile, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import type { Issue } from "../../core/issues/model";
import { UserError } from "../../core/userError";
import { codeOf, decodeText, fileError, isRecord, parseJson } from "../files";
import { issueFromJson } from "./issueJson";

export interface LoadedIssues {
  issues: Issue[];
  /** False where some issues are known to be missing, so that no failure can be called new. */
  complete: boolean;
  notes: string[];
}

const EXPORT_HINT =
  "Give a folder of issues, or the output of: gh issue list --state all --limit 10000 --json number,title,body,state,url,labels,comments,createdAt,closedAt";
const ISSUE_FILE = /^[^.].*\.(?:md|markdown|txt)$/i;
const FILES_AT_ONCE = 32;
/** What `gh issue list` gives without `--limit`. */
const GH_DEFAULT_LIMIT = 30;

export async function readLocalIssues(path: string): Promise<LoadedIssues> {
  try {
    const found = await stat(path);
    if (found.isDirectory()) return await readFolder(path);
    return readExport(path, decodeText(await readFile(path)));
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (codeOf(error) === "ENOENT") throw new UserError(`There are no issues at ${path}.`, { hint: EXPORT_HINT });
    throw fileError("read", path, error);
  }
}

async function readFolder(folder: string): Promise<LoadedIssues> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => ISSUE_FILE.test(entry.name) && !entry.isDirectory()).map(({ name }) => name);
  const issues: Issue[] = [];
  const notes: string[] = [];
  names.sort();
  for (let start = 0; start < names.length; start += FILES_AT_ONCE) {
    const paths = names.slice(start, start + FILES_AT_ONCE).map((name) => join(folder, name));
    for (const [at, read] of (await Promise.allSettled(paths.map(readIssueFile))).entries()) {
      if (read.status === "fulfilled") issues.push(read.value);
      else notes.push(fileError("read", paths[at] ?? folder, read.reason).message);
    }
  }
  if (names.length === 0) notes.push(`${folder} holds no Markdown or text file, so there is no issue to check.`);
  return { issues, complete: issues.length === names.length, notes };
}

async function readIssueFile(path: string): Promise<Issue> {
  // Reading a pipe or a device would never end.
  if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
  const text = decodeText(await readFile(path));
  const [first = ""] = text.split(/\r\n?|\n/, 1);
  const id = parse(path).name;
  const title = first.replace(/^#{1,6} /, "").trim() || id;
  const body = text.slice(first.length).replace(/^(?:\r\n?|\n)/, "");
  return { id, title, body, comments: [], labels: [], state: "open", file: { path } };
}

function readExport(path: string, text: string): LoadedIssues {
  const json = parseJson(text);
  if (!Array.isArray(json)) throw new UserError(`${path} is not a JSON list of issues.`, { hint: EXPORT_HINT });
  const entries = json.filter((entry) => !(isRecord(entry) && "pull_request" in entry));
  const issues = entries.flatMap((entry) => issueFromJson(entry) ?? []);
  if (issues.length < entries.length) {
    throw new UserError(`${path} has an entry without a number or a title.`, { hint: EXPORT_HINT });
  }
  const notes: string[] = [];
  const hasBodies = entries.every((entry) => "body" in entry);
  if (issues.length === 0) notes.push(`${path} lists no issue.`);
  if (!hasBodies) notes.push(`${path} lacks the issues' bodies, where logs are. Export it with body and comments.`);
  if (issues.length === GH_DEFAULT_LIMIT && issues.every(({ state }) => state === "open")) {
    notes.push(`${path} has just ${GH_DEFAULT_LIMIT} open issues. Was it exported without --state all and --limit?`);
  }
  const file = { path, exported: true } as const;
  return { issues: issues.map((issue) => ({ ...issue, file })), complete: hasBodies, notes };
}
