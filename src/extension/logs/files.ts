// A look at a file before it is opened.
import { open } from "node:fs/promises";
import { constants, gunzipSync } from "node:zlib";
import * as vscode from "vscode";
import { looksLikeTestLog } from "../../core/log/sniff";
import { UserError } from "../../core/userError";
import { decodeText, encodingOf } from "../../io/files";
import { baseName } from "./tabs";

/** VS Code gives extensions no document above this size. */
const LARGEST_DOCUMENT = 50 * 2 ** 20;
/** How much of each end is sniffed: a CI job's set-up can fill the start, and its results come last. */
export const SNIFF_LENGTH = 1 << 18;

export type FileForm = "plain" | "large" | "gzip";

/** How a log file has to be shown. Throws for what is no log at all. */
export async function formOf(file: vscode.Uri): Promise<FileForm> {
  const name = baseName(file);
  const { type, size } = await statOf(file);
  if (type & vscode.FileType.Directory) {
    throw new UserError(`${name} is a folder.`, { hint: "To read every log in it, run Rank the Flakes in Many Logs." });
  }
  if (file.scheme !== "file") return "plain";

  const head = await bytesAt(file, 0);
  if (isGzip(head)) return "gzip";
  if (head.subarray(0, 4).equals(Buffer.from("PK\x03\x04"))) {
    throw new UserError(`${name} is a zip archive.`, {
      hint: "To read the logs in it, run Rank the Flakes in Many Logs.",
    });
  }
  // VS Code refuses a file with a zero byte near its start, which a real log can have. The reader knows better.
  return size > LARGEST_DOCUMENT || (encodingOf(head) === "utf-8" && head.subarray(0, 512).includes(0))
    ? "large"
    : "plain";
}

export async function fileLooksLikeTestLog(file: vscode.Uri): Promise<boolean> {
  const head = await bytesAt(file, 0);
  if (isGzip(head)) {
    // A cut stream is no fault with this flush. Deflate packs a thousandfold at most, which bounds the output.
    const start = gunzipSync(head.subarray(0, 1 << 15), { finishFlush: constants.Z_SYNC_FLUSH });
    return looksLikeTestLog(decodeText(start.subarray(0, SNIFF_LENGTH)));
  }
  const { size } = await statOf(file);
  const tail = await bytesAt(file, Math.max(0, size - SNIFF_LENGTH));
  return [head, tail].some((bytes) => looksLikeTestLog(new TextDecoder(encodingOf(head)).decode(bytes)));
}

const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

async function statOf(file: vscode.Uri): Promise<vscode.FileStat> {
  try {
    return await vscode.workspace.fs.stat(file);
  } catch (cause) {
    if (!(cause instanceof vscode.FileSystemError) || cause.code !== "FileNotFound") throw cause;
    throw new UserError(`${file.fsPath} does not exist.`, { cause });
  }
}

async function bytesAt(file: vscode.Uri, position: number): Promise<Buffer> {
  const handle = await open(file.fsPath);
  try {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(SNIFF_LENGTH), position });
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}
