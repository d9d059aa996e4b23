// Where a log's text comes from: the editor's document, or a file that the editor cannot hand over.
import { createReadStream, unwatchFile, watchFile } from "node:fs";
import { stat } from "node:fs/promises";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { LogReader } from "../../core/failures/reader";
import type { Analysis } from "../../core/model";
import { decodeLog } from "../../io/logs/decode";
import { readLogFile } from "../../io/logs/read";
import { chunksOf, slicer } from "./slices";

export interface LogText {
  analyse(signal: AbortSignal): Promise<Analysis>;
  chunks(): AsyncIterable<string> | Iterable<string>;
  dispose?(): void;
}

export function documentText(document: TextDocument): LogText {
  return {
    chunks: () => chunksOf(document.getText()),
    async analyse(signal): Promise<Analysis> {
      const reader = new LogReader();
      const pause = slicer(signal);
      for (const chunk of chunksOf(document.getText())) {
        reader.push(chunk);
        await pause();
      }
      return reader.finish();
    },
  };
}

interface FileListener {
  onProgress(fraction: number): void;
  onChange(): void;
}

export function fileText(path: string, { onProgress, onChange }: FileListener): LogText {
  // Polled, because file events do not cross network mounts.
  watchFile(path, { interval: 2000, persistent: false }, onChange);
  return {
    dispose: () => unwatchFile(path, onChange),
    chunks: () => decodeLog(createReadStream(path)),
    async analyse(signal): Promise<Analysis> {
      // The reader words the error for a file that is gone.
      const size = (await stat(path).catch(() => undefined))?.size || 1;
      return readLogFile(path, { signal, onProgress: (bytes) => onProgress(Math.min(1, bytes / size)) });
    },
  };
}
