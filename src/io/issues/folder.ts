// A folder with a Markdown or text file for each issue, at any depth.
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { parseDocument } from "yaml";
import type { Issue } from "../../core/issues/model";
import { count } from "../../core/text/count";
import { decodeText, fileError, isRecord } from "../files";
import type { LoadedIssues } from "./loaded";

const ISSUE_FILE = /\.(?:md|markdown|txt)$/i;
const FILES_AT_ONCE = 32;
const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
/** As a `state` or `status`, or as the name of a subfolder. */
const CLOSED = /^(?:closed|done|fixed|resolved|completed?|cancell?ed|duplicate|won'?t[- _]?fix|archived?)$/i;

export async function readFolder(folder: string): Promise<LoadedIssues> {
  const names = await filesUnder(folder, "");
  const ids = idsOf(names);
  const issues: Issue[] = [];
  const notes: string[] = [];
  for (let start = 0; start < names.length; start += FILES_AT_ONCE) {
    const batch = names.slice(start, start + FILES_AT_ONCE);
    const results = await Promise.allSettled(batch.map((name) => readIssueFile(folder, name, ids.get(name) ?? name)));
    for (const [at, read] of results.entries()) {
      if (read.status === "fulfilled") issues.push(read.value);
      else notes.push(fileError("read", join(folder, batch[at] ?? ""), read.reason).message);
    }
  }
  if (names.length === 0) notes.push(`${folder} holds no Markdown or text file, so there is no issue to check.`);
  const scope = `the ${count(issues.length, "issue")} in ${basename(folder)}`;
  return { issues, complete: issues.length === names.length, scope, notes };
}

/** Paths with `/`, a folder's own files first. Links to folders are not followed, since they can loop. */
async function filesUnder(root: string, folder: string): Promise<string[]> {
  const entries = (await readdir(join(root, folder), { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const files = entries.filter((entry) => !entry.isDirectory() && ISSUE_FILE.test(entry.name));
  const below = entries.filter((entry) => entry.isDirectory()).map(({ name }) => filesUnder(root, `${folder}${name}/`));
  return [...files.map(({ name }) => folder + name), ...(await Promise.all(below)).flat()];
}

/** A file's bare name, so that moving it keeps its decisions; its path where an earlier file has that name. */
function idsOf(names: string[]): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    names.map((name) => {
      const id = [posix.parse(name).name, name.replace(ISSUE_FILE, "")].find((each) => !taken.has(each.toLowerCase()));
      taken.add((id ?? name).toLowerCase());
      return [name, id ?? name];
    }),
  );
}

async function readIssueFile(folder: string, name: string, id: string): Promise<Issue> {
  const path = join(folder, name);
  // Reading a pipe or a device would never end.
  if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
  const { fields, lines } = withoutFrontMatter(decodeText(await readFile(path)).replace(/\r\n?/g, "\n"));
  const first = lines.findIndex((line) => line.trim() !== "");
  // The title's line is emptied and not removed, so that the body keeps the file's line numbers.
  const heading = fields.title || (first > 0 && isLog(lines[first])) ? "" : lines.splice(first, 1, "")[0];
  const state = String(fields.state ?? fields.status ?? name.split("/").find((step) => CLOSED.test(step)));
  const labels = fields.labels ?? fields.tags ?? [];
  return {
    id,
    title: String(fields.title || (heading ?? "").replace(/^#{1,6} /, "")).trim() || id,
    body: lines.slice(1).join("\n"),
    comments: [],
    labels: (Array.isArray(labels) ? labels : String(labels).split(",")).map((label) => String(label).trim()),
    state: CLOSED.test(state) || fields.closed ? "closed" : "open",
    file: { path },
  };
}

function isLog(line = ""): boolean {
  return /^\s*(?:```|--- |=== )/.test(line);
}

/** The front matter's lines are left empty. */
function withoutFrontMatter(text: string): { fields: Record<string, unknown>; lines: string[] } {
  const [whole, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (!whole) return { fields: {}, lines: text.split("\n") };
  // People write `title: flaky: TestDrain`, which is no YAML.
  const quoted = (yaml ?? "").replace(/^(title: +)([^"'|>\s].*)/m, (_, key, title) => key + JSON.stringify(title));
  const document = parseDocument(quoted);
  const [error] = document.errors;
  if (error) throw new Error(`its front matter is not YAML (${error.message.split(/ at line|\n/, 1)[0]})`);
  const fields: unknown = document.toJS();
  const lines = (whole.replace(/[^\n]/g, "") + text.slice(whole.length)).split("\n");
  return { fields: isRecord(fields) ? fields : {}, lines };
}
