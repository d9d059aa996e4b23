// What was read from each issue of a large tracker, so that the next command reads only those that changed.
// The file is disposable: any fault in it only costs the time that it would have saved.
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { type Issue, issueKey } from "../../core/issues/model";
import { type Profile, profileOf } from "../../core/issues/reading/profile";
import { cachePath } from "../cacheDirectory";
import { OWNER_ONLY, pruneFolder, writeAtomically } from "../files";

/** A tracker with fewer issues is read quickly enough without a cache. */
const LARGE_TRACKER = 200;
const HASH_LENGTH = 64;

export async function profilesOf(issues: Issue[]): Promise<Profile[]> {
  const [first] = issues;
  if (!first || issues.length < LARGE_TRACKER) return issues.map(profileOf);
  const tracker = first.file?.exported
    ? first.file.path
    : (first.file?.path ?? issueKey(first)).replace(/[^\\/]*$/, "");
  // The key includes this bundle's size and time, since another build of Flakelens may read an issue differently.
  const { size, mtimeMs } = await stat(__filename);
  const path = cachePath("profiles", hashOf(`${tracker} ${size} ${mtimeMs}`));

  const stored = await readStored(path);
  let isStale = stored.size !== issues.length;
  const lines: string[] = [];
  const profiles = issues.map((issue): Profile => {
    const key = hashOf(JSON.stringify(issue));
    const known = stored.get(key);
    const profile = known ? { ...JSON.parse(known), issue } : profileOf(issue);
    isStale ||= !known;
    lines.push(key + (known ?? JSON.stringify({ ...profile, issue: undefined })));
    return profile;
  });
  if (isStale) await store(path, lines).catch(() => {});
  return profiles;
}

/** The hash of all that follows, then a line for each issue: its hash, and its profile. */
async function readStored(path: string): Promise<Map<string, string>> {
  const text = await readFile(path, "utf8").catch(() => "");
  const body = text.slice(HASH_LENGTH);
  const lines = text.startsWith(hashOf(body)) ? body.split("\n") : [];
  return new Map(lines.map((line) => [line.slice(0, HASH_LENGTH), line.slice(HASH_LENGTH)]));
}

async function store(path: string, lines: string[]): Promise<void> {
  const body = lines.join("\n");
  await pruneFolder(cachePath("profiles"));
  await writeAtomically(path, hashOf(body) + body, OWNER_ONLY);
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
