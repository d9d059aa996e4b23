import { cleanLines } from "../log/clean";
import type { Analysis, Failure, TestPass } from "../model";

export interface ReaderOptions {
  onPass?(pass: TestPass): void;
}

export class LogReader {
  private text = "";

  constructor(private readonly options: ReaderOptions = {}) {}

  push(text: string): void {
    this.text += text;
  }

  finish(): Analysis {
    const lines = cleanLines(this.text);
    const failures: Failure[] = [];
    for (const { text, logLine } of lines) {
      const [, result, test] = /--- (FAIL|PASS): (\S+)/.exec(text) ?? [];
      if (!test) continue;
      const span = { start: logLine, end: logLine };
      if (result === "PASS") this.options.onPass?.({ test, logLine });
      else failures.push({ kind: "assertion", logLine, span, test, message: text, messages: [], before: [] });
    }
    return { failures, complete: true, notes: [], lineCount: lines.length, sawTests: true, failedPackages: [] };
  }
}

export function analyse(text: string): Analysis {
  const reader = new LogReader();
  reader.push(text);
  return reader.finish();
}
